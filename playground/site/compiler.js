// The page's side of the compiler's threads.

import { XzReadableStream } from "xz-decompress";

import { failure } from "./module.js";

/** @import { Built, Request } from "./module.js" */
/** @import { Progress, Typed } from "./worker.js" */

/** In milliseconds: how long a build may hold up a newer one. */
const PATIENCE = 2000;

// Once these two are in memory, the page needs no server.
const script = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));
const loading = loadModule();

/** The site holds the compiler compressed, since most servers would send it as it is, or half as large again with gzip. */
async function loadModule() {
  if (location.protocol === "file:") throw new Error("the playground must come from a web server, and not a file");
  const { ok, status, body } = await fetch("klc.wasm.xz");
  if (!ok || !body) throw new Error(`the server answered ${status}`);
  return WebAssembly.compile(await new Response(new XzReadableStream(body)).arrayBuffer());
}

/** A worker, which does one thing at a time. Whoever waits for a thread that is stopped gets nothing. */
export class Thread {
  #worker = new Worker(script);
  #ready = loading.then((module) => this.#worker.postMessage(module));
  #stopped = Promise.withResolvers();

  /** @param {Request} request @returns {Promise<Built | undefined>} */
  build(request) {
    return this.#ask(request).catch((error) => failure(`cannot load the compiler: ${error.message}`));
  }

  /** Lets the program that was started run for a moment. @param {Typed} typed @returns {Promise<Progress | undefined>} */
  resume(typed) {
    return this.#ask(typed);
  }

  stop() {
    this.#worker.terminate();
    this.#stopped.resolve(undefined);
  }

  /** @param {Request | Typed} message */
  async #ask(message) {
    await this.#ready;
    const { promise, resolve, reject } = Promise.withResolvers();
    this.#worker.onmessage = ({ data }) => resolve(data);
    this.#worker.onerror = reject;
    this.#worker.postMessage(message);
    return Promise.race([promise, this.#stopped.promise]);
  }
}

/**
 * Keeps the explorer's data up with the typing. Edits that come during a build wait for it, and only the last is built.
 * @param {(built: Built, files: Request["files"]) => void} report
 */
export function follower(report) {
  let thread = new Thread();
  /** @type {Request["files"] | undefined} */
  let waiting;
  let isBusy = false;
  /** @type {number | undefined} */
  let impatience;

  async function work() {
    isBusy = true;
    try {
      while (waiting) {
        const files = waiting;
        waiting = undefined;
        const goal = { explore: { panes: wantedPanes().join(",") } };
        const built = await thread.build({ goal, files, optimise: true });
        clearTimeout(impatience);
        impatience = undefined;
        if (built) report(built, files);
        else thread = new Thread();
      }
    } finally {
      isBusy = false;
    }
  }

  /** @param {Request["files"]} files */
  return (files) => {
    waiting = files;
    if (isBusy) impatience ??= setTimeout(() => thread.stop(), PATIENCE);
    else work();
  };
}
