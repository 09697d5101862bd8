// What the report and the feedback pages show of a submission that fails.
/* global make */
/* exported MEANINGS, points, groupScores, failurePanes, sourcePane */

/**
 * @typedef {{line: number, text: string, marked?: number, more?: boolean}} Excerpt
 * @typedef {[expected: Excerpt, output: Excerpt]} Difference
 * @typedef {[name: string, score: number, points: number]} GroupScore
 */

/** @type {Record<string, string>} */
const MEANINGS = {
  AC: "accepted",
  WA: "wrong answer",
  TLE: "time limit exceeded",
  MLE: "memory limit exceeded",
  OLE: "output limit exceeded",
  RE: "run-time error",
  CE: "compile error",
  JE: "judge error",
};

/** @param {number} score */
function points(score) {
  return String(Math.round(score * 100) / 100);
}

/** @param {GroupScore[]} groups */
function groupScores(groups) {
  const scores = groups.map(([name, score, most]) => `${name} ${points(score)} of ${points(most)}`);
  return groups.length > 0 ? [make("p", { class: "groups" }, `Groups: ${scores.join(" · ")}`)] : [];
}

/** @param {Excerpt} excerpt */
function numberedLines({ line, text, marked, more }) {
  const lines = (text === "" ? [] : text.split("\n")).map((content, at) =>
    make("div", { "data-line": String(line + at), class: line + at === marked ? "WA" : "" }, content),
  );
  if (more || lines.length === 0) lines.push(make("div", { class: "faint" }, more ? "…" : "(nothing)"));
  return make("div", { class: "lines" }, ...lines);
}

/** @type {(input: Excerpt | null | undefined, difference: Difference | null | undefined) => HTMLElement[]} */
function failurePanes(input, difference) {
  const all = { Input: input, Expected: difference?.[0], Output: difference?.[1] };
  const panes = Object.entries(all).flatMap(([title, excerpt]) =>
    excerpt ? [make("figure", {}, make("figcaption", { class: "faint" }, title), numberedLines(excerpt))] : [],
  );
  return panes.length > 0 ? [make("div", { class: "panes" }, ...panes)] : [];
}

/** @param {string | null | undefined} text */
function sourcePane(text) {
  if (!text) return [];
  return [make("details", { class: "source" }, make("summary", {}, "Source"), numberedLines({ line: 1, text }))];
}
