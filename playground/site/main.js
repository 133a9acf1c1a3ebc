// The playground: the explorer's page, with an editor for its source and the compiler behind it.
// The explorer's scripts are loaded first, and their names, such as `start`, `show` and `address`, are global.

import { Thread, follower } from "./compiler.js";
import { Console } from "./console.js";
import { drafts, edited, opened, tabProgram } from "./drafts.js";
import { Editor } from "./editor.js";
import { cleaned, decode, encode, extensionOf, stemOf } from "./program.js";

/** @import { Built, Request } from "./module.js" */
/** @import { File, Program } from "./program.js" */

/** In milliseconds. Most errors are only a line half typed, so they wait for a pause. */
const ERROR_PAUSE = 400;
/** The parts of the address that mean something only for one program. */
const SELECTION = ["line", "select", "function", "pass"];

const editor = new Editor({ edited: programEdited, languageChosen });
const terminal = new Console(request);
const compile = follower(showBuild);
/** The files that were last sent to the compiler. @type {File[]} */
let latest = [];
/** The last that compiled, and the last that did not. @type {{good: File[], bad: File[]}} */
const last = { good: [], bad: [] };
/** The program as the address holds it. */
let code = "";
/** Whether the selection is to move to the cursor with the next data. */
let isTyping = false;
/** @type {number | undefined} */
let errorTimer;

/** @param {Request["goal"]} goal @returns {Request} */
function request(goal) {
  return { goal, files: editor.files(), optimise: state.level === 1 || !page.isCompiled };
}

/** @returns {Program} */
function currentProgram() {
  return { files: editor.files(), input: cleaned(terminal.input.value) };
}

/** @param {Program} program */
function publish(program) {
  clearTimeout(errorTimer);
  latest = program.files;
  compile(latest);
  code = encode(program);
  remember("code", code);
}

function programEdited() {
  const program = currentProgram();
  isTyping = true;
  publish(program);
  edited(program);
}

/** Compiles a program, and never runs it. @param {Program} program */
function load(program) {
  editor.open(program.files);
  terminal.open(program.input);
  for (const list of document.querySelectorAll(".list")) list.scrollTo(0, 0);
  isTyping = false;
  publish(program);
}

/** @param {Program} program */
function turnTo(program) {
  for (const name of SELECTION) remember(name, undefined);
  opened(program);
  load(program);
}

/** @param {Built} built @param {File[]} files */
function showBuild({ product, problems }, files) {
  document.body.classList.remove("loading");
  if (product) showData(JSON.parse(new TextDecoder().decode(product)));
  last[product ? "good" : "bad"] = files;
  if (files !== latest) return setStale(latest === last.bad);
  // The panes must not go on showing the program that was here before.
  if (!product && !isTyping) show({ ...EMPTY_PAGE });
  if (problems.length === 0) return editor.showProblems([]);
  function complain() {
    editor.showProblems(problems);
    setStale(!product);
  }
  errorTimer = setTimeout(complain, isTyping ? ERROR_PAUSE : 0);
}

/** @param {Page} data */
function showData(data) {
  const line = isTyping ? editor.typedLine(data) : undefined;
  if (line !== undefined) {
    remember("select", undefined);
    remember("line", line + 1);
  }
  show(data);
}

/** An untouched example gives way to one in the new language. The user's own text stays. @param {string} extension */
function languageChosen(extension) {
  const files = JSON.stringify(editor.files());
  const starter = EXAMPLES.find((example) => extensionOf(example.files[0].name) === extension);
  const isExample = EXAMPLES.some((example) => JSON.stringify(example.files) === files);
  if (starter && isExample) turnTo({ files: starter.files, input: "" });
  else editor.setExtension(extension);
}

/** Loads the address's program if that is a new one, and gives whether there is one. */
function followLink() {
  const linked = address.get("code");
  if (!linked || linked === code) return Boolean(linked);
  try {
    const program = decode(linked);
    opened(program);
    load(program);
    return true;
  } catch {
    queueMicrotask(() => terminal.print("error", "This link's program cannot be read. Was the link cut short?\n"));
    return false;
  }
}

function loadFirstProgram() {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const own = navigation?.type === "reload" ? tabProgram() : undefined;
  if (own) return load(own);
  if (followLink()) return;
  const program = drafts()[0]?.program ?? { files: EXAMPLES[0].files, input: "" };
  opened(program);
  load(program);
}

/** The examples and the user's drafts, which are listed anew whenever the menu is about to open. */
function programMenu() {
  const menu = Object.assign(element("select", ""), { id: "programs", ariaLabel: "Open a program" });
  /** @type {{group: string, title: string, program: Program}[]} */
  let items = [];
  /** @param {File[]} files */
  const names = (files) => files.map(({ name }) => name).join(", ");

  function fill() {
    items = EXAMPLES.map(({ group, files }) => ({ group, title: names(files), program: { files, input: "" } }));
    for (const { program, time } of drafts()) {
      const date = new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
      items.push({ group: "Your programs", title: `${names(program.files)} (${date})`, program });
    }
    menu.replaceChildren(Object.assign(new Option("Examples", ""), { hidden: true }));
    for (const [label, group] of Map.groupBy(items, ({ group }) => group)) {
      const options = group.map((item) => new Option(item.title, String(items.indexOf(item))));
      menu.append(Object.assign(element("optgroup", "", ...options), { label }));
    }
  }
  fill();
  menu.addEventListener("focus", fill);
  menu.addEventListener("change", () => {
    turnTo(items[Number(menu.value)].program);
    menu.value = "";
  });
  return menu;
}

async function download() {
  const [thread, wanted] = [new Thread(), request("link")];
  const built = await thread.build(wanted);
  thread.stop();
  setOpen("source", true);
  if (!built?.product) return built && terminal.report(built);
  const name = stemOf(wanted.files[0].name);
  const href = URL.createObjectURL(new Blob([built.product], { type: "application/octet-stream" }));
  Object.assign(element("a", ""), { href, download: name }).click();
  terminal.print(
    "faint",
    `${built.product.length} bytes. To run them on x86-64 Linux: chmod +x ${name} && ./${name}\n`,
  );
}

function linkButton() {
  const made = button("Copy link", "A link holds the program and the view", async () => {
    try {
      await navigator.clipboard.writeText(currentLink());
      made.textContent = "Copied";
      setTimeout(() => (made.textContent = "Copy link"), 1500);
    } catch {
      // Only a page that came by HTTPS has the clipboard.
      prompt("Copy this link", currentLink());
    }
  });
  return Object.assign(made, { id: "share" });
}

document.body.classList.add("loading");
loadFirstProgram();
start({
  source: () => ({ parts: [...editor.parts, terminal.element], update: () => editor.update() }),
  first: ["source", "quads", "assembly"],
  tools: [
    programMenu(),
    terminal.runButton,
    Object.assign(button("Download", "Save the executable, an ELF file", download), { id: "download" }),
    linkButton(),
  ],
  incomplete: () => compile(latest === last.bad ? last.good : latest),
  navigated: () => followLink() || remember("code", code),
});
terminal.input.addEventListener("input", programEdited);
addEventListener("keydown", ({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && terminal.run());
// Browsers offer this only to a page that came by HTTPS or from this machine, and may refuse it even then.
navigator.serviceWorker?.register("offline.js").catch(() => {});
