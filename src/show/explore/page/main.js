// The frame around the panes: which are open, the level, the theme and the keys.
// The address keeps these, as in `page.html#panes=source,graph&level=0&line=12`, so that a slide can link to a view.

/**
 * @typedef {object} Pane
 * @property {string} id
 * @property {string} key
 * @property {() => string} title
 * @property {string} about
 * @property {() => View} make
 * @property {HTMLElement} section
 * @property {HTMLButtonElement} toggle
 * @property {View} [view] Made when the pane is first opened.
 * @property {number} [level] The level that the view has loaded.
 */

const FIRST_PANES = [
  "source",
  "assembly",
  page.run ? "run" : "bytes",
  isCompiled ? "quads" : page.run ? "bytes" : "elf",
];
/** The panes that code with no quads has. */
const MACHINE_PANES = ["assembly", "bytes", "elf", "run", ...(page.files.length > 0 ? ["source"] : [])];
const FONT_SIZES = { least: 10, most: 32 };

/** @param {string} selector */
function part(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/** @param {string} id @param {string} key @param {string | (() => string)} title @param {string} about @param {() => View} make */
function newPane(id, key, title, about, make) {
  /** @type {Pane} */
  const pane = {
    id,
    key,
    about,
    make,
    title: typeof title === "string" ? () => title : title,
    section: Object.assign(element("section", ""), { id, hidden: true }),
    toggle: button("", `${about} (key ${key})`, () => setOpen(pane, Boolean(pane.section.hidden))),
  };
  return pane;
}

const { run: recordedRun } = page;
const tracedLevel = isCompiled ? `, ${LEVELS[page.chosen]}` : "";
const panes = [
  newPane("source", "1", "Source", "click a line, and again for a token", sourceView),
  newPane("tokens", "2", "Tokens", "the words that the lexer found", tokensView),
  newPane("tree", "3", "Tree", "the syntax that the parser found", treeView),
  newPane("symbols", "4", "Symbols", "each name, and where it lives", symbolsView),
  newPane("quads", "5", "Quads", "(operation, argument, argument, result)", quadsView),
  newPane("passes", "6", "Passes", "what the optimiser did, step by step", passesView),
  newPane("graph", "7", "Flow", "green if true, red if false; loops are dashed", graphView),
  newPane("intervals", "8", "Intervals", "each value's life; red where it is spilled", intervalsView),
  newPane("assembly", "9", "Assembly", "arrows show jumps", () => assemblyView(shownBuild)),
  newPane(
    "other",
    "c",
    () => `Beside ${LEVELS[1 - state.level]}`,
    "the same program at the other level",
    () => assemblyView(() => page.builds[1 - state.level]),
  ),
  newPane("bytes", "0", "Bytes", "each instruction's encoding", bytesView),
  newPane("elf", "e", "ELF", "the file, from its first byte", elfView),
  ...(recordedRun
    ? [newPane("run", "r", "Run", `a real run${tracedLevel}; changes are lit`, () => runView(recordedRun))]
    : []),
].filter(({ id }) => isCompiled || MACHINE_PANES.includes(id));
const levelButtons = LEVELS.map((name, level) =>
  button(name, "The build that the panes show (key o)", () => setLevel(level)),
);

function refresh() {
  const open = panes.filter(({ section }) => !section.hidden);
  const columns = Math.max(1, Math.min(open.length, Math.floor(innerWidth / (23 * remInPixels()))));
  const rows = Math.max(1, Math.ceil(open.length / columns));
  part("main").style.cssText = `--rows: ${rows}; --columns: ${Math.ceil(open.length / rows)}`;
  levelButtons.forEach((choice, level) => (choice.ariaPressed = String(level === state.level)));
  for (const pane of panes) {
    pane.toggle.textContent = pane.section.ariaLabel = pane.title();
    pane.toggle.ariaPressed = String(!pane.section.hidden);
  }
  open.forEach(refreshPane);
  part("footer").textContent = selectionSummary();
}

/** @param {Pane} pane */
function refreshPane(pane) {
  if (!pane.view) {
    pane.view = pane.make();
    pane.section.append(element("div", "title", element("h2", ""), element("p", "", pane.about)), ...pane.view.parts);
  }
  if (pane.level !== state.level) {
    pane.level = state.level;
    part(`#${pane.id} h2`).textContent = pane.id === "other" ? `Assembly, ${LEVELS[1 - state.level]}` : pane.title();
    pane.view.load?.();
  }
  pane.view.update();
}

function remember() {
  const open = panes.filter(({ section }) => !section.hidden).map(({ id }) => id);
  const { theme } = document.documentElement.dataset;
  location.replace(`#panes=${open}&level=${state.level}${theme ? `&theme=${theme}` : ""}`);
}

/** @param {Pane} pane @param {boolean} isOpen */
function setOpen(pane, isOpen) {
  pane.section.hidden = !isOpen;
  refresh();
  remember();
}

/** @param {number} level */
function setLevel(level) {
  state.level = isCompiled ? level : 0;
  refresh();
  remember();
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
  remember();
}

/** @param {number} by */
function resizeText(by) {
  document.documentElement.style.fontSize = `${clamp(remInPixels() + by, FONT_SIZES.least, FONT_SIZES.most)}px`;
  refresh();
}

function showKeys() {
  document.querySelector("dialog")?.showModal();
}

/** Opens a pane that has a slider, and moves that. @param {string} id @param {number} by */
function stepPane(id, by) {
  const pane = panes.find((pane) => pane.id === id);
  if (pane?.section.hidden) setOpen(pane, true);
  pane?.view?.step?.(by);
}

/** @type {Record<string, (() => void) | undefined>} */
const KEYS = {
  o: () => setLevel(1 - state.level),
  t: switchTheme,
  "+": () => resizeText(2),
  "=": () => resizeText(2),
  "-": () => resizeText(-2),
  "[": () => stepPane("passes", -1),
  "]": () => stepPane("passes", 1),
  ",": () => stepPane("run", -1),
  ".": () => stepPane("run", 1),
  "?": showKeys,
  Escape: () => select(NOTHING),
  ...Object.fromEntries(panes.map((pane) => [pane.key, () => pane.toggle.click()])),
};

function start() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const open = wanted.get("panes")?.split(",") ?? FIRST_PANES;
  const [theme, line] = [wanted.get("theme"), Number(wanted.get("line"))];
  if (theme) document.documentElement.dataset.theme = theme;
  if (isCompiled && wanted.has("level")) state.level = Number(wanted.get("level") !== "0");
  for (const pane of panes) pane.section.hidden = !open.includes(pane.id);

  part("h1").textContent = page.title.split("/").pop() ?? "";
  document.title = `${part("h1").textContent} · klc explore`;
  if (isCompiled) part("#levels").append(...levelButtons);
  else part("#levels").remove();
  part("#toggles").append(...panes.map(({ toggle }) => toggle));
  part("#tools").append(
    button("A−", "Smaller text (key −)", () => resizeText(-2)),
    button("A+", "Larger text (key +)", () => resizeText(2)),
    button("◐", "Light or dark (key t)", switchTheme),
    button("?", "Keys (key ?)", showKeys),
  );
  part("main").append(...panes.map(({ section }) => section));

  addEventListener("resize", refresh);
  addEventListener("keydown", (event) => {
    if (!event.ctrlKey && !event.metaKey && !event.altKey && !(event.target instanceof HTMLSelectElement))
      KEYS[event.key]?.();
  });
  state.changed = refresh;
  if (line > 0 && line < lineStarts.length) selectSource(lineSpan(line - 1), "The whole line");
  else refresh();
  document.querySelector(".list")?.closest("div")?.focus();
}

start();
