// Filtering, sorting and printing the tables of students and of questions.

const FIRST_ROWS = 50;
const ANY = "*";
const collator = new Intl.Collator(undefined, { numeric: true });
const counted = (count) => count.toLocaleString("en");
const view = { listed: null, why: "", sort: null, direction: 1, limit: FIRST_ROWS };

// What has no number comes last in either direction.
const compareNumbers = (a, b, direction) => (a === null) - (b === null) || direction * (a - b);

function compareStudents(a, b) {
  const { sort, direction } = view;
  if (sort === "score") return compareNumbers(a.score, b.score, direction);
  return sort ? direction * collator.compare(a[sort], b[sort]) : a.place - b.place;
}

function matching() {
  const [query, status, section] = ["search", "status", "section"].map((id) => byId(id).value);
  const isFound = searchFor(query);
  // Whoever types s12 wants s12, before s120.
  const isExact = (student) => student.id.toLowerCase() === query.trim().toLowerCase();
  return (view.listed ?? students)
    .filter((each) => [ANY, each.status].includes(status) && [ANY, `=${each.section}`].includes(section))
    .filter((each) => isFound(each.spellings))
    .sort((a, b) => isExact(b) - isExact(a) || compareStudents(a, b));
}

function listInWords(count) {
  const [query, status, section] = ["search", "status", "section"].map((id) => byId(id).value.trim());
  const filters = [
    view.why,
    status !== ANY && `Status: ${status}`,
    section !== ANY && (section === "=" ? "No section" : `Section: ${section.slice(1)}`),
    query && `Name, id or email has “${query}”`,
  ].filter(Boolean);
  const all = `${counted(students.length)} ${students.length === 1 ? "student" : "students"}`;
  const order = view.sort && `By ${view.sort}, ${view.direction > 0 ? "ascending" : "descending"}`;
  return [filters.length ? `${counted(count)} of ${all}` : `All ${all}`, ...filters, order].filter(Boolean).join(" · ");
}

function studentRow(student) {
  const own = outcomesOf(student);
  const titles = own.map(({ label, verdict }) => `${label}: ${data.verdictNames[verdict]}`);
  const strip = element("span", {}, ...own.map(({ verdict }, place) => element("i", { className: verdict, title: titles[place] })));
  if (own.length) {
    strip.setAttribute("role", "img");
    strip.setAttribute("aria-label", titles.join(", "));
  }
  const row = element("tr", {},
    element("th", { scope: "row", className: "line" }, element("button", { type: "button", className: "link" }, student.name || student.id)),
    titledCell("Id", "", student.id),
    titledCell("Section", "", student.section),
    titledCell("Score", "num", student.score ?? "–"),
    titledCell("Status", "", element("span", { className: student.status === "complete" ? "quiet" : `tag ${student.status}` }, student.status)),
    element("td", { className: "strip line" }, strip));
  row.dataset.student = student.place;
  return row;
}

function showRows(limit = view.limit) {
  const found = matching();
  byId("rows").replaceChildren(...found.slice(0, limit).map(studentRow));
  byId("listed").textContent = listInWords(found.length);
  byId("more").hidden = found.length <= limit;
  byId("found").textContent = `The first ${limit} of ${counted(found.length)}.`;
}

function listOnly(listed, why) {
  Object.assign(view, { listed, why, limit: FIRST_ROWS });
  Object.assign(byId("unlist"), { hidden: !listed, textContent: `${why} ✕`, title: "Remove this filter" });
  if (listed) byId("finder").reset();
  showRows();
  byId("students").scrollIntoView();
  byId("search").focus();
}

function sortBy(button) {
  const [heading, table, key] = [button.parentElement, button.closest("table"), button.dataset.sort];
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  if (table.closest("#students")) {
    Object.assign(view, { sort: key, direction });
    showRows();
  } else {
    const figure = (row) => (key in row.dataset ? Number(row.dataset[key]) : null);
    const order = (a, b) => compareNumbers(figure(a), figure(b), direction) || a.dataset.place - b.dataset.place;
    table.tBodies[0].append(...[...table.tBodies[0].rows].sort(order));
  }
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
byId("finder").addEventListener("input", () => {
  view.limit = FIRST_ROWS;
  showRows();
});
byId("all").addEventListener("click", () => {
  view.limit = Infinity;
  showRows();
  focusRow(byId("rows").rows[FIRST_ROWS]);
});
byId("unlist").addEventListener("click", () => listOnly(null, ""));
byId("print-list").addEventListener("click", () => {
  document.body.className = "list-only";
  window.print();
});

// Paper can be neither unfolded nor asked for more rows.
window.addEventListener("beforeprint", () => {
  if (byId("student").open) return;
  const closed = [...document.querySelectorAll("details:not([open])")];
  const unfold = (open) => closed.forEach((each) => Object.assign(each, { open }));
  unfold(true);
  showRows(Infinity);
  window.addEventListener("afterprint", () => {
    document.body.classList.remove("list-only");
    unfold(false);
    showRows();
  }, { once: true });
});

showRows();
