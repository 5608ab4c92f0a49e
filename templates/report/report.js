"use strict";
// The table of students and each one's answers. Text only ever enters the page as text nodes.

const FIRST_ROWS = 50;
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const collator = new Intl.Collator(undefined, { numeric: true });
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const counted = (count) => count.toLocaleString("en");

const outcomes = data.outcomes.map(([verdict, points, most, note, review, isOverridden]) => (
  { verdict, points, most, note, review, isOverridden }
));
const students = data.students.map(([id, name, section, email, score, status, marks], place) => (
  { place, id, name, section, email, score, status, marks, words: folded([id, name, section, email, status].join(" ")) }
));
const view = { listed: null, sort: null, direction: 1, limit: FIRST_ROWS };

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function compare(a, b) {
  const key = view.sort;
  if (key === "score") return (a.score ?? -1) - (b.score ?? -1);
  return key ? collator.compare(a[key], b[key]) : a.place - b.place;
}

function matching() {
  const query = folded(byId("search").value).trim();
  const words = query.split(/[\s,]+/);
  // Whoever types s12 wants s12, before s120.
  const isExact = (student) => query !== "" && student.id.toLowerCase() === query;
  return (view.listed ?? students)
    .filter((student) => words.every((word) => student.words.includes(word)))
    .sort((a, b) => isExact(b) - isExact(a) || view.direction * compare(a, b));
}

function studentRow(student) {
  const squares = student.marks.map((mark, place) => {
    const { verdict } = outcomes[mark.at(-1)];
    return element("i", { className: verdict, title: `${data.questions[place][0]}: ${data.verdictNames[verdict]}` });
  });
  const row = element("tr", {},
    element("th", { scope: "row" }, element("button", { type: "button", className: "link" }, student.name || student.id)),
    element("td", {}, student.id),
    element("td", {}, student.section),
    element("td", { className: "num" }, student.score ?? "–"),
    element("td", {}, element("span", { className: student.status === "complete" ? "quiet" : `tag ${student.status}` }, student.status)),
    element("td", { className: "strip" }, ...squares));
  row.dataset.student = student.place;
  return row;
}

function showRows() {
  const found = matching();
  const shown = found.slice(0, view.limit);
  const isCut = shown.length < found.length;
  byId("rows").replaceChildren(...shown.map(studentRow));
  byId("all").hidden = !isCut;
  byId("found").textContent = isCut
    ? `The first ${shown.length} of ${counted(found.length)} students.`
    : `${counted(found.length)} of ${counted(students.length)} students.`;
}

function answerRow([typed, readAs, key, accepted, outcome], place) {
  const { verdict, points, most, note, review, isOverridden } = outcomes[outcome];
  const [label, prompt] = data.questions[place];
  const reasons = verdict === "unreadable" || verdict === "pending" ? [note] : [note, review];
  const aside = (text) => element("small", {}, text);
  return element("tr", {},
    element("th", { scope: "row" }, label),
    element("td", {}, prompt),
    element("td", { className: "typed" }, typed, aside(readAs && Number(readAs) !== Number(typed) ? `read as ${readAs}` : "")),
    element("td", {}, key, aside(accepted)),
    element("td", {}, element("i", { className: verdict }), data.verdictNames[verdict], ...reasons.map(aside)),
    element("td", { className: "num" }, `${points} / ${most}`, aside(isOverridden ? "set by hand" : "")));
}

function openStudent(student) {
  const score = student.score === null ? "no score" : `${student.score} of ${data.most} points`;
  const facts = [student.id, student.section && `section ${student.section}`, student.email, score, student.status];
  byId("student-name").textContent = student.name || student.id;
  byId("student-facts").textContent = facts.filter(Boolean).join(" · ");
  byId("answers").hidden = !student.marks.length;
  byId("answers").tBodies[0].replaceChildren(...student.marks.map(answerRow));
  byId("student").showModal();
}

function listOnly(listed, why) {
  Object.assign(view, { listed, limit: FIRST_ROWS });
  Object.assign(byId("unlist"), { hidden: !listed, textContent: `Only: ${why} ✕` });
  byId("search").value = "";
  showRows();
  byId("students").scrollIntoView();
  byId("search").focus();
}

function sortBy(button) {
  view.direction = view.sort === button.dataset.sort ? -view.direction : 1;
  view.sort = button.dataset.sort;
  document.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  button.parentElement.setAttribute("aria-sort", view.direction > 0 ? "ascending" : "descending");
  showRows();
}

const focusRow = (row) => (row?.querySelector("button") ?? byId("search")).focus();

document.addEventListener("click", ({ target }) => {
  const { student, students: places, why, sort } = target.closest("[data-student], [data-students], [data-sort]")?.dataset ?? {};
  if (student) openStudent(students[student]);
  else if (places) listOnly(places.split(",").map((place) => students[place]), why);
  else if (sort) sortBy(target);
});

document.addEventListener("keydown", (event) => {
  if (byId("student").open || event.ctrlKey || event.metaKey || event.altKey) return;
  const row = event.target.closest("#rows tr");
  const isSearching = event.target === byId("search");
  if (event.key === "/" && !isSearching) {
    byId("search").focus();
    byId("search").select();
  } else if (event.key === "ArrowDown" && isSearching) focusRow(byId("rows").rows[0]);
  else if (event.key === "ArrowDown" && row) focusRow(row.nextElementSibling ?? row);
  else if (event.key === "ArrowUp" && row) focusRow(row.previousElementSibling);
  else return;
  event.preventDefault();
});

byId("finder").addEventListener("submit", (event) => {
  event.preventDefault();
  byId("rows").rows[0]?.click();
});
byId("search").addEventListener("input", () => {
  view.limit = FIRST_ROWS;
  showRows();
});
byId("all").addEventListener("click", () => {
  view.limit = Infinity;
  showRows();
  focusRow(byId("rows").rows[FIRST_ROWS]);
});
byId("unlist").addEventListener("click", () => listOnly(null, ""));
byId("print").addEventListener("click", () => window.print());

// Paper cannot be unfolded.
window.addEventListener("beforeprint", () => {
  const closed = [...document.querySelectorAll("details:not([open])")];
  const unfold = (open) => closed.forEach((each) => Object.assign(each, { open }));
  unfold(true);
  window.addEventListener("afterprint", () => unfold(false), { once: true });
});

showRows();
