// The frame around the panes, and the keys. The scripts only define things, so they may be joined in any order.
// Whoever holds the page calls `start` once, and then `show` with each program.

/**
 * @typedef {object} PaneKind
 * @property {string} id
 * @property {string} key
 * @property {string} title
 * @property {string | (() => string)} about
 * @property {() => View} make
 * @property {() => boolean} [applies] Whether the program has anything to put in it.
 */
/**
 * @typedef {object} PaneParts
 * @property {HTMLElement} section
 * @property {HTMLElement} heading
 * @property {HTMLButtonElement} toggle
 * @property {View} [view] Made when the pane is first opened.
 * @property {Build} [loaded] The build that was shown when the view last loaded.
 */
/** @typedef {PaneKind & PaneParts} Pane */
/**
 * @typedef {object} Host What the playground adds.
 * @property {() => View} [source] In place of the inside of the Source pane.
 * @property {PaneKind[]} [panes]
 * @property {string[]} [first] The panes that are open unless the address names some.
 * @property {HTMLElement[]} [tools] For the header.
 * @property {() => void} [incomplete] Told when a pane is open whose data was left out. See `wantedPanes`.
 * @property {() => void} [navigated] Told when the tab gets a new address, before the view follows that.
 */

/** In rems. Panes that would be narrower go in another row. */
const LEAST_PANE_WIDTH = 21;

const KEY_HELP = [
  ["Tab", "move to the next pane"],
  ["↑ ↓ Page Up, Page Down, Home, End", "select a row; all that it came from or became lights up"],
  ["← →", "in the source, select a token"],
  ["1 to 9, 0, c, e, r", "show or hide a pane"],
  ["o", "switch between -O0 and optimised"],
  ["[ ]", "the pass before, the pass after"],
  ["f", "fit the whole graph into Flow"],
  [", .", "step the run backwards, forwards"],
  ["+ −", "larger or smaller text"],
  ["t", "light or dark"],
  ["Esc", "select nothing"],
];

/** @type {Host} */
let host = {};
/** @type {Pane[]} */
let panes = [];
/** Whether no program has been shown since the address came from outside. */
let isAddressNew = true;
/** The last page that the host was told is incomplete. @type {Page | undefined} */
let incompletePage;

/** @param {string} selector */
function part(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(`body > ${selector}`));
}

/** @returns {PaneKind[]} */
function paneKinds() {
  const applies = () => page.isCompiled;
  const parsed = { applies: () => page.isCompiled && (page.tokens.length > 0 || !page.title.endsWith(".quads")) };
  return [
    {
      id: "source",
      key: "1",
      title: "Source",
      about: host.source ? "" : "click a line, and again for a token",
      make: host.source ?? sourceView,
      applies: () => host.source !== undefined || page.files.length > 0,
    },
    { id: "tokens", key: "2", title: "Tokens", about: "the words that the lexer found", make: tokensView, ...parsed },
    { id: "tree", key: "3", title: "Tree", about: "the syntax that the parser found", make: treeView, ...parsed },
    { id: "symbols", key: "4", title: "Symbols", about: "each name, and where it lives", make: symbolsView, ...parsed },
    {
      id: "quads",
      key: "5",
      title: "Quads",
      about: "(operation, argument, argument, result)",
      make: quadsView,
      applies,
    },
    {
      id: "passes",
      key: "6",
      title: "Passes",
      about: "what the optimiser did, step by step",
      make: passesView,
      applies,
    },
    {
      id: "graph",
      key: "7",
      title: "Flow",
      about: "green if true, red if false; loops are dashed",
      make: graphView,
      applies,
    },
    {
      id: "intervals",
      key: "8",
      title: "Intervals",
      about: "each value's life; red where it is spilled",
      make: intervalsView,
      applies,
    },
    { id: "assembly", key: "9", title: "Assembly", about: "arrows show jumps", make: () => assemblyView(shownBuild) },
    {
      id: "other",
      key: "c",
      title: "Beside",
      about: () => `${LEVELS[1 - state.level]}: the assembly of the other level`,
      make: () => assemblyView(() => page.builds[1 - state.level]),
      applies,
    },
    { id: "bytes", key: "0", title: "Bytes", about: "each instruction's encoding", make: bytesView },
    { id: "elf", key: "e", title: "ELF", about: "the file, from its first byte", make: elfView },
    {
      id: "run",
      key: "r",
      title: "Run",
      about: () => `a real run${page.isCompiled ? `, ${LEVELS[page.chosen]}` : ""}; changes are lit`,
      make: runView,
      applies: () => page.run !== null,
    },
    ...(host.panes ?? []),
  ];
}

/** @param {PaneKind} kind @returns {Pane} */
function newPane(kind) {
  const heading = element("div", "title");
  const section = Object.assign(element("section", "", heading), { id: kind.id, ariaLabel: kind.title, hidden: true });
  return { ...kind, section, heading, toggle: button(kind.title, "", () => setOpen(kind.id, Boolean(section.hidden))) };
}

/** The ids of the panes that are wanted, of which some may not apply to this program. klc may omit the rest. */
function wantedPanes() {
  const usual = [
    "source",
    "assembly",
    page.run ? "run" : "bytes",
    page.isCompiled ? "quads" : page.run ? "bytes" : "elf",
  ];
  return address.get("panes")?.split(",") ?? host.first ?? usual;
}

/** @param {string} id @param {boolean} isOpen */
function setOpen(id, isOpen) {
  const wanted = wantedPanes();
  const open = panes.filter((pane) => (pane.id === id ? isOpen : wanted.includes(pane.id)));
  change({ panes: open.map((pane) => pane.id).join(",") });
}

/** Makes the page show the view. A pane that is closed does no work. */
function refresh() {
  readAddress();
  part("header #levels").hidden = !page.isCompiled;
  part("header #levels")
    .querySelectorAll("button")
    .forEach((choice, level) => (choice.ariaPressed = String(level === state.level)));
  part("footer").replaceChildren(...selectionSummary());
  const wanted = wantedPanes();
  for (const pane of panes) refreshFrame(pane, wanted.includes(pane.id));

  const open = panes.filter(({ section }) => !section.hidden);
  const columns = clamp(Math.floor(innerWidth / (LEAST_PANE_WIDTH * remInPixels())), 1, open.length);
  const rows = Math.max(1, Math.ceil(open.length / columns));
  part("main").style.cssText = `--rows: ${rows}; --columns: ${Math.ceil(open.length / rows)}`;
  open.filter(({ id }) => !page.omitted[id]).forEach(refreshView);
  if (incompletePage !== page && open.some(({ id }) => page.omitted[id])) {
    incompletePage = page;
    host.incomplete?.();
  }
}

/** @param {Pane} pane @param {boolean} isWanted */
function refreshFrame({ toggle, section, heading, key, title, applies, ...pane }, isWanted) {
  const about = typeof pane.about === "string" ? pane.about : pane.about();
  toggle.hidden = applies?.() === false;
  section.hidden = toggle.hidden || !isWanted;
  section.ariaBusy = String(page.omitted[pane.id] === true);
  toggle.ariaPressed = String(!section.hidden);
  toggle.title = `${about || title} (key ${key})`;
  if (heading.textContent !== title + about) heading.replaceChildren(element("h2", "", title), element("p", "", about));
}

/** @param {Pane} pane */
function refreshView(pane) {
  if (!pane.view) {
    pane.view = pane.make();
    pane.section.append(...pane.view.parts);
  }
  if (pane.loaded !== shownBuild()) {
    pane.loaded = shownBuild();
    pane.view.load?.();
  }
  pane.view.update();
}

function switchTheme() {
  const theme = address.get("theme");
  const isDark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  change({ theme: isDark ? "light" : "dark" });
}

/** @param {number} by */
function resizeText(by) {
  change({ size: clamp(remInPixels() + by, FONT_SIZES.least, FONT_SIZES.most) });
}

function keysDialog() {
  const rows = KEY_HELP.map(([keys, what]) => element("tr", "", element("th", "", keys), element("td", "", what)));
  const close = button("Close", "Close (key Esc)", () => dialog.close());
  const dialog = element("dialog", "", element("h2", "", "Keys"), element("table", "", ...rows), close);
  return Object.assign(dialog, { id: "keys", ariaLabel: "Keys" });
}

function showKeys() {
  /** @type {HTMLDialogElement} */ (part("#keys")).showModal();
}

/** Opens a pane that has a slider, and moves that. @param {string} id @param {number} by */
function stepPane(id, by) {
  const pane = panes.find((pane) => pane.id === id);
  if (!pane || pane.toggle.hidden) return;
  if (pane.section.hidden) setOpen(id, true);
  pane.view?.step?.(by);
}

/** @param {string} key @returns {(() => void) | undefined} */
function actionOf(key) {
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = {
    o: () => change({ level: 1 - state.level }),
    t: switchTheme,
    f: switchFit,
    "+": () => resizeText(2),
    "=": () => resizeText(2),
    "-": () => resizeText(-2),
    "[": () => stepPane("passes", -1),
    "]": () => stepPane("passes", 1),
    ",": () => stepPane("run", -1),
    ".": () => stepPane("run", 1),
    "?": showKeys,
    Escape: selectNothing,
  };
  const pane = panes.find((pane) => pane.key === key && !pane.toggle.hidden);
  return pane ? () => pane.toggle.click() : actions[key];
}

/** @param {KeyboardEvent} event */
function press(event) {
  const action = actionOf(event.key);
  // Many keyboards have [ and ] only with AltGr, which Windows reports as Ctrl and Alt.
  const isCommand = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  const isTyping =
    event.target instanceof Element && event.target.closest("textarea, [contenteditable], input:not([type=range])");
  if (!action || isCommand || isTyping || document.querySelector("dialog[open]")) return;
  // A menu would take the key as the first letter of one of its items.
  event.preventDefault();
  action();
}

function pageHeader() {
  const levels = LEVELS.map((name, level) =>
    button(name, "The build that the panes show (key o)", () => change({ level })),
  );
  const tools = [
    button("A−", "Smaller text (key −)", () => resizeText(-2)),
    button("A+", "Larger text (key +)", () => resizeText(2)),
    button("◐", "Light or dark (key t)", switchTheme),
    button("?", "Keys (key ?)", showKeys),
  ];
  return element(
    "header",
    "",
    element("h1", ""),
    ...(host.tools ? [element("div", "tools", ...host.tools)] : []),
    Object.assign(element("div", "switch", ...levels), { id: "levels", role: "group", ariaLabel: "Optimisation" }),
    Object.assign(element("nav", "", ...panes.map(({ toggle }) => toggle)), { ariaLabel: "Panes" }),
    Object.assign(element("div", "tools", ...tools), { id: "tools" }),
  );
}

/** Builds the frame. It is empty until the first `show`, apart from what the host adds. @param {Host} additions */
function start(additions) {
  host = additions;
  panes = paneKinds().map(newPane);
  const footer = Object.assign(element("footer", ""), { role: "status" });
  document.body.append(pageHeader(), element("main", "", ...panes.map(({ section }) => section)), footer, keysDialog());
  addEventListener("resize", refresh);
  addEventListener("keydown", press);
  addEventListener("hashchange", ({ newURL }) => {
    address = new URLSearchParams(new URL(newURL).hash.slice(1));
    isAddressNew = true;
    host.navigated?.();
    refresh();
  });
  if (host.source) refresh();
}

/** Shows a program, in the view that the last one had. @param {Page} data */
function show(data) {
  const isFirst = page === EMPTY_PAGE;
  // A selection that came with a new address is meant for the program that came with it.
  if (!isAddressNew && data.text !== page.text) loosenSelection();
  isAddressNew = false;
  setPage(data);
  setStale(false);
  const name = page.title.split("/").pop() ?? "";
  part("header h1").textContent = name;
  if (!host.source) document.title = `${name} · klc explore`;
  refresh();
  if (isFirst && !host.source) part("main section:not([hidden]) .list")?.focus();
}

/** Dims the panes while they show an older program than the source. @param {boolean} isStale */
function setStale(isStale) {
  part("main").classList.toggle("stale", isStale);
}
