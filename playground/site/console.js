// Runs the program, each time in a thread of its own, and is its terminal.

import { Thread } from "./compiler.js";
import { cleaned } from "./program.js";

/** @import { Built, Request } from "./module.js" */
/** @import { Progress, Typed } from "./worker.js" */

/** The most that is kept of a program's output: its last characters, in this many pieces at most. */
const KEPT = { characters: 50_000, pieces: 500 };
/** In milliseconds: how often a sleeping program is asked whether it has woken. */
const NAP = 5;
/** Colours and movements of the cursor, which this terminal leaves out. */
// eslint-disable-next-line no-control-regex
const ESCAPES = /\x1b\[[0-9;?]*[A-Za-z]/g;

/** A new text under the pointer would lose a click. @param {HTMLElement} target @param {string} text */
function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

export class Console {
  /** All the input, given in advance. If it is empty, the user types while the program runs. */
  input = element("textarea", "");
  runButton = button("", "", () => (this.#thread ? this.stop() : this.run()));
  #status = element("output", "");
  #inputToggle = button("Input", "Give the program's input in advance", () =>
    this.#showInput(Boolean(this.input.hidden)),
  );
  #output = element("pre", "");
  #line = element("input", "");
  #prompt = element("form", "controls", this.#line);
  /** @type {Thread | undefined} */
  #thread;
  /** The input that the program has yet to be sent. @type {Typed} */
  #typed = { text: "", hasEnded: false };
  /** Ends the wait for the user to type. @type {(nothing?: undefined) => void} */
  #wake = () => {};
  #request;

  /** @param {(goal: Request["goal"]) => Request} request */
  constructor(request) {
    this.#request = request;
    this.runButton.id = "start";
    Object.assign(this.input, { ariaLabel: "Input", spellcheck: false, rows: 3 });
    this.input.placeholder = "All the program's input. Leave this empty to type it while the program runs.";
    Object.assign(this.#line, { ariaLabel: "A line of input", placeholder: "Type a line, and press Enter" });
    Object.assign(this.#line, { autocapitalize: "off", autocomplete: "off", spellcheck: false });
    Object.assign(this.#output, { ariaLabel: "Output", tabIndex: 0 });
    const end = button("End input", "Tell the program that there is no more", () => this.#type("", { hasEnded: true }));
    this.#prompt.append(Object.assign(end, { type: "button" }));
    this.#prompt.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#type("\n", { hasEnded: false });
    });
    const clear = button("Clear", "Stop the program, and clear its output", () => this.clear());
    const bar = element("div", "controls", element("h3", "", "Console"), this.#status, this.#inputToggle, clear);
    this.element = element("div", "console", bar, this.input, this.#output, this.#prompt);
  }

  /** Makes ready for another program. @param {string} input */
  open(input) {
    this.input.value = input;
    this.#showInput(input !== "");
    this.clear();
  }

  clear() {
    this.stop();
    this.#output.replaceChildren();
    this.#output.hidden = true;
    this.#setThread(undefined, "");
  }

  async run() {
    this.clear();
    setOpen("source", true);
    const thread = new Thread();
    this.#output.hidden = false;
    this.#setThread(thread, "compiling");
    const built = await thread.build(this.#request("start"));
    if (built?.succeeded) await this.#follow(thread);
    else if (built) this.report(built);
    thread.stop();
    if (this.#thread === thread) this.#setThread(undefined, "not run");
  }

  stop() {
    if (!this.#thread) return;
    this.#thread.stop();
    this.#wake();
    this.#setThread(undefined, "stopped");
  }

  /** Prints the errors of a build that failed. @param {Built} built */
  report({ problems }) {
    for (const { severity, text } of problems) if (severity === "error") this.print("error", text);
  }

  /** @param {string} className @param {string} text */
  print(className, text) {
    this.#printAll([{ className, text }]);
  }

  /** @param {{className: string, text: string}[]} pieces */
  #printAll(pieces) {
    if (pieces.length === 0) return;
    const output = this.#output;
    const isAtEnd = output.scrollHeight - output.scrollTop - output.clientHeight < 20;
    output.hidden = false;
    for (const { className, text } of pieces.slice(-KEPT.pieces - 1)) {
      output.append(span(className, text.replace(ESCAPES, "")));
    }
    this.#dropOldOutput();
    if (isAtEnd) output.scrollTop = output.scrollHeight;
  }

  #dropOldOutput() {
    const output = this.#output;
    let excess = output.textContent.length - KEPT.characters;
    if (excess <= 0 && output.childElementCount <= KEPT.pieces) return;
    for (let first; (first = output.firstChild) && (excess > 0 || output.childElementCount > KEPT.pieces);) {
      const text = first.textContent ?? "";
      if (excess > 0 && excess < text.length) first.textContent = text.slice(excess);
      else first.remove();
      excess -= text.length;
    }
    output.prepend(span("faint", "[earlier output is not kept]\n"));
  }

  /** Gives the program turns until it ends. @param {Thread} thread */
  async #follow(thread) {
    this.#typed = { text: cleaned(this.input.value), hasEnded: this.input.value !== "" };
    while (this.#thread === thread) {
      this.#setThread(thread, "running");
      const typed = { ...this.#typed };
      this.#typed.text = "";
      const progress = await thread.resume(typed);
      if (!progress || this.#thread !== thread) return;
      this.#printAll(progress.output.map(({ isError, text }) => ({ className: isError ? "error" : "", text })));
      const hasMore = this.#typed.text !== "" || this.#typed.hasEnded;
      await this.#afterTurn(thread, { ...progress, wantsInput: progress.wantsInput && !hasMore });
    }
  }

  /** @param {Thread} thread @param {Progress} progress */
  async #afterTurn(thread, { status, wantsInput }) {
    if (status.state === "exited") {
      this.#setThread(undefined, `exited with status ${status.code}`);
    } else if (status.state === "failed") {
      this.print("error", `klc: ${status.reason}\n`);
      this.#setThread(undefined, "failed");
    } else if (wantsInput) {
      this.#setThread(thread, "waiting for input");
      this.#prompt.hidden = false;
      this.#output.scrollTop = this.#output.scrollHeight;
      this.#line.focus();
      await new Promise((resolve) => (this.#wake = resolve));
    } else if (status.state === "waiting") {
      await new Promise((resolve) => setTimeout(resolve, NAP));
    }
  }

  /** Sends what the user has typed. @param {string} ending @param {{hasEnded: boolean}} input */
  #type(ending, { hasEnded }) {
    if (this.#typed.hasEnded) return;
    const text = cleaned(this.#line.value) + ending;
    this.#line.value = "";
    this.print("typed", text);
    this.#typed = { text: this.#typed.text + text, hasEnded };
    this.#prompt.hidden = hasEnded;
    this.#wake();
  }

  /** @param {Thread | undefined} thread @param {string} status */
  #setThread(thread, status) {
    this.#thread = thread;
    setText(this.#status, status);
    setText(this.runButton, thread ? "■ Stop" : "▶ Run");
    this.runButton.classList.toggle("running", Boolean(thread));
    this.runButton.title = thread ? "Stop the program" : "Run the program in the quad interpreter (Ctrl+Enter)";
    if (!thread) this.#prompt.hidden = true;
  }

  /** @param {boolean} isShown */
  #showInput(isShown) {
    this.input.hidden = !isShown;
    this.#inputToggle.ariaPressed = String(isShown);
  }
}
