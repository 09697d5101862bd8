// The page of an audit: a section per check, with its findings and its table, and then the cases.
/* global byId, make, badge, gauge, milliseconds, mebibytes */

/**
 * @typedef {"skipped" | "passed" | "waived" | "warning" | "error" | "incomplete"} AuditStatus
 * @typedef {{severity: AuditStatus, text: string, help: string, reason: string | null}} AuditFinding
 * @typedef {{name: string, status: AuditStatus, summary: string, findings: AuditFinding[]}} AuditCheck
 * @typedef {{name: string, verdict: string | null, score: number | null, ok: boolean}} AuditGroup
 * @typedef {{path: string, ok: boolean, verdict: string, score: number, cases: Record<string, number>,
 *   groups: AuditGroup[], time_ms: number, time_limit_ms: number, memory_kib: number}} AuditSolution
 * @typedef {{title: string, problem: string, status: AuditStatus, conclusion: string, checks: AuditCheck[],
 *   groups: string[], fields: [string, [string, boolean][]][], solutions: AuditSolution[],
 *   near_misses_heading: string[], near_misses: [string, ...string[]][],
 *   answers_heading: string[], answers: [string, ...string[]][], cases: [string, ...string[]][]}} AuditData
 */

/** @type {AuditData} */
const audit = JSON.parse(byId("data", HTMLScriptElement).text);

/** The verdict whose colours each status borrows. */
const STATUS_COLOURS = { skipped: "CE", passed: "AC", waived: "CE", warning: "TLE", error: "WA", incomplete: "JE" };

/**
 * @param {AuditStatus} status
 * @param {string} text
 */
function statusBadge(status, text = status) {
  return make("span", { class: `badge ${STATUS_COLOURS[status]}` }, text);
}

/**
 * @param {string} label
 * @param {string[]} heading
 * @param {[string, ...(Node | string)[]][]} rows
 */
function plainTable(label, heading, rows) {
  if (rows.length === 0) return [];
  const head = make("tr", {}, ...heading.map((text) => make("th", { scope: "col" }, text)));
  const body = rows.map(([name, ...cells]) =>
    make("tr", {}, make("th", { scope: "row" }, name), ...cells.map((cell) => make("td", {}, cell))),
  );
  const table = make("table", {}, make("thead", {}, head), make("tbody", {}, ...body));
  return [make("div", { class: "scroller", tabindex: "0", role: "region", "aria-label": label }, table)];
}

function boundsTable() {
  /** @param {[string, boolean]} cell */
  const range = ([text, isShort]) => (isShort ? statusBadge("error", `${text} (!)`) : text);
  return plainTable(
    "The range of each field",
    ["field", ...audit.groups],
    audit.fields.map(([field, cells]) => [field, ...cells.map(range)]),
  );
}

/** @param {number} score */
function scoreText(score) {
  return String(Math.round(score * 100) / 100);
}

/** @param {AuditGroup} group */
function groupCell({ verdict, score, ok }) {
  const text = (verdict ?? "-") + (score === null ? "" : ` ${scoreText(score)}`) + (ok ? "" : " (!)");
  return verdict === null ? text : make("span", { class: `badge ${verdict}` }, text);
}

function solutionsTable() {
  const groups = audit.solutions.slice(0, 1).flatMap((first) => first.groups.map((group) => group.name));
  return plainTable(
    "The results of each solution",
    ["solution", "as promised", "score", ...groups, "time", "memory", "cases"],
    audit.solutions.map((solution) => {
      const time = make("span", {}, milliseconds(solution.time_ms));
      gauge(time, solution.time_ms / solution.time_limit_ms);
      const counts = Object.entries(solution.cases).map(([verdict, count]) =>
        make("span", { class: `badge ${verdict}` }, `${count} ${verdict}`),
      );
      return [
        solution.path,
        solution.ok ? "yes" : statusBadge("error", "no"),
        scoreText(solution.score),
        ...solution.groups.map(groupCell),
        time,
        mebibytes(solution.memory_kib),
        counts.length > 0 ? make("span", {}, ...counts) : badge(solution.verdict),
      ];
    }),
  );
}

function answersTable() {
  return plainTable("The kinds of answer at each size", audit.answers_heading, audit.answers);
}

function nearMissesTable() {
  return plainTable("The near misses that the checker accepts", audit.near_misses_heading, audit.near_misses);
}

function casesSection() {
  const heading = ["case", "recipe", "input bytes", "answer bytes", "answer"];
  return plainTable("Each case", heading, audit.cases).map((table) =>
    make("section", { id: "cases" }, make("h2", {}, "cases"), table),
  );
}

/** @type {Record<string, (() => HTMLElement[]) | undefined>} */
const TABLES = { answers: answersTable, bounds: boundsTable, checker: nearMissesTable, solutions: solutionsTable };

/** @param {AuditCheck} check */
function checkSection({ name, status, summary, findings }) {
  const cards = findings.map(({ severity, text, help, reason }) =>
    make(
      "div",
      { class: `finding ${STATUS_COLOURS[severity]}` },
      make("pre", {}, `${severity}: ${text}`),
      make("p", {}, make("strong", {}, reason === null ? "What to do: " : "Reason: "), reason ?? help),
    ),
  );
  const heading = [make("h2", {}, name), statusBadge(status), make("p", { class: "faint" }, summary)];
  const tables = TABLES[name]?.() ?? [];
  return make("section", { id: name }, make("div", { class: "strip" }, ...heading), ...cards, ...tables);
}

document.title = `Audit of ${audit.title}`;
byId("title", HTMLElement).append(document.title);
byId("conclusion", HTMLElement).append(
  statusBadge(audit.status, audit.conclusion),
  make("span", { class: "faint" }, audit.problem),
);
byId("checks", HTMLElement).append(...audit.checks.map(checkSection), ...casesSection());
