// Calls the compiler. compiler/src/lib.rs is the other side of this interface.

/** @typedef {{goal: {explore: {panes: string}} | "link" | "start", files: import("./program.js").File[], optimise: boolean}} Request */
/**
 * @typedef {object} Problem
 * @property {"error" | "warning"} severity
 * @property {string} message
 * @property {string[]} remarks
 * @property {string} text All of it, as the command line prints it.
 * @property {?{file: string, from: number, to: number}} place
 */
/** @typedef {{product: ?Uint8Array<ArrayBuffer>, problems: Problem[], succeeded: boolean}} Built */
/** @typedef {{state: "running" | "waiting"} | {state: "exited", code: number} | {state: "failed", reason: string}} Status */
/** @typedef {{isError: boolean, bytes: Uint8Array}} Written */
/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} reserve
 * @property {(start: number, length: number) => number} serve
 * @property {() => void} resume
 */

/** As in compiler/src/browser.rs. */
const CHANNELS = { product: 0, output: 1, errors: 2, problems: 3, status: 4, panic: 5 };

/** A fault that has no place in the program. @param {string} message @returns {Built} */
export function failure(message) {
  const problem = { message, remarks: [], text: `error: ${message}\n`, place: null };
  return { product: null, problems: [{ severity: "error", ...problem }], succeeded: false };
}

/** One instance of the module. */
export class Instance {
  /** After a trap its memory may be in any state, so it cannot be used again. */
  isSpoilt = false;
  /** What the running program has yet to read. @type {Uint8Array[]} */
  input = [];
  hasInputEnded = false;
  /** Whether the program's last read found nothing. */
  wantsInput = false;
  /** What it has written, until somebody takes that. @type {Written[]} */
  written = [];
  /** The last bytes on each of the other channels. @type {Map<number, Uint8Array<ArrayBuffer>>} */
  #received = new Map();
  #exports;

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    const browser = {
      receive_bytes: this.#receive.bind(this),
      fill_with_input: this.#read.bind(this),
      /** @param {number} start @param {number} length */
      fill_at_random: (start, length) => crypto.getRandomValues(this.#bytes(start, length)),
      milliseconds_since_1970: () => performance.timeOrigin + performance.now(),
    };
    this.#exports = /** @type {Exports} */ (new WebAssembly.Instance(module, { browser }).exports);
  }

  /** @param {Request} request @returns {Built} */
  build(request) {
    const json = new TextEncoder().encode(JSON.stringify(request));
    this.#received.clear();
    try {
      const start = this.#exports.reserve(json.length);
      this.#bytes(start, json.length).set(json);
      const succeeded = this.#exports.serve(start, json.length) !== 0;
      const product = this.#received.get(CHANNELS.product) ?? null;
      return { product, problems: JSON.parse(this.#text(CHANNELS.problems)), succeeded };
    } catch (trap) {
      return failure(this.#explain(trap));
    }
  }

  /** Runs the program for a few milliseconds. @returns {Status} */
  resume() {
    try {
      this.#exports.resume();
      return JSON.parse(this.#text(CHANNELS.status));
    } catch (trap) {
      return { state: "failed", reason: this.#explain(trap) };
    }
  }

  /** @param {unknown} trap */
  #explain(trap) {
    this.isSpoilt = true;
    const panic = this.#text(CHANNELS.panic);
    if (panic && !panic.includes("capacity overflow")) return `internal compiler error: this is a bug in klc: ${panic}`;
    // The module's own stack lies at the bottom of its memory, so to overflow that one is to go out of bounds.
    return /call stack|recursion|out of bounds/.test(String(trap))
      ? "the program is nested too deeply for this browser's stack"
      : "the program needs more than the playground's 1 GiB of memory";
  }

  /** @param {number} start @param {number} length */
  #bytes(start, length) {
    return new Uint8Array(this.#exports.memory.buffer, start, length);
  }

  /** @param {number} channel */
  #text(channel) {
    return new TextDecoder().decode(this.#received.get(channel));
  }

  /** @param {number} channel @param {number} start @param {number} length */
  #receive(channel, start, length) {
    const bytes = this.#bytes(start, length).slice();
    const isError = channel === CHANNELS.errors;
    if (isError || channel === CHANNELS.output) this.written.push({ isError, bytes });
    else this.#received.set(channel, bytes);
  }

  /** @param {number} start @param {number} room */
  #read(start, room) {
    const next = this.input.shift();
    this.wantsInput = !next && !this.hasInputEnded;
    if (!next) return this.wantsInput ? -1 : 0;
    if (next.length > room) this.input.unshift(next.subarray(room));
    this.#bytes(start, room).set(next.subarray(0, room));
    return Math.min(room, next.length);
  }
}
