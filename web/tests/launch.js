// Starts a server of our own on a free port, and a browser.
// GRUNDY names the program, or SITE the folder of the static site. BROWSER is chromium or firefox.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium, firefox } from "playwright-core";

/** @param {string[]} names */
function findProgram(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const path = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!path) throw new Error(`${names[0]} isn't on PATH`);
  return path;
}

async function serveProgram() {
  const program = process.env.GRUNDY ?? join(import.meta.dirname, "../../target/debug/grundy");
  const server = spawn(program, ["serve", "--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });
  process.on("exit", () => server.kill());
  for await (const line of createInterface(server.stdout)) {
    const address = /http:\S+/.exec(line)?.[0];
    if (address) return { address, close: () => server.kill() };
  }
  throw new Error("The server printed no address");
}

/**
 * A plain file host, with the site under a sub-path and no type for WebAssembly.
 * @param {string} folder
 */
async function serveFiles(folder) {
  const under = "/some/where/";
  const types = new Map(Object.entries({ ".html": "text/html", ".js": "text/javascript", ".css": "text/css" }));
  const server = createServer((request, response) => {
    const name = request.url === under ? "index.html" : readdirSync(folder).find((own) => request.url === under + own);
    if (!name) return void response.writeHead(404).end();
    response.writeHead(200, { "Content-Type": types.get(extname(name)) ?? "application/octet-stream" });
    response.end(readFileSync(join(folder, name)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { address: `http://127.0.0.1:${port}${under}`, close: () => server.close() };
}

export function serve() {
  return process.env.SITE ? serveFiles(process.env.SITE) : serveProgram();
}

export const isFirefox = process.env.BROWSER === "firefox";

/** The browser's program, and its arguments. */
export function browserCommand() {
  if (isFirefox) return { executablePath: findProgram("firefox", "firefox-esr"), args: [] };
  const executablePath = process.env.CHROMIUM ?? findProgram("chromium", "chromium-browser");
  return { executablePath, args: ["--disable-gpu", "--disable-quic", "--no-sandbox"] };
}

export async function launch() {
  const { address, close } = await serve();
  const command = browserCommand();
  const browser = await (isFirefox ? firefox.launch({ channel: "moz-firefox", ...command }) : chromium.launch(command));
  const stop = async () => {
    await browser.close();
    close();
  };
  return { address, browser, stop };
}
