/** The user's work, as the browser keeps it and as a link carries it. */

import type { Setup } from "./api";

export interface Work extends Setup {
  to: string;
  columns: string;
  position: string;
}

/** Both names hold the format's version. */
const STORED = "grundy-workbench-v1";
const LINK = "#v1=";

/** The most that a link may unpack to, in characters. */
const MAX_LINK = 1 << 20;

export const BLANK: Work = { rules: "", settings: [], misere: false, to: "", columns: "", position: "" };

export const FIRST: Work = {
  ...BLANK,
  rules: `"""Knock down WIDTH or WIDTH + 1 neighbouring pins of a row."""
from grundy import Sum

WIDTH = 1


def moves(n):
    for fallen in (WIDTH, WIDTH + 1):
        for left in range(n - fallen + 1):
            yield Sum(left, n - fallen - left)
`,
  position: "22",
};

function parse(json: string): Work {
  const work = { ...BLANK, ...(JSON.parse(json) as object) };
  const isText = (item: unknown) => typeof item === "string";
  const isSetting = (item: unknown) => Array.isArray(item) && item.length === 2 && item.every(isText);
  const texts = [work.rules, work.to, work.columns, work.position];
  if (!texts.every(isText) || !work.settings.every(isSetting)) throw new Error("This is no saved work");
  return { ...work, misere: Boolean(work.misere) };
}

/** This tab's own work, or else the latest of any tab. */
export function restore(): Work | undefined {
  try {
    const json = sessionStorage.getItem(STORED) ?? localStorage.getItem(STORED);
    return json ? parse(json) : undefined;
  } catch {
    return undefined;
  }
}

/** Returns whether the browser kept it. */
export function save(work: Work): boolean {
  try {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(STORED, JSON.stringify(work));
    return true;
  } catch {
    return false;
  }
}

/** The work is compressed into the fragment, which browsers send to no server. */
export async function toLink(work: Work): Promise<string> {
  const packed = new Blob([JSON.stringify(work)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `${location.origin}/${LINK}${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Throws if the fragment is damaged, too large, or of another version. */
export async function fromLink(fragment: string): Promise<Work> {
  if (!fragment.startsWith(LINK)) throw new Error("This link has another format");
  const binary = atob(fragment.slice(LINK.length).replaceAll("-", "+").replaceAll("_", "/"));
  const packed = new Blob([Uint8Array.from(binary, (character) => character.charCodeAt(0))]).stream();
  const reader = packed
    .pipeThrough(new DecompressionStream("deflate"))
    .pipeThrough(new TextDecoderStream())
    .getReader();
  let json = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    json += chunk.value;
    if (json.length > MAX_LINK) throw new Error("This link is too large");
  }
  return parse(json);
}
