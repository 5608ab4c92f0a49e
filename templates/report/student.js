// The embedded data, and one student's view. Text only ever enters the page as text nodes.

const LONG_ANSWER = 80; // characters, which get a row of their own
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

const outcomes = data.outcomes.map(([question, label, verdict, points, most, note, review, isUnconfirmed]) => (
  { question, label, verdict, points, most, note, review, isUnconfirmed }
));
const students = data.students.map(([id, name, section, email, status, score, ownScore, ownMost, held, marks], place) => (
  { place, id, name, section, email, status, score, ownScore, ownMost, held, marks, spellings: spellings(`${id} ${name} ${email}`) }
));
const outcomesOf = (student) => student.marks.map(([outcome]) => outcomes[outcome]);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// On a phone, the title stands in for the column's heading.
function titledCell(title, className, ...children) {
  const made = element("td", { className }, ...children);
  made.dataset.title = title;
  return made;
}

const asides = (...texts) => texts.filter(Boolean).map((text) => element("small", {}, text));

function ownPrompt(wording) {
  const [pattern, ...values] = data.wordings[wording];
  return data.patterns[pattern].map((piece, place) => piece + (values[place] ?? "")).join("");
}

function answerRows([outcome, typed, key, readAs, accepted, wording = null, files = []]) {
  const { question, label, verdict, points, most, note, review, isUnconfirmed } = outcomes[outcome];
  const isLong = typed.length > LONG_ANSWER;
  const reading = asides(
    readAs && Number(readAs) !== Number(typed) && `read as ${readAs}`,
    isUnconfirmed && "read by a machine, and not confirmed",
    files.length && `with ${files.length} ${files.length > 1 ? "files" : "file"}`,
  );
  const paths = files.map((name) => element("small", { className: "screen" }, `handed-in/${name}`));
  const row = element("tr", { className: isLong ? "continued" : "" },
    element("th", { scope: "row", className: "label" }, label),
    element("td", { className: "prompt" }, wording === null ? data.prompts[question] : ownPrompt(wording)),
    titledCell("Typed", "typed", ...(isLong ? asides("see below") : [typed]), ...reading, ...paths),
    titledCell("Key and range", "key", key, ...asides(accepted)),
    element("td", { className: "verdict" }, element("i", { className: verdict }), data.verdictNames[verdict], ...asides(note)),
    element("td", { className: "num" }, `${review && !points ? "–" : points} / ${most}`));
  const text = element("td", { className: "typed line", colSpan: 6 }, typed);
  return isLong ? [row, element("tr", { className: "long" }, text)] : [row];
}

function reasonsFor(student) {
  const labels = new Map();
  for (const { label, review } of outcomesOf(student)) {
    if (review) labels.set(review, [...(labels.get(review) ?? []), label]);
  }
  const reasons = [...labels].map(([review, each]) => element("li", {}, `${each.join(", ")}: ${review}`));
  if (student.held.length) {
    // The details can name a classmate, so they stay off the paper that a student may be given.
    const details = student.held.map((reason) => element("small", { className: "screen" }, reason));
    reasons.push(element("li", {}, "Something that was handed in awaits a decision.", ...details));
  } else if (!reasons.length) {
    reasons.push(element("li", {}, "A submission that may be this student's is held back. It is in the review queue."));
  }
  return reasons;
}

function scoreInWords({ score, ownScore, ownMost }) {
  if (score === null) return "no score";
  const own = `${ownScore} of ${ownMost} points`;
  return ownMost === data.most || !ownMost ? own : `${own}, which counts as ${score} of ${data.most}`;
}

function openStudent(student) {
  const facts = [student.id, student.section && `section ${student.section}`, student.email, scoreInWords(student), student.status];
  const isIncomplete = student.status === "incomplete";
  byId("student-name").textContent = student.name || student.id;
  byId("student-facts").textContent = facts.filter(Boolean).join(" · ");
  byId("why").hidden = !isIncomplete;
  byId("reasons").replaceChildren(...(isIncomplete ? reasonsFor(student) : []));
  byId("answers").hidden = !student.marks.length;
  byId("answers").tBodies[0].replaceChildren(...student.marks.flatMap(answerRows));
  // Browsers do not break a dialog across pages alike, so a plain copy is what prints.
  const copy = byId("view").cloneNode(true);
  copy.querySelectorAll("[id]").forEach((each) => each.removeAttribute("id"));
  byId("paper").replaceChildren(...copy.children);
  document.body.className = "one-student";
  byId("student").showModal();
  byId("student").scrollTop = 0;
}

byId("student").addEventListener("close", () => document.body.classList.toggle("one-student", byId("student").open));
byId("print").addEventListener("click", () => window.print());
