// Uses the pages of a class as a teacher and a student would. tests/cli/class/explain.rs writes them and runs this.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { open, page, screenshot } from "./browser.mjs";

const address = (/** @type {string} */ name) => pathToFileURL(join(process.argv[2], name)).href;
const students = () => page.locator("#students th").allTextContents();
const panes = (/** @type {string} */ within) => page.locator(`${within} .panes .lines`).allTextContents();

test("the gradebook sorts and filters, and a score leads to why it was lost", async () => {
  await open(address("class.html"));
  assert.equal((await students()).length, 9);
  await screenshot("gradebook");
  await page.getByRole("button", { name: "Total" }).click();
  assert.deepEqual((await students()).slice(0, 2), ["Ana Ruiz", "김"]);
  await page.getByLabel("Only those whose total").check();
  await page.getByLabel("Search names").fill("jo park");
  assert.deepEqual(await page.locator("#students .total").allTextContents(), ["50 → 100", "100 → 50"]);
  await page.getByRole("link", { name: "50", exact: true }).click();
  await page.locator("#detail h2", { hasText: "Jo Park_19" }).waitFor();
  assert.deepEqual(await panes("#detail"), ["1", "2", "1"]);
  await page.getByText("Source", { exact: true }).click();
  assert.match(await page.locator("#detail .source").innerText(), /n \* n/);
  await screenshot("failure");
  await page.getByRole("link", { name: "negate" }).click();
  await page.getByRole("heading", { name: "negate" }).waitFor();
  assert.equal(await page.locator("#rows [role=row]").count(), 3);
});

test("a student's page has each attempt, and says which counts", async () => {
  await open(address("pages/Ben Okoro.html"));
  assert.deepEqual(await page.locator("h2").allTextContents(), ["double: 100 points", "negate: 0 points"]);
  assert.match(await page.locator("article").first().innerText(), /double_v1\.c.*this one counts/s);
  assert.deepEqual(await panes("article"), ["1", "2", "1"]);
  await screenshot("feedback");
});
