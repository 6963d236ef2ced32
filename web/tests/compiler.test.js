// Holds the rules that the static site compiles against its interpreter.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { open } from "./site.js";

const site = process.env.SITE ?? "";
const skip = !site && "only the static site compiles to WebAssembly";

/** @type {(path: string) => string} */
const read = (path) => readFileSync(join(import.meta.dirname, "../..", path), "utf8");

/** Gives a function that asks both engines, requires one reply, and says whether anything was compiled. */
function twins() {
  let modules = 0;
  const [compiling, interpreting] = [open(site, () => ++modules > 0), open(site, () => false)];
  /** @type {(route: string, body: object) => boolean} */
  return (route, body) => {
    const before = modules;
    assert.equal(compiling(route, body), interpreting(route, body), JSON.stringify(body));
    return modules > before;
  };
}

/**
 * The items of a Python list of literals, as they are written.
 * @param {string} list
 */
function items(list) {
  const found = [""];
  let depth = 0;
  for (const [token] of list.slice(1, -1).matchAll(/"[^"]*"|'[^']*'|./g)) {
    depth += Number("([{".includes(token)) - Number(")]}".includes(token));
    if (token === "," && depth === 0) found.push("");
    else found[found.length - 1] += token;
  }
  return found.map((item) => item.trim());
}

/** @type {(file: string) => { inputs: string[], rules: string }[]} */
function corpus(file) {
  const [common, ...programs] = read(`crates/grundy-native/tests/suite/data/${file}.txt`).split("# inputs: ");
  return programs.map((program) => {
    const [inputs = "", ...lines] = program.split("\n");
    return { inputs: items(inputs), rules: common + lines.join("\n") };
  });
}

/** Ends play after one move, so that every option is a winning move and is reported. */
const ONE_MOVE = `
listed = moves
def moves(position, is_first):
    if is_first:
        for option in listed(position) or ():
            yield option, False
`;

void test("the compiler's corpus has the same options", { skip }, () => {
  const agree = twins();
  const compiled = corpus("compiled").filter(({ inputs, rules }) => {
    const setup = { rules: rules + ONE_MOVE, method: "search" };
    return inputs.map((input) => agree("solve", { setup, position: `(${input}, True)` })).includes(true);
  });
  assert.ok(compiled.length >= 15, `only ${compiled.length} programs were compiled`);
});

void test("sweeps, descents and retrograde analysis give the same answers", { skip }, () => {
  const agree = twins();
  const games = { queen: "70,60", unequal_split: "400", take_square: "17000", two_sets: "300", coin_ends: "200" };
  const others = { pot_luck: "14,14,5", dominoes: "65535", cut_sheet: "40,40", strike_multiples: "16" };
  for (const [name, position] of Object.entries({ ...games, ...others })) {
    assert.ok(agree("solve", { setup: { rules: read(`benchmarks/rules/${name}.py`), method: "search" }, position }));
  }
});
