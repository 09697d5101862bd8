// One student's page: each problem with its attempts.
/* global byId, make, badge, MEANINGS, points, groupScores, failurePanes, sourcePane */

/**
 * @typedef {{title: string, verdict: string, message: string | null, input: Excerpt | null,
 *   difference: Difference | null}} ShownFailure
 * @typedef {{name: string, counts: boolean, verdict: string, score: number, groups: GroupScore[],
 *   compiler: string | null, verdicts: (string | null)[], failures: ShownFailure[], source: string | null}} Attempt
 * @typedef {{name: string, score: number | null, attempts: Attempt[]}} OwnProblem
 */

/** @type {{student: string, total: number | null, notes: string[], problems: OwnProblem[]}} */
const feedback = JSON.parse(byId("data", HTMLScriptElement).text);

const earned = (/** @type {number | null} */ score) => (score === null ? "not judged yet" : `${points(score)} points`);

/** @type {(attempt: Attempt, isAlone: boolean) => HTMLElement} */
function attemptCard({ name, counts, verdict, score, groups, compiler, verdicts, failures, source }, isAlone) {
  const facts = ` ${MEANINGS[verdict]}, ${earned(score)}${counts && !isAlone ? "; this one counts" : ""}`;
  const card = make("article", {}, make("h3", {}, name), make("p", {}, badge(verdict), facts), ...groupScores(groups));
  if (compiler !== null) card.append(make("pre", {}, compiler));
  const cases = verdicts.map((own, at) => {
    const title = `case ${at + 1}: ${own ? MEANINGS[own] : "not run"}`;
    return make("span", { class: `badge ${own ?? "faint"}`, title }, `${at + 1} ${own ?? "–"}`);
  });
  if (verdicts.some(Boolean)) card.append(make("p", { class: "strip cases" }, ...cases));
  for (const { title, verdict, message, input, difference } of failures) {
    const heading = make("p", {}, badge(verdict), ` on ${title}`);
    card.append(heading, make("pre", {}, message ?? ""), ...failurePanes(input, difference));
  }
  card.append(...sourcePane(source));
  return card;
}

document.title = `${feedback.student}: feedback`;
byId("feedback", HTMLElement).append(
  make(
    "header",
    {},
    make("h1", {}, feedback.student),
    make("p", {}, `In all: ${earned(feedback.total)}`),
    ...feedback.notes.map((note) => make("p", { class: "faint" }, note)),
  ),
  ...feedback.problems.map(({ name, score, attempts }) => {
    const cards = attempts.map((attempt) => attemptCard(attempt, attempts.length === 1));
    const none = make("p", { class: "faint" }, "No program was found for this problem.");
    return make("section", {}, make("h2", {}, `${name}: ${earned(score)}`), ...(cards.length > 0 ? cards : [none]));
  }),
);
