/** A worker that answers one request at a time. */

import { Engine } from "./engine";

export interface Question {
  module: WebAssembly.Module;
  request: string;
}

export interface Answer {
  reply: string;
  /** The size of the module's memory. */
  bytes: number;
}

let engine: Engine | undefined;

onmessage = ({ data }: MessageEvent<Question>) => {
  engine ??= new Engine(data.module);
  postMessage({ reply: engine.answer(data.request), bytes: engine.bytes } satisfies Answer);
};
