// The static site's engine, run by Node. SITE names the site's folder.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const entryPoints = [join(import.meta.dirname, "../src/engine.ts")];
const { outputFiles } = await build({ entryPoints, format: "esm", write: false });
/** @type {unknown} */
const loaded = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0]?.text ?? "")}`);
const { Engine } = /** @type {typeof import("../src/engine")} */ (loaded);

/**
 * A function that puts requests to a new engine, and gives its JSON. It loads compiled rules only if `onCompile` agrees.
 * @param {string} site
 * @param {() => boolean} onCompile
 */
export function open(site, onCompile = () => true) {
  class Watched extends Engine {
    /** @type {(address: number, length: number) => number} */
    install(address, length) {
      if (!onCompile()) return 0;
      const place = super.install(address, length);
      if (!place) throw new Error("compiled rules were refused");
      return place;
    }
  }
  const engine = new Watched(new WebAssembly.Module(readFileSync(join(site, "grundy.wasm"))));
  /** @type {(route: string, body: object) => string} */
  return (route, body) => engine.answer(JSON.stringify([route, body]));
}
