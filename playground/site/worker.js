// The compiler's thread. Its first message is the module, and it answers each of the others once.

import { Instance } from "./module.js";

/** @typedef {{text: string, hasEnded: boolean}} Typed More of a program's input. */
/** @typedef {{status: import("./module.js").Status, wantsInput: boolean, output: {isError: boolean, text: string}[]}} Progress */

/** In milliseconds: how long a program runs before the page hears of its output. */
const TURN = 30;

/** @type {WebAssembly.Module} */
let module;
/** @type {Instance | undefined} */
let instance;
/** For each stream, since a character may be split between two writes. */
const decoders = { output: new TextDecoder(), errors: new TextDecoder() };

/** @param {Instance} running @param {Typed} typed @returns {Progress} */
function takeTurn(running, typed) {
  if (typed.text) running.input.push(new TextEncoder().encode(typed.text));
  running.hasInputEnded ||= typed.hasEnded;
  const end = performance.now() + TURN;
  let status = running.resume();
  while (status.state === "running" && performance.now() < end) status = running.resume();

  /** @type {Progress["output"]} */
  const output = [];
  for (const { isError, bytes } of running.written.splice(0)) {
    const [text, last] = [decoders[isError ? "errors" : "output"].decode(bytes, { stream: true }), output.at(-1)];
    if (last?.isError === isError) last.text += text;
    else output.push({ isError, text });
  }
  return { status, wantsInput: running.wantsInput, output };
}

/** @param {MessageEvent<WebAssembly.Module | import("./module.js").Request | Typed>} event */
onmessage = ({ data }) => {
  if (data instanceof WebAssembly.Module) {
    module = data;
    return;
  }
  if (!instance || instance.isSpoilt) instance = new Instance(module);
  const message = /** @type {import("./module.js").Request | Typed} */ (data);
  postMessage("goal" in message ? instance.build(message) : takeTurn(instance, message));
};
