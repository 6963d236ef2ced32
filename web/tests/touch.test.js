// Plays by touch on a narrow screen. Puppeteer drives it, since Playwright sends no touches to a stock Firefox.

import assert from "node:assert/strict";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { browserCommand, isFirefox, serve } from "./launch.js";

void test("boards and trees are played by touch", async (context) => {
  const { address, close } = await serve();
  context.after(() => void close());
  const browser = await puppeteer.launch({ browser: isFirefox ? "firefox" : "chrome", ...browserCommand() });
  context.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(Number(process.env.PATIENCE ?? 90_000));
  await page.setViewport({ width: 380, height: 740, hasTouch: !isFirefox });
  await page.goto(address);

  /** @type {(selector: string) => Promise<number>} Gives the width of what was tapped. */
  const tap = async (selector) => {
    // A scroll by nothing waits until the element is in view and at rest.
    await page.locator(selector).scroll();
    const target = await page.locator(selector).waitHandle();
    const width = (await target.boundingBox())?.width ?? 0;
    await target.tap();
    return width;
  };
  const piece = (/** @type {string} */ name) => `#play:not(.busy) .live[data-piece="${name}"]`;
  const playExample = async (/** @type {string} */ name) => {
    await page.waitForSelector(`#examples option[value=${name}]`);
    await page.select("#examples", name);
    await page.waitForSelector("#position:not(.stale) > .content:not([inert]) .figures");
    await tap("#position button::-p-text(Play first)");
  };

  await playExample("cram");
  await tap(piece("cell 0 0"));
  // Firefox can't be told that its pointer is a finger, so it keeps the smaller cells.
  assert.ok((await tap(piece("cell 1 0"))) >= (isFirefox ? 30 : 36));
  await page.waitForSelector(`#play li::-p-text("'#....|#....|.....|.....'")`);
  await playExample("clashmas");
  await tap(piece("vertex 1"));
  await page.waitForSelector('#play li::-p-text("You: remove 1")');
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});
