// Drives the workbench in a headless browser. launch.js says how to choose which, and against which engine.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch } from "./launch.js";

/** @typedef {import("playwright-core").Page} Page */

const { address, browser, stop } = await launch();
after(stop);

const TAKE = "MOST = 3\ndef moves(n):\n    return range(max(0, n - MOST), n)\n";

/**
 * Runs a test on a page with storage of its own, and fails if the page throws or asks for anything from elsewhere.
 * @param {string} name
 * @param {(page: Page) => Promise<void>} steps
 */
function scenario(name, steps) {
  void test(name, async () => {
    const context = await browser.newContext();
    // Not every browser lets a test read the real clipboard.
    await context.addInitScript(() => {
      if (!isSecureContext) return;
      navigator.clipboard.writeText = (text) => Promise.resolve(void (document.body.dataset.clipboard = text));
    });
    context.setDefaultTimeout(Number(process.env.PATIENCE ?? 90_000));
    /** @type {unknown[]} */
    const faults = [];
    context.on("weberror", (fault) => faults.push(fault.error()));
    context.on(
      "request",
      (request) => [address, "data:"].some((own) => request.url().startsWith(own)) || faults.push(request.url()),
    );
    try {
      const page = await context.newPage();
      await page.goto(address);
      await steps(page);
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  });
}

/** @type {(page: Page, rules: string) => Promise<void>} */
async function write(page, rules) {
  await page.getByRole("textbox", { name: "Rules" }).press("ControlOrMeta+a");
  await page.keyboard.press("Delete");
  await page.keyboard.insertText(rules);
}

/** @type {(page: Page, selector: string, text: string | RegExp) => Promise<void>} */
async function see(page, selector, text) {
  await page.locator(selector, { hasText: text }).first().waitFor();
}

/** @type {(page: Page, name: string) => Promise<void>} */
async function press(page, name) {
  await page.getByRole("button", { name, exact: true }).last().click();
}

/** @type {(page: Page) => Promise<string>} */
function pixels(page) {
  return page.locator("#table:not(.stale) canvas").evaluate((/** @type {HTMLCanvasElement} */ it) => it.toDataURL());
}

/** @type {(page: Page, name: string) => Promise<string>} */
async function copied(page, name) {
  await press(page, name);
  await see(page, "button", "Copied");
  return page.evaluate(() => document.body.dataset.clipboard ?? "");
}

scenario("the table and the formula follow the rules and their parameters", async (page) => {
  await see(page, "#formula:not(.stale)", /period 12/i);
  const before = await pixels(page);
  await write(page, TAKE);
  await see(page, "#legend", "Grundy value 1 to 3");
  assert.notEqual(await pixels(page), before);
  await see(page, "#formula:not(.stale) .code", /\b4\b/);
  await page.getByLabel("MOST").fill("6");
  await see(page, "#legend", "Grundy value 1 to 6");
  await see(page, "#formula:not(.stale) .code", /\b7\b/);
  await see(page, "#formula .badge", /proved|conjectured/);
  assert.match(await copied(page, "Copy as Python"), /def f\(n/);
  assert.match(await copied(page, "Copy as Rust"), /fn f\(n/);
});

scenario("an error is underlined in place until it is mended", async (page) => {
  await write(page, "def moves(n):\n    yield len('🂡🂢') + stones\n");
  await see(page, "#fault", "Line 2");
  assert.equal(await page.locator(".cm-lintRange-error").textContent(), "stones");
  await write(page, TAKE);
  await see(page, "#legend", "1 to 3");
  assert.equal(await page.locator(".cm-lintRange-error, [role=alert]").count(), 0);
});

scenario("a runaway shows progress and can be cancelled", async (page) => {
  await write(page, "def moves(n):\n    while n > 5:\n        pass\n    return range(n)\n");
  await page.locator("#table progress").waitFor();
  await page.locator("#table").getByRole("button", { name: "Cancel" }).click();
  for (const panel of ["#table", "#formula", "#position"]) await see(page, `${panel} .status`, "Cancelled");
  assert.equal(await page.getByRole("button", { name: "Cancel" }).count(), 0);
  await page.getByLabel("Up to").fill("5");
  await see(page, "#table:not(.stale) #legend", "1 to 5");
});

scenario("a click shows the winning moves, and the game is played to its end", async (page) => {
  await write(page, TAKE);
  await page.getByLabel("Up to").fill("11");
  await page.getByLabel("Columns").fill("4");
  await see(page, "#table:not(.stale) #legend", "1 to 3");
  const box = await page.locator("#table canvas").boundingBox();
  assert.ok(box);
  await page.mouse.click(box.x + box.width - 12, box.y + box.height - 12);
  await see(page, "#position .chips", "Winning moves→ 8");
  assert.equal(await page.getByLabel("Position", { exact: true }).inputValue(), "11");

  await press(page, "Play first");
  await press(page, "→ 10");
  await see(page, "#play .now", /^8$/);
  await press(page, "Undo");
  await press(page, "Hint");
  await see(page, "#play .hint", "you win in 5 moves");
  await press(page, "11 → 8");
  for (const [now, heap] of /** @type {const} */ ([
    [/^[567]$/, "4"],
    [/^[123]$/, "0"],
  ])) {
    await see(page, "#play .now", now);
    await page.getByLabel("The position that your move leaves").fill(heap);
    await page.keyboard.press("Enter");
  }
  await see(page, "#play [role=status]", "You win");
});

scenario("work survives a reload, and a link carries it", async (page) => {
  await write(page, `# 取石子\n${TAKE}`);
  await page.getByLabel("MOST").fill("5");
  await page.reload();
  await see(page, "#legend", "1 to 5");
  const link = await copied(page, "Copy link");

  const other = await browser.newPage();
  await other.goto(link.slice(0, -20));
  await see(other, "#notice", "damaged");
  await other.goto(link);
  await see(other, "#editor", "# 取石子");
  await see(other, "#legend", "1 to 5");
  await other.close();
});

/** @type {(page: Page) => Promise<string[]>} */
function listed(page) {
  return page.getByLabel("Your games").locator("option").allTextContents();
}

/** @type {(page: Page) => Promise<string>} */
function stored(page) {
  return page.evaluate(() => JSON.stringify(Object.entries(localStorage).sort()));
}

/** @type {(page: Page, link?: string) => Promise<Page>} */
async function anotherTab(page, link = address) {
  const tab = await page.context().newPage();
  await tab.goto(link);
  await tab.locator("#table:not(.stale) #legend span").first().waitFor();
  return tab;
}

/**
 * A tab holds its game sooner than a person could type, but not always sooner than a test.
 * @type {(page: Page) => Promise<void>}
 */
async function locksSettle(page) {
  while (!(await page.evaluate(async () => (await navigator.locks.query()).held?.length)))
    await page.waitForTimeout(50);
}

/** @type {(page: Page, name: string, text: string | RegExp) => Promise<void>} */
async function holds(page, name, text) {
  await page.getByLabel("Your games").selectOption({ label: name });
  await see(page, "#editor", text);
}

/** What the first release stored, and a link that it made to the same game: K is set to 6 beside the text's 3. */
const FORMAT_1 = {
  work: String.raw`{"rules":"K = 3\n\n\ndef moves(n):\n    return range(max(0, n - K), n)\n","settings":[["K","6"]],"misere":false,"to":"99","columns":"","position":"40 + 41"}`,
  link:
    "#v1=eJwVTVsKwjAQvMqyXw1GqFiEBjxBjtD0I-i2BJKN5CGCeHe3Mx_DzMDMF0uPVNGghTtcHR980gYpv6kOrIxjEBRqvTAUzzsNyX-GUQPDGaw" +
    "SVY5RY6XWAu-ytSxoJbjhumpMoVIhNJuPlTS2LF_zLPUjx574uBbzyjW0kFncNMIJpgv-_rt_Lpk",
};

/** @type {[string, (page: Page) => Promise<unknown>, string][]} */
const OPENINGS = [
  ["a link", (page) => page.goto(address + FORMAT_1.link), "K = 6"],
  ["an example", (page) => page.getByLabel("Open an example").press("ArrowDown"), '"""'],
  ["a new game", (page) => press(page, "New"), "for take in"],
];

for (const [what, open, text] of OPENINGS) {
  scenario(`${what} opens beside the user's own, through a reload and a closed tab`, async (page) => {
    await write(page, TAKE);
    await page.getByLabel("Name").fill("Mine");
    const before = await stored(page);
    await open(page);
    await see(page, "#editor", text);
    await page.reload();
    await see(page, "#editor", text);
    assert.equal(await stored(page), before);

    await write(page, `# changed\n${TAKE}`);
    await page.getByLabel("Name").fill("Other");
    await page.close();
    const later = await anotherTab(page);
    await see(later, "#editor", "# changed");
    assert.deepEqual(await listed(later), ["Mine", "Other"]);
    await holds(later, "Mine", /^\d*MOST = 3/);
  });
}

scenario("two tabs never write over each other", async (page) => {
  await write(page, `# one\n${TAKE}`);
  const before = await stored(page);
  const second = await anotherTab(page);
  assert.equal(await stored(second), before);
  await write(second, `# two\n${TAKE}`);
  await see(second, "#notice", "copy");
  await Promise.all([page.reload(), second.reload()]);
  await Promise.all([see(page, "#editor", "# one"), see(second, "#editor", "# two")]);
  await see(page, "#table:not(.stale) #legend", "1 to 3");
  await write(page, `# three\n${TAKE}`);
  await Promise.all([page.close(), second.close()]);

  const later = await anotherTab(page);
  assert.deepEqual(await listed(later), ["Pins", "Pins (2)"]);
  await holds(later, "Pins", "# three");
  await holds(later, "Pins (2)", "# two");
  later.once("dialog", (question) => void question.accept());
  await press(later, "Delete");
  await see(later, "#editor", "# three");
  assert.deepEqual(await listed(later), ["Pins"]);
});

scenario("work of format 1 opens whole, and moves on at its first change", async (page) => {
  // Until this tab has started, it could open the work and hold it.
  await page.locator("#legend span").first().waitFor();
  await page.evaluate((work) => localStorage.setItem("grundy-workbench-v1", work), FORMAT_1.work);
  const before = await stored(page);
  const tab = await anotherTab(page);
  await see(tab, "#editor", "K = 6");
  await see(tab, "#legend", "1 to 6");
  assert.equal(await tab.getByLabel("Position", { exact: true }).inputValue(), "40 + 41");
  assert.equal(await tab.getByLabel("Up to").inputValue(), "99");
  assert.equal(await stored(tab), before);
  await locksSettle(tab);
  await tab.getByLabel("Name").fill("Bash");
  await tab.close();

  // A tab that was open in format 1 had a copy of its own.
  await page.evaluate((work) => sessionStorage.setItem("grundy-workbench-v1", work), FORMAT_1.work.replace("6", "4"));
  await page.reload();
  await see(page, "#editor", "K = 4");
  assert.deepEqual(await listed(page), ["Bash", "Untitled"]);
  await holds(page, "Bash", "K = 6");
});

scenario("a parameter's field edits the rules, so that what is shown is what is solved", async (page) => {
  const rules = "A, B = 1, 3\nT = [A, B]\nT += [4]\ndef moves(n):\n    return [n - t for t in T if t <= n]\n";
  await write(page, rules);
  await see(page, "#formula:not(.stale)", /period 7/i);
  await page.getByLabel("B", { exact: true }).fill("2**1");
  await see(page, "#editor", "A, B = 1, 2");
  await see(page, "#formula:not(.stale)", /period 3/i);
  await page.getByLabel("T", { exact: true }).fill("1,4");
  await see(page, "#editor", /T \+= \[4\]T = \(1, 4\)def/);
  await see(page, "#formula:not(.stale)", /period 5/i);
  for (let undone = 0; undone < 2; undone++)
    await page.getByRole("textbox", { name: "Rules" }).press("ControlOrMeta+z");
  await see(page, "#formula:not(.stale)", /period 7/i);
  assert.equal(await page.getByLabel("B", { exact: true }).inputValue(), "3");
});

scenario("a catalogue game keeps its theorem and its notation when a constant changes", async (page) => {
  await page.getByLabel("Open an example").selectOption("graph-tokens");
  await page.getByLabel("EDGES").fill("a-b,b-c");
  await see(page, "#editor", "EDGES = (('a', 'b'), ('b', 'c'))");
  await page.getByLabel("Position", { exact: true }).fill("b");
  await see(page, "#position:not(.stale)", /Grundy value 1.*proved/i);
});

scenario("a question out of reach is answered from an unproved formula only at a press", async (page) => {
  await write(page, "from math import gcd\ndef moves(n):\n    return range(gcd(n, 0))\n");
  await page.getByLabel("Position", { exact: true }).fill("10**18");
  await press(page, "Answer from an unproved formula");
  await see(page, "#position:not(.stale)", /first player wins.*conjectured/i);
});

scenario("text from the rules stays text", async (page) => {
  const markup = "<img src=x id=injected>";
  await write(
    page,
    `NAME = "${markup}"\ndef moves(n):\n    assert n != 3, NAME\n    return [NAME] if n == 22 else []\n`,
  );
  await see(page, "#fault", markup);
  await see(page, "#position .chips", markup);
  await page.getByText("Move graph").click();
  await page.locator("#graph img").evaluate((/** @type {HTMLImageElement} */ image) => image.decode());
  assert.equal(await page.locator("#injected").count(), 0);
});

/** @type {(page: Page, name: string) => Promise<void>} */
async function playExample(page, name) {
  await page.getByLabel("Open an example").selectOption(name);
  await page.locator("#position:not(.stale) > .content:not([inert]) .figures").waitFor();
  await press(page, "Play first");
}

/** @type {(page: Page, name: string) => import("playwright-core").Locator} */
function piece(page, name) {
  return page.locator(`#play:not(.busy) .live[data-piece="${name}"]`);
}

scenario("a position says why, and a winning move begins a match", async (page) => {
  await page.getByLabel("Open an example").selectOption("nim");
  await see(page, "#position .why", /Read as: heap = 3.*3 \^ 4 \^ 5 = 2/s);
  await press(page, "3 → 1");
  await see(page, "#play li", "You: 3 → 1");
  await page.getByLabel("Position", { exact: true }).fill("(3");
  await page.locator("#position > .status [role=alert]").waitFor();
  assert.equal(await page.locator("#position > .content").textContent(), "");
});

scenario("a match is played on the drawing, one move a double click, and outlasts a reload", async (page) => {
  await playExample(page, "nim");
  await piece(page, "stone 0 1").first().dblclick();
  await see(page, "#play li", "Engine");
  await page.getByLabel("Position", { exact: true }).fill("7");
  await see(page, "#position:not(.stale)", "Grundy value 7");
  await page.reload();
  await see(page, "#play [role=status]", "Your move");
  assert.equal(await page.locator("#play li").count(), 2);
  assert.equal(await page.locator("#play li").first().textContent(), "You: 3 → 1");
  await write(page, TAKE);
  await page.locator("#play").waitFor({ state: "hidden" });
});

scenario("a claim is proved or refuted, and the Misère box follows the rules", async (page) => {
  await write(page, `MISERE = True\n${TAKE}`);
  await see(page, "#parameters", "MISERE");
  assert.ok(await page.getByLabel("Misère").isChecked());
  await page.getByLabel("Claim").fill("n % 4 != 0");
  await press(page, "Prove");
  await see(page, "#proof", /Refuted.*At 0/);
  await page.getByLabel("Misère").uncheck();
  await see(page, "#editor", "MISERE = False");
  await press(page, "Prove");
  await see(page, "#proof", /Proved.*Why play ends/s);
});

scenario("a half-typed parameter keeps the focus, and a tall table follows the arrow keys", async (page) => {
  await write(page, "T = (1, 2)\ndef moves(n):\n    return [n - t for t in T if t <= n]\n");
  await page.getByLabel("T", { exact: true }).fill("(1, ");
  await page.locator("#rules [role=alert]").waitFor();
  await page.keyboard.type("4)");
  await see(page, "#formula:not(.stale)", /period 5/i);
  await page.getByLabel("Up to").fill("9999");
  await page.getByLabel("Columns").fill("5");
  await page.waitForFunction(() => (document.querySelector(".grid")?.clientHeight ?? 0) > 30_000);
  for (let row = 0; row < 60; row++) await page.locator("#table canvas").press("ArrowDown");
  await page.waitForFunction(() => (document.querySelector("#picture")?.scrollTop ?? 0) > 300);
  assert.ok(await page.locator("#table canvas").evaluate((canvas) => canvas.clientHeight <= innerHeight));
});

scenario("the page speaks Chinese", async (page) => {
  await press(page, "中文");
  await see(page, "#position .lead", "先手必胜");
  await see(page, "#rules h2", "规则");
  await press(page, "English");
  await see(page, "#rules h2", "Rules");
});
