// One page in Chromium, on which any error, dialog or request for something else fails the test.
// CHROMIUM names the browser if it is not on PATH; SCREENSHOTS names a folder for pictures.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, afterEach } from "node:test";
import { chromium } from "playwright-core";

const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
assert(executablePath, "chromium is not on PATH: install it, or set CHROMIUM");
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
export const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
page.setDefaultTimeout(15_000);

/** @type {string[]} */
const faults = [];
let opened = "";
page.on("pageerror", (error) => faults.push(error.message));
page.on("console", (message) => faults.push(message.text()));
page.on("dialog", (dialog) => (faults.push("a dialog"), dialog.dismiss()));
page.on("request", (request) => request.url().split("#")[0] === opened || faults.push(request.url()));

afterEach(() => assert.deepEqual(faults.splice(0), []));
after(() => browser.close());

/** @param {string} address */
export async function open(address) {
  opened = address;
  await page.goto(address);
}

/** @param {string} name */
export async function screenshot(name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}
