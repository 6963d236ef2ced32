// Times rule files in the static site's engine, under Node, beside the program on one thread.
// Usage: node speed.js PROGRAM, after .ci/playground.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { open } from "./tests/site.js";

const GAMES = { queen: "800,799", take_digit: "10000000", dominoes: "33554431", peg_row: "30", merge_or_take: "9" };

/** @type {(job: () => unknown) => number} */
function seconds(job) {
  const began = performance.now();
  job();
  return (performance.now() - began) / 1000;
}

console.log("| Game | Input | WebAssembly | Program | Ratio |\n|---|---|--:|--:|--:|");
for (const [name, position] of Object.entries(GAMES)) {
  const file = join(import.meta.dirname, `../benchmarks/rules/${name}.py`);
  const [ask, setup] = [
    open(join(import.meta.dirname, "dist")),
    { rules: readFileSync(file, "utf8"), method: "search" },
  ];
  const site = seconds(() => {
    if (!ask("solve", { setup, position }).startsWith('{"result"')) throw new Error(`${name} has no answer`);
  });
  const flags = ["--method=search", "--explain", "--threads=1"];
  const native = seconds(() => execFileSync(process.argv[2] ?? "grundy", ["solve", file, position, ...flags]));
  const times = `${site.toFixed(2)} s | ${native.toFixed(2)} s | ${(site / native).toFixed(1)}`;
  console.log(`| \`${name}\` | ${position} | ${times} |`);
}
