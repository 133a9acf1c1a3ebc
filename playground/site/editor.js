// The editor, with a tab for each file and the list of problems.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";

import { LANGUAGES, colours, languageOf } from "./languages.js";
import { cursorLine, markSelection, marks, startOf } from "./marks.js";
import { NAME_PATTERN, cleaned, stemOf } from "./program.js";

/** @import { Problem } from "./module.js" */
/** @import { File } from "./program.js" */
/** @typedef {{name: string, state: EditorState}} Tab The state has the file's text, cursor and history. */

const language = new Compartment();

/** A click on a line's number is a click on the line. @param {EditorView} view @param {{from: number}} line */
function putCursorOnLine(view, line) {
  view.focus();
  view.dispatch({ selection: { anchor: line.from } });
  return true;
}

const SETTINGS = [
  lineNumbers({ domEventHandlers: { mousedown: putCursorOnLine } }),
  highlightSpecialChars(),
  history(),
  indentUnit.of("    "),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  search({ top: true }),
  colours,
  marks,
  EditorView.contentAttributes.of({ "aria-label": "Program" }),
  // Ctrl+Enter runs the program, wherever the focus is.
  keymap.of([{ key: "Mod-Enter", run: () => true }]),
  keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...searchKeymap, ...historyKeymap, indentWithTab]),
];

export class Editor {
  #view = new EditorView();
  /** @type {Tab[]} */
  #tabs = [];
  #active = 0;
  /** @type {Problem[]} */
  #problems = [];
  /** The selection that was last scrolled to. */
  #followed = "";
  #tabBar = element("div", "tabs");
  #languageMenu = element("select", "", ...LANGUAGES.map(({ title }) => new Option(title)));
  #problemList = element("div", "problems");
  #edited;

  /** @param {{edited: () => void, languageChosen: (extension: string) => void}} listeners */
  constructor({ edited, languageChosen }) {
    this.#edited = edited;
    this.#languageMenu.ariaLabel = "Language";
    this.#languageMenu.addEventListener("change", () => {
      languageChosen(LANGUAGES[this.#languageMenu.selectedIndex].extensions[0]);
    });
    this.#problemList.role = "log";
    const add = button("+", "Add a file", () => this.#addFile());
    const controls = element("div", "controls", this.#tabBar, add, this.#languageMenu);
    this.parts = [controls, element("div", "fill editor", this.#view.dom), this.#problemList];
  }

  /** @returns {File[]} */
  files() {
    return this.#tabs.map(({ name, state }) => ({ name, text: cleaned(state.doc.toString()) }));
  }

  /** @param {File[]} files */
  open(files) {
    this.#tabs = files.map((file) => this.#newTab(file));
    this.#problems = [];
    this.#followed = "";
    this.#activate(0);
  }

  /** Gives the file that is shown another language. @param {string} extension */
  setExtension(extension) {
    this.#rename(`${stemOf(this.#tabs[this.#active].name)}.${extension}`);
  }

  /** @param {Problem[]} problems Those of the text as it is now. */
  showProblems(problems) {
    if (problems.length === 0 && this.#problems.length === 0) return;
    this.#problems = problems;
    this.#drawProblems();
  }

  /** The line of the explorer's text that the user is typing on, if they are. @param {Page} data */
  typedLine(data) {
    const start = this.#start(data);
    return start === undefined || !this.#view.hasFocus ? undefined : cursorLine(data, start, this.#view);
  }

  /** Shows the explorer's selection. */
  update() {
    const [first] = state.choice.spans;
    const selection = `${address.get("line")} ${address.get("select")}`;
    const follows = first && selection !== this.#followed && !this.#view.hasFocus;
    if (first) this.#followed = selection;
    const owner = follows ? this.#tabs.findIndex(({ name }) => name === locate(first.start).file) : -1;
    if (owner >= 0 && owner !== this.#active) this.#activate(owner);
    const start = this.#start(page);
    if (start === undefined) return;
    markSelection(this.#view, start);
    if (owner >= 0) this.#view.dispatch({ effects: EditorView.scrollIntoView(first.start - start, { yMargin: 40 }) });
  }

  /** @param {Page} data */
  #start(data) {
    return startOf(data, this.files()[this.#active]);
  }

  /** @param {File} file @returns {Tab} */
  #newTab({ name, text }) {
    const listener = EditorView.updateListener.of((update) => this.#changed(update));
    const extensions = [SETTINGS, language.of(languageOf(name).support), listener];
    return { name, state: EditorState.create({ doc: text, extensions }) };
  }

  /** @param {import("@codemirror/view").ViewUpdate} update */
  #changed({ docChanged, selectionSet }) {
    this.#tabs[this.#active].state = this.#view.state;
    if (docChanged) return this.#edited();
    const start = selectionSet ? this.#start(page) : undefined;
    if (start === undefined) return;
    // A double click selects a word, and so its token.
    const { from, to } = this.#view.state.selection.main;
    const token = tokenAt(start + from);
    if (token.start === start + from && token.end === start + to) selectPlace(token.start);
    else selectLine(cursorLine(page, start, this.#view));
  }

  /** @param {number} number */
  #activate(number) {
    this.#active = number;
    this.#view.setState(this.#tabs[number].state);
    this.#languageMenu.value = languageOf(this.#tabs[number].name).title;
    this.#tabBar.replaceChildren(...this.#tabs.map((tab, index) => this.#tabButton(tab, index)));
    if (this.#tabs.length > 1) this.#tabBar.append(button("×", "Remove this file", () => this.#removeFile()));
    this.#drawProblems();
  }

  /** @param {Tab} tab @param {number} index */
  #tabButton({ name }, index) {
    const isActive = index === this.#active;
    const made = button(name, isActive ? "Rename this file" : "Show this file", () => {
      if (isActive) return this.#rename(prompt("The file's name", name));
      this.#activate(index);
      this.update();
    });
    made.ariaCurrent = String(isActive);
    return made;
  }

  /** Whether a file can be given a name. If not, the user is told why. @param {string} name */
  #isFree(name) {
    const fault = !NAME_PATTERN.test(name)
      ? "A name has letters, digits, - and _, and ends in .kl, .c, .h, .quads, .s or .S."
      : this.#tabs.some((tab) => tab.name === name) && `There is a ${name} already.`;
    if (fault) alert(fault);
    return !fault;
  }

  /** @param {?string} name */
  #rename(name) {
    const tab = this.#tabs[this.#active];
    if (name && name !== tab.name && this.#isFree(name)) {
      tab.name = name;
      this.#view.dispatch({ effects: language.reconfigure(languageOf(name).support) });
      this.#edited();
    }
    this.#activate(this.#active);
  }

  #addFile() {
    const name = prompt("The new file's name, such as util.kl, util.c or util.h");
    if (!name || !this.#isFree(name)) return;
    this.#activate(this.#tabs.push(this.#newTab({ name, text: "" })) - 1);
    this.#view.focus();
    this.#edited();
  }

  #removeFile() {
    const { name, state } = this.#tabs[this.#active];
    if (state.doc.length > 0 && !confirm(`Remove ${name}?`)) return;
    this.#tabs.splice(this.#active, 1);
    this.#activate(0);
    this.#edited();
  }

  #drawProblems() {
    const { name, state } = this.#tabs[this.#active];
    const diagnostics = [];
    for (const { severity, message, remarks, place } of this.#problems) {
      if (place?.file !== name || place.to > state.doc.length) continue;
      diagnostics.push({ from: place.from, to: place.to, severity, message: [message, ...remarks].join("\n") });
    }
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
    this.#problemList.replaceChildren(...this.#problems.map((problem) => this.#problemRow(problem)));
  }

  /** @param {Problem} problem */
  #problemRow({ severity, message, remarks, place }) {
    const owner = this.#tabs.findIndex(({ name }) => name === place?.file);
    const row = element("div", "problem", span(severity, `${severity}: `), message);
    row.append(...remarks.map((remark) => element("div", "faint", remark)));
    if (!place || owner < 0) return row;
    const position = () => Math.min(place.from, this.#tabs[owner].state.doc.length);
    const link = button(`${place.file}:${this.#tabs[owner].state.doc.lineAt(position()).number}`, "Go there", () => {
      this.#activate(owner);
      this.#view.focus();
      this.#view.dispatch({ selection: { anchor: position() }, scrollIntoView: true });
    });
    link.className = "link";
    row.prepend(link, " ");
    return row;
  }
}
