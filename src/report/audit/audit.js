// The page of an audit: a section per check, with its findings and its table, and then the cases.
// For several problems, a table of them comes first, and each one's sections fold away.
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
 * @typedef {{label: string, problem: string, audit: AuditData | null, error: AuditFinding | null}} AuditedProblem
 * @typedef {{title: string, problem: string, status: AuditStatus, conclusion: string, warnings: string[],
 *   problems: AuditedProblem[]}} AuditedContest
 */

/** @type {AuditData | AuditedContest} */
const audited = JSON.parse(byId("data", HTMLScriptElement).text);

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

/** @param {AuditData} audit */
function boundsTable(audit) {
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

/** @param {AuditData} audit */
function solutionsTable(audit) {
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

/** @param {AuditData} audit */
function answersTable(audit) {
  return plainTable("The kinds of answer at each size", audit.answers_heading, audit.answers);
}

/** @param {AuditData} audit */
function nearMissesTable(audit) {
  return plainTable("The near misses that the checker accepts", audit.near_misses_heading, audit.near_misses);
}

/** @type {Record<string, ((audit: AuditData) => HTMLElement[]) | undefined>} */
const TABLES = { answers: answersTable, bounds: boundsTable, checker: nearMissesTable, solutions: solutionsTable };

/** @param {AuditFinding} finding */
function findingCard({ severity, text, help, reason }) {
  const advice = make("p", {}, make("strong", {}, reason === null ? "What to do: " : "Reason: "), reason ?? help);
  const parts = [make("pre", {}, `${severity}: ${text}`), ...((reason ?? help) === "" ? [] : [advice])];
  return make("div", { class: `finding ${STATUS_COLOURS[severity]}` }, ...parts);
}

/**
 * @param {AuditData} audit
 * @param {string} prefix What the id of each section starts with.
 */
function auditSections(audit, prefix) {
  const checks = audit.checks.map(({ name, status, summary, findings }) => {
    const heading = [make("h2", {}, name), statusBadge(status), make("p", { class: "faint" }, summary)];
    const parts = [...findings.map(findingCard), ...(TABLES[name]?.(audit) ?? [])];
    return make("section", { id: prefix + name }, make("div", { class: "strip" }, ...heading), ...parts);
  });
  const heading = ["case", "recipe", "input bytes", "answer bytes", "answer"];
  const cases = plainTable("Each case", heading, audit.cases).map((table) =>
    make("section", { id: `${prefix}cases`, class: "cases" }, make("h2", {}, "cases"), table),
  );
  return [...checks, ...cases];
}

/**
 * A problem's sections, and its row of the overview, whose links unfold them.
 * @param {AuditedProblem} problem
 * @param {number} place
 */
function problemParts({ label, problem, audit, error }, place) {
  const id = `problem-${place + 1}`;
  const result = () => statusBadge(audit?.status ?? "incomplete", audit?.conclusion ?? "not done");
  const summary = make("summary", {}, make("strong", {}, `${label}. ${audit?.title ?? problem}`), " ", result());
  const parts = audit === null ? (error === null ? [] : [findingCard(error)]) : auditSections(audit, `${id}-`);
  const details = make("details", { id }, summary, ...parts);
  details.toggleAttribute("open", audit === null || ["error", "incomplete"].includes(audit.status));
  /**
   * @param {string} target
   * @param {Node | string} content
   */
  const link = (target, content) => {
    const anchor = make("a", { href: `#${target}` }, content);
    anchor.addEventListener("click", () => details.setAttribute("open", ""));
    return anchor;
  };
  const flagged = (audit?.checks ?? []).filter((check) => ["warning", "error", "incomplete"].includes(check.status));
  const links = flagged.flatMap(({ name, status }) => [link(`${id}-${name}`, statusBadge(status, name)), " "]);
  /** @type {[string, ...(Node | string)[]]} */
  const row = [label, link(id, problem), result(), make("span", {}, ...links)];
  return { row, details };
}

/** @param {AuditedContest} contest */
function contestSections({ problems, warnings }) {
  const parts = problems.map(problemParts);
  const rows = parts.map((part) => part.row);
  const table = plainTable("Each problem", ["label", "problem", "result", "checks with findings"], rows);
  const cards = warnings.map((text) => findingCard({ severity: "warning", text, help: "", reason: null }));
  return [make("section", { id: "problems" }, ...table, ...cards), ...parts.map((part) => part.details)];
}

document.title = `Audit of ${audited.title || "several problems"}`;
byId("title", HTMLElement).append(document.title);
byId("conclusion", HTMLElement).append(
  statusBadge(audited.status, audited.conclusion),
  make("span", { class: "faint" }, audited.problem),
);
byId("checks", HTMLElement).append(...("problems" in audited ? contestSections(audited) : auditSections(audited, "")));
