// Starts a server of our own on a free port, and a browser.

import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = ["chromium", "chromium-browser"].flatMap((name) => folders.map((folder) => join(folder, name)));
  const path = process.env.CHROMIUM ?? paths.find(existsSync);
  if (!path) throw new Error("Chromium isn't on PATH; install it, or set CHROMIUM");
  return path;
}

export async function launch() {
  const program = process.env.GRUNDY ?? join(import.meta.dirname, "../../target/debug/grundy");
  const server = spawn(program, ["serve", "--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });
  process.on("exit", () => server.kill());
  for await (const line of createInterface(server.stdout)) {
    const address = /http:\S+/.exec(line)?.[0];
    if (!address) continue;
    const browser = await chromium.launch({
      executablePath: findChromium(),
      args: ["--disable-gpu", "--disable-quic"],
    });
    const stop = async () => {
      server.kill();
      await browser.close();
    };
    return { address, browser, stop };
  }
  throw new Error("The server printed no address");
}
