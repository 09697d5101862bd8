// Uses the page of `grade --html` as a person would. src/report/grade/tests.rs writes the page and runs this.
import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import { open, page, screenshot } from "./browser.mjs";

beforeEach(() => open(pathToFileURL(process.argv[2]).href));

const rows = page.locator("#rows [role=row]");
const row = (/** @type {number} */ at) => page.locator(`[aria-rowindex="${at + 2}"]`);
const column = (/** @type {string} */ kind) => rows.locator(`.${kind}`).allTextContents();
const sortBy = (/** @type {string} */ title) => page.getByRole("columnheader", { name: title }).click();
const shown = async () => (await page.getByRole("status").innerText()).split(" ")[0];
const detail = () => page.locator("#detail").innerText();

test("only the rows in view exist, and the wheel reaches the last", async () => {
  assert.equal(await shown(), "5,000");
  await screenshot("opened");
  await row(3).locator(".verdict").hover();
  await page.mouse.wheel(0, 1e6);
  await row(4999).locator(".path").click();
  assert.match(await detail(), /^class\/s4999\/main/);
  assert((await rows.count()) < 40);
  const paths = await column("path");
  assert.deepEqual(paths, paths.map((_, at) => `class/s${5000 - paths.length + at}/main`));
});

test("a heading sorts, and sorts back", async () => {
  await sortBy("Time");
  assert.deepEqual((await column("time")).slice(0, 2), ["4999 ms", "4998 ms"]);
  await sortBy("Time");
  assert.equal((await column("time"))[0], "0 ms");
  await sortBy("case-57");
  assert.deepEqual(new Set(await column("verdict")), new Set(["TLE"]));
  await sortBy("Submission");
  assert.equal((await column("path"))[10], "class/s10/main");
});

test("filters combine, and clear", async () => {
  await page.getByRole("button", { name: "WA 1,000" }).click();
  assert.equal(await shown(), "1,000");
  await page.getByRole("button", { name: "RE 500" }).click();
  assert.equal(await shown(), "1,500");
  await page.getByLabel("Filter by language").selectOption("python");
  assert.equal(await shown(), "500");
  await page.getByLabel("Filter by failing case").selectOption("Fails case-8 (500)");
  assert.equal(await shown(), "250");
  await page.getByRole("searchbox").fill("sigsegv S4984");
  assert.deepEqual(await column("path"), ["class/s4984/main"]);
  await page.getByRole("searchbox").fill("nobody");
  assert(await page.getByText("No submission matches").isVisible());
  await page.getByRole("button", { name: "Clear filters" }).click();
  assert.equal(await shown(), "5,000");
  await page.getByRole("searchbox").fill("김");
  assert.equal(await shown(), "1");
});

test("changes show both verdicts, and a wrong cell its first difference", async () => {
  assert.equal((await column("change"))[7], "new");
  await page.getByLabel("Only those changed").check();
  assert.equal(await shown(), "50");
  assert.deepEqual(new Set(await column("change")), new Set(["AC → WA"]));
  await row(1).locator(".path").click();
  assert.match(await detail(), /AC in the baseline, score 100/);
  await row(1).locator(".run.WA").click();
  assert.match(await detail(), /wrong answer on case-41.*expected `101`, found `-1`/s);
  await page.emulateMedia({ colorScheme: "dark" });
  await screenshot("changes-dark");
  await page.emulateMedia({ colorScheme: "light" });
});

test("times are set against each submission's own limit", async () => {
  await row(0).locator(".run").nth(50).click();
  assert.match(await detail(), /500 ms of 5000 ms \(10%\)/);
  await row(9).locator(".run").nth(50).click();
  assert.match(await detail(), /500 ms of 1000 ms \(50%\)/);
});

test("the keyboard alone filters, sorts and reads", async () => {
  const press = async (/** @type {string} */ keys) => {
    for (const key of keys.split(" ")) await page.keyboard.press(key);
  };
  await press("/ s 4 9 Tab Tab Tab Tab Tab Tab");
  assert.equal(await shown(), "111");
  await press("Enter Control+End");
  assert.match(await detail(), /^class\/s49\/main/);
  await press("ArrowUp End ArrowLeft");
  assert.match(await detail(), /^class\/s490\/main.*accepted on case-58/s);
  const isUncovered = await page.locator("#current").evaluate((cell) => {
    const { x, y, width, height } = cell.getBoundingClientRect();
    return document.elementFromPoint(x + width / 2, y + height / 2) === cell;
  });
  assert(isUncovered);
});

test("hostile names and messages stay text", async () => {
  const hostile = '</script><!--<script><img src=x onerror=alert(1)>]]>\\x1B[2J\\u{202e}\\x00"&amp;';
  await page.getByText("Skipped files (1)").click();
  await page.getByText("Only in the baseline (1)").click();
  await row(11).locator(".run.WA").click();
  assert.equal(await page.locator("#detail h2").textContent(), hostile);
  assert.equal(await page.locator("#detail pre").textContent(), hostile);
  assert.equal(await page.locator("#removed pre").textContent(), hostile);
  assert.equal(await page.locator("img").count(), 0);
  await page.setViewportSize({ width: 600, height: 860 });
  await screenshot("hostile-narrow");
});
