// The matrix of submissions by cases. Only the rows in view exist as elements.
/* global byId, make, badge, gauge, counted, milliseconds, mebibytes, MEANINGS, points, groupScores, failurePanes, sourcePane */

/**
 * @typedef {[verdict: string, time: number, memory: number, message?: string | null, repeated?: boolean,
 *   difference?: Difference | null]} Run
 *
 * @typedef {object} Submission
 * @property {string} path
 * @property {string} language
 * @property {string} verdict
 * @property {number} score
 * @property {string | null} case The first that failed.
 * @property {string | null} message
 * @property {number} time In milliseconds.
 * @property {number} memory In KiB.
 * @property {number} timeLimit
 * @property {number} memoryLimit
 * @property {boolean} [added] Whether the baseline lacks it.
 * @property {[verdict: string, score: number, onCase: string | null, cause: string]} [before] Only if it changed.
 * @property {(Run | null)[]} runs
 * @property {string} [student]
 * @property {GroupScore[]} [groups]
 * @property {string} [source]
 * @property {[input: Excerpt, run: Run]} [shrunk]
 *
 * @typedef {object} Data
 * @property {string} problem
 * @property {string} column What the gradebook calls it.
 * @property {(Excerpt | null)[]} inputs Of the cases that some submission fails.
 * @property {number} timeLimit
 * @property {number} memoryLimit
 * @property {string} checker
 * @property {boolean} isolated
 * @property {{executed: number, reused: number}} runs
 * @property {string[]} cases
 * @property {string[]} skipped
 * @property {string[] | null} removed Null without a baseline.
 * @property {Submission[]} submissions In natural order of their paths.
 *
 * @typedef {object} Column
 * @property {string} kind Its CSS class.
 * @property {string} title
 * @property {(row: Submission, index: number) => number} key What it sorts by.
 * @property {(cell: HTMLElement, row: Submission) => void} fill
 * @property {boolean} [greatestFirst]
 * @property {number} [caseIndex]
 */

const ROW_PIXELS = 28;
const SPARE_ROWS = 4;
const VERDICTS = Object.keys(MEANINGS);

/** @type {{problems: Data[], gradebook: Gradebook | null}} */
const grading = JSON.parse(byId("data", HTMLScriptElement).text);
const view = new URLSearchParams(location.hash.slice(1));
const data = grading.problems[Number(view.get("problem"))] ?? grading.problems[0];
const languages = [...new Set(data.submissions.map((row) => row.language))].sort();
const caseIndexes = new Map(data.cases.map((name, index) => [name, index]));
const failures = data.cases.map((_, at) => count((row) => fails(row, at)));

const matrix = byId("matrix", HTMLElement);
const head = byId("head", HTMLElement);
const rows = byId("rows", HTMLElement);
const search = byId("search", HTMLInputElement);
const language = byId("language", HTMLSelectElement);
const failing = byId("failing", HTMLSelectElement);
const changedOnly = byId("changed", HTMLInputElement);
const verdictButtons = byId("verdicts", HTMLElement);

/** @param {(row: Submission) => unknown} test */
function count(test) {
  return data.submissions.reduce((sum, row) => sum + (test(row) ? 1 : 0), 0);
}

/** @type {(row: Submission, caseIndex: number) => boolean} */
function fails(row, caseIndex) {
  return (row.runs[caseIndex]?.[0] ?? "AC") !== "AC";
}

// Columns

/** @type {(kind: "time" | "memory", title: string, format: (amount: number) => string) => Column} */
function usageColumn(kind, title, format) {
  return {
    kind,
    title,
    greatestFirst: true,
    key: (row) => row[kind],
    fill(cell, row) {
      if (!row.runs.some(Boolean)) return;
      cell.append(format(row[kind]));
      gauge(cell, row[kind] / row[`${kind}Limit`]);
    },
  };
}

/** @type {(title: string, caseIndex: number) => Column} */
function caseColumn(title, caseIndex) {
  return {
    kind: "run",
    title,
    caseIndex,
    greatestFirst: true,
    // By verdict, and within one by time.
    key(row) {
      const run = row.runs[caseIndex];
      return run ? VERDICTS.indexOf(run[0]) * 2 ** 32 + run[1] : -1;
    },
    fill(cell, row) {
      const run = row.runs[caseIndex];
      if (!run) return;
      cell.classList.add(run[0]);
      cell.append(run[0] === "AC" ? "✓" : run[0]);
      cell.title = `${title}: ${run[0]}, ${milliseconds(run[1])}`;
      gauge(cell, run[1] / row.timeLimit);
    },
  };
}

/** @type {Column} */
const changeColumn = {
  kind: "change",
  title: "Change",
  greatestFirst: true,
  key: (row) => (row.before ? 2 + VERDICTS.indexOf(row.verdict) : Number(row.added ?? false)),
  fill(cell, { added, before, verdict, score }) {
    if (added) cell.append("new");
    else if (before?.[0] === verdict) cell.append(`${points(before[1])} → ${points(score)}`);
    else if (before) cell.append(badge(before[0]), " → ", badge(verdict));
  },
};

/** @type {Column[]} */
const columns = [
  {
    kind: "path",
    title: "Submission",
    key: (_, index) => index,
    fill(cell, row) {
      // In a download, the owner's name is far from the end of a path.
      const name = grading.gradebook && row.student ? `${row.student}: ${row.path.split("/").at(-1)}` : row.path;
      cell.append(make("bdi", { dir: "ltr" }, name));
      cell.title = row.path;
    },
  },
  {
    kind: "language",
    title: "Language",
    key: (row) => languages.indexOf(row.language),
    fill: (cell, row) => cell.append(row.language),
  },
  {
    kind: "verdict",
    title: "Verdict",
    key: (row) => VERDICTS.indexOf(row.verdict),
    fill: (cell, row) => cell.append(badge(row.verdict)),
  },
  ...(data.removed ? [changeColumn] : []),
  {
    kind: "score",
    title: "Score",
    greatestFirst: true,
    key: (row) => row.score,
    fill: (cell, row) => cell.append(points(row.score)),
  },
  usageColumn("time", "Time", milliseconds),
  usageColumn("memory", "Memory", mebibytes),
  {
    kind: "case",
    title: "Fails on",
    key: (row) => caseIndexes.get(row.case ?? "") ?? data.cases.length,
    fill: (cell, row) => cell.append(row.case ?? ""),
  },
  ...data.cases.map(caseColumn),
];

const headings = columns.map(({ kind, title, caseIndex }, at) => {
  const button = make("button", { type: "button", tabindex: "-1", title: `Sort by ${title}` }, title);
  if (caseIndex !== undefined && failures[caseIndex] > 0) {
    button.append(make("b", {}, String(failures[caseIndex])));
    button.title += ` (${counted(failures[caseIndex], "failure")})`;
  }
  const heading = make("div", { role: "columnheader", class: kind }, button);
  heading.addEventListener("click", () => {
    cursor = { row: -1, column: at };
    sortBy(at);
    matrix.focus({ preventScroll: true });
  });
  return heading;
});

// What is shown, and in which order

let order = { column: 0, descending: false };
let sorted = data.submissions;
let shown = sorted;
/** Row -1 is the heading. */
let cursor = { row: -1, column: 0 };

/** @param {number} column */
function sortBy(column) {
  const { key, greatestFirst = false } = columns[column];
  order = { column, descending: order.column === column ? !order.descending : greatestFirst };
  const sign = order.descending ? -1 : 1;
  const keyed = data.submissions.map((row, index) => ({ row, key: sign * key(row, index) }));
  sorted = keyed.sort((a, b) => a.key - b.key).map(({ row }) => row);
  filter();
}

/** macOS stores Korean file names decomposed, but people type them composed. */
const folded = (/** @type {string} */ text) => text.normalize().toLowerCase();

function filter() {
  const words = folded(search.value).split(/\s+/).filter(Boolean);
  const hasWords = (/** @type {string} */ text) => words.every((word) => text.includes(word));
  const pressed = [...verdictButtons.querySelectorAll("[aria-pressed=true]")];
  const verdicts = pressed.map((button) => button.getAttribute("value"));
  const [wantedLanguage, wantedCase, changed] = [language.value, failing.value, changedOnly.checked];
  shown = sorted.filter(
    (row) =>
      (verdicts.length === 0 || verdicts.includes(row.verdict)) &&
      (!wantedLanguage || row.language === wantedLanguage) &&
      (!wantedCase || fails(row, Number(wantedCase))) &&
      (!changed || row.before) &&
      (words.length === 0 || hasWords(folded(`${row.path}\n${row.student ?? ""}\n${row.message ?? ""}`))),
  );

  const total = counted(data.submissions.length, "submission");
  byId("shown", HTMLElement).textContent = `${shown.length.toLocaleString("en")} of ${total}`;
  byId("empty", HTMLElement).hidden = shown.length > 0;
  for (const heading of headings) heading.ariaSort = null;
  headings[order.column].ariaSort = order.descending ? "descending" : "ascending";
  matrix.ariaRowCount = String(shown.length + 1);
  rows.style.height = `${shown.length * ROW_PIXELS}px`;
  rows.replaceChildren();
  drawn.clear();
  matrix.scrollTop = 0;
  cursor.row = -1;
  drawRows();
  drawDetail();
}

// Drawing

/** @type {Map<number, HTMLElement>} The rows that exist, by their place in `shown`. */
const drawn = new Map();

/** @param {number} at */
function makeRow(at) {
  const cells = columns.map(({ kind, fill }, column) => {
    const cell = make("div", { role: "gridcell", class: kind });
    fill(cell, shown[at]);
    cell.addEventListener("click", () => moveCursor(at, column));
    return cell;
  });
  return make("div", { role: "row", "aria-rowindex": String(at + 2) }, ...cells);
}

function drawRows() {
  const top = Math.floor(matrix.scrollTop / ROW_PIXELS);
  const first = Math.max(0, top - SPARE_ROWS);
  const end = Math.min(shown.length, top + Math.ceil(matrix.clientHeight / ROW_PIXELS) + SPARE_ROWS);
  for (const [at, row] of drawn) {
    if (at >= first && at < end) continue;
    row.remove();
    drawn.delete(at);
  }
  for (let at = end - 1; at >= first; at--) {
    const row = drawn.get(at) ?? rows.insertBefore(makeRow(at), drawn.get(at + 1) ?? null);
    row.ariaSelected = String(at === cursor.row);
    drawn.set(at, row);
  }
  rows.style.paddingTop = `${first * ROW_PIXELS}px`;

  document.getElementById("current")?.removeAttribute("id");
  const cell = cursor.row < 0 ? headings[cursor.column] : drawn.get(cursor.row)?.children[cursor.column];
  cell?.setAttribute("id", "current");
}

/** @type {(row: Submission, time: number, memory: number) => string} */
function usage(row, time, memory) {
  const share = Math.round((100 * time) / row.timeLimit);
  return (
    `${milliseconds(time)} of ${milliseconds(row.timeLimit)} (${share}%), ` +
    `${mebibytes(memory)} of ${mebibytes(row.memoryLimit)}`
  );
}

/** @type {(row: Submission, caseIndex: number) => HTMLElement[]} */
function runDetail(row, caseIndex) {
  const run = row.runs[caseIndex];
  if (!run) return [make("p", {}, `Not run on ${data.cases[caseIndex]}.`)];
  const [verdict, time, memory, message, repeated, difference] = run;
  const note = repeated ? "; near the limit, so it was run again alone" : "";
  const facts = ` ${MEANINGS[verdict]} on ${data.cases[caseIndex]}: ${usage(row, time, memory)}${note}`;
  const panes = verdict === "AC" ? [] : failurePanes(data.inputs[caseIndex], difference);
  return [make("p", {}, badge(verdict), facts), make("pre", {}, message ?? ""), ...panes];
}

/** @param {Submission} row */
function submissionDetail(row) {
  const place = row.case === null ? "" : ` on ${row.case}`;
  const most = row.runs.some(Boolean) ? `; at most ${usage(row, row.time, row.memory)}` : "";
  const facts = ` ${MEANINGS[row.verdict]}${place}, score ${points(row.score)}${most}`;
  const lines = [make("p", {}, badge(row.verdict), facts)];
  if (row.before) {
    const [verdict, score, onCase, cause] = row.before;
    const failedOn = row.case === null && onCase !== null ? ` on ${onCase}` : "";
    lines.push(make("p", {}, badge(verdict), ` in the baseline${failedOn}, score ${points(score)}; cause: ${cause}`));
  }
  const first = caseIndexes.get(row.case ?? "") ?? -1;
  lines.push(make("pre", {}, row.message ?? ""), ...failurePanes(data.inputs[first], row.runs[first]?.[5]));
  if (row.shrunk) {
    const [input, [verdict, , , message, , difference]] = row.shrunk;
    const heading = make("p", {}, badge(verdict), " on a smaller input");
    lines.push(heading, make("pre", {}, message ?? ""), ...failurePanes(input, difference));
  }
  return lines;
}

function drawDetail() {
  const detail = byId("detail", HTMLElement);
  if (cursor.row < 0) {
    const hints = [
      "Choose a row or a cell to see why it fails, or a heading to sort. In the matrix, the arrow keys move and Enter sorts.",
      "A bar shows how much of the submission's own limit was used. An empty cell was not run. A case's heading counts its failures.",
    ];
    detail.replaceChildren(...hints.map((hint) => make("p", { class: "faint" }, hint)));
    return;
  }
  const row = shown[cursor.row];
  const { caseIndex } = columns[cursor.column];
  const lines = caseIndex === undefined ? submissionDetail(row) : runDetail(row, caseIndex);
  detail.replaceChildren(make("h2", {}, row.path), ...groupScores(row.groups ?? []), ...lines, ...sourcePane(row.source));
  detail.scrollTop = 0;
}

// Moving about

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** @type {(row: number, column: number) => void} */
function moveCursor(row, column) {
  cursor = { row: clamp(row, -1, shown.length - 1), column: clamp(column, 0, columns.length - 1) };
  // The heading and the first column stay put, and must not cover the cursor.
  const top = Math.max(0, cursor.row) * ROW_PIXELS;
  const height = matrix.clientHeight - head.offsetHeight;
  matrix.scrollTop = clamp(matrix.scrollTop, top + ROW_PIXELS - height, top);
  const { offsetLeft: left, offsetWidth: width } = headings[cursor.column];
  const leftmost = left - headings[0].offsetWidth;
  if (cursor.column > 0) matrix.scrollLeft = clamp(matrix.scrollLeft, left + width - matrix.clientWidth, leftmost);
  drawRows();
  drawDetail();
}

/** @param {KeyboardEvent} event */
function onMatrixKey(event) {
  const { row, column } = cursor;
  const page = Math.max(1, Math.floor((matrix.clientHeight - head.offsetHeight) / ROW_PIXELS));
  const far = event.ctrlKey || event.metaKey;
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = {
    ArrowUp: () => moveCursor(row - 1, column),
    ArrowDown: () => moveCursor(row + 1, column),
    ArrowLeft: () => moveCursor(row, column - 1),
    ArrowRight: () => moveCursor(row, column + 1),
    PageUp: () => moveCursor(row - page, column),
    PageDown: () => moveCursor(row + page, column),
    Home: () => (far ? moveCursor(0, column) : moveCursor(row, 0)),
    End: () => (far ? moveCursor(Infinity, column) : moveCursor(row, Infinity)),
    Enter: () => sortBy(column),
  };
  const action = actions[event.key];
  if (!action || event.altKey) return;
  event.preventDefault();
  action();
}

// Setting up

/** @type {(id: string, title: string, lines: string[]) => void} */
function fillList(id, title, lines) {
  const list = byId(id, HTMLDetailsElement);
  list.hidden = lines.length === 0;
  list.children[0].textContent = `${title} (${lines.length})`;
  list.children[1].textContent = lines.join("\n");
}

function fillHeader() {
  document.title = `${data.problem}: caseforge grade`;
  byId("problem", HTMLElement).textContent = data.problem;
  byId("facts", HTMLElement).textContent = [
    counted(data.cases.length, "case"),
    `${milliseconds(data.timeLimit)}, ${mebibytes(data.memoryLimit)}`,
    `checker: ${data.checker}`,
    `${counted(data.runs.executed, "run")} executed, ${data.runs.reused.toLocaleString("en")} reused`,
  ].join(" · ");
  byId("exposed", HTMLElement).hidden = data.isolated;
  byId("baseline", HTMLElement).hidden = !data.removed;
  const changes = count((row) => row.before).toLocaleString("en");
  byId("changes", HTMLElement).textContent = `Only those changed against the baseline (${changes})`;
  fillList("skipped", "Skipped files", data.skipped);
  fillList("removed", "Only in the baseline", data.removed ?? []);
}

function setUpFilters() {
  for (const verdict of VERDICTS) {
    const total = count((row) => row.verdict === verdict);
    if (total === 0) continue;
    const attributes = { type: "button", value: verdict, title: MEANINGS[verdict], "aria-pressed": "false" };
    const button = make("button", attributes, badge(verdict), ` ${total.toLocaleString("en")}`);
    button.addEventListener("click", () => {
      button.ariaPressed = String(button.ariaPressed !== "true");
      filter();
    });
    verdictButtons.append(button);
  }
  for (const name of languages) language.add(new Option(name, name));
  data.cases.forEach((name, at) => {
    if (failures[at] > 0) failing.add(new Option(`Fails ${name} (${failures[at]})`, String(at)));
  });
  for (const control of [search, language, failing, changedOnly]) control.addEventListener("input", filter);
  byId("reset", HTMLElement).addEventListener("click", () => {
    search.value = language.value = failing.value = "";
    changedOnly.checked = false;
    for (const button of verdictButtons.children) button.ariaPressed = "false";
    filter();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search.select();
  });
}

fillHeader();
setUpFilters();
head.append(make("div", { role: "row", "aria-rowindex": "1" }, ...headings));
matrix.style.setProperty("--row", `${ROW_PIXELS}px`);
matrix.setAttribute("aria-activedescendant", "current");
matrix.addEventListener("keydown", onMatrixKey);
matrix.addEventListener("scroll", drawRows);
new ResizeObserver(drawRows).observe(matrix);
filter();
if (view.has("path")) {
  const linked = shown.findIndex((row) => row.path === view.get("path"));
  moveCursor(linked, 0);
}
