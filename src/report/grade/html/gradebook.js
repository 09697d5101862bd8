// The gradebook, and the links between it and each problem's matrix.
/* global byId, make, counted, points, grading, view, folded */

/**
 * @typedef {{name: string, scores: (number | null)[], counted: (string | null)[], total: number | null,
 *   before: number | null, note: string}} StudentRow
 * @typedef {{hasBaseline: boolean, students: StudentRow[]}} Gradebook
 */

/** A longer table would be slow to lay out, and nobody reads it to its end. */
const MOST_STUDENTS = 2000;

const hasChanged = (/** @type {StudentRow} */ row) => row.total !== (row.before ?? 0);
const shownPoints = (/** @type {number | null} */ score) => (score === null ? "?" : points(score));

/** @type {(problem: number, path?: string) => string} */
function linkTo(problem, path) {
  return `#${new URLSearchParams({ problem: String(problem), ...(path ? { path } : {}) })}`;
}

/** @type {(book: Gradebook, row: StudentRow) => HTMLElement} */
function studentRow(book, row) {
  const scores = row.scores.map((score, at) => {
    const path = row.counted[at];
    return make("td", {}, path === null ? "–" : make("a", { href: linkTo(at, path) }, shownPoints(score)));
  });
  const before = book.hasBaseline && hasChanged(row) ? `${row.before === null ? "none" : points(row.before)} → ` : "";
  const total = make("td", { class: before ? "total changed" : "total" }, before + shownPoints(row.total));
  return make("tr", {}, make("th", { scope: "row" }, row.name), ...scores, total, make("td", { class: "note" }, row.note));
}

/** @param {Gradebook} book */
function drawGradebook(book) {
  const wanted = byId("student", HTMLInputElement);
  const onlyChanged = byId("changed-totals", HTMLInputElement);
  let students = book.students;
  const draw = () => {
    const text = folded(wanted.value.trim());
    const fitting = students.filter((row) => (!onlyChanged.checked || hasChanged(row)) && folded(`${row.name}\n${row.note}`).includes(text));
    const visible = fitting.slice(0, MOST_STUDENTS);
    byId("students", HTMLElement).replaceChildren(...visible.map((row) => studentRow(book, row)));
    byId("student-count", HTMLElement).textContent = `${visible.length.toLocaleString("en")} of ${counted(students.length, "student")}`;
  };
  const titles = ["Student", ...grading.problems.map((problem) => problem.column), "Total"];
  const headings = titles.map((title, at) => {
    const heading = make("th", { scope: "col" }, make("button", { type: "button" }, title));
    heading.addEventListener("click", () => {
      const key = (/** @type {StudentRow} */ row) => [...row.scores, row.total][at - 1] ?? -1;
      const isAgain = heading.ariaSort === "descending";
      students = at === 0 ? book.students : book.students.toSorted((a, b) => (isAgain ? 1 : -1) * (key(a) - key(b)));
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = at === 0 || isAgain ? "ascending" : "descending";
      draw();
    });
    return heading;
  });
  byId("columns", HTMLElement).append(...headings, make("th", { scope: "col", class: "note" }, "Note"));
  byId("totals", HTMLElement).hidden = !book.hasBaseline;
  byId("total-changes", HTMLElement).textContent = `Only those whose total has changed (${students.filter(hasChanged).length})`;
  for (const control of [wanted, onlyChanged]) control.addEventListener("input", draw);
  draw();
}

if (grading.gradebook) {
  const isOpen = !view.has("problem");
  const links = grading.problems.map(({ column }, at) => make("a", { href: linkTo(at) }, column));
  links.unshift(make("a", { href: "#" }, "Gradebook"));
  (links[isOpen ? 0 : Number(view.get("problem")) + 1] ?? links[1]).ariaCurrent = "page";
  byId("views", HTMLElement).append(...links);
  byId("views", HTMLElement).hidden = false;
  byId("gradebook", HTMLElement).hidden = !isOpen;
  byId("submissions", HTMLElement).hidden = isOpen;
  if (isOpen) {
    document.title = "Gradebook: caseforge grade";
    drawGradebook(grading.gradebook);
  }
  // The matrix is built for one problem.
  window.addEventListener("hashchange", () => location.reload());
}
