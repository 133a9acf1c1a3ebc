// What is selected, and so what is lit. Every stage remembers its place in the source, and that links the panes.
// Within one build, instructions also know their quads, which links those two more exactly.

/**
 * @typedef {object} Choice
 * @property {Span[]} spans The source that it came from.
 * @property {string} description
 * @property {{build: Build, quads: Set<number>, code: Set<number>}} [exact]
 */

/** @type {Choice} */
const NOTHING = { spans: [], description: "" };

const state = {
  level: page.chosen,
  choice: NOTHING,
  /** Tells the panes that the choice has changed. */
  changed: () => {},
};

function shownBuild() {
  return page.builds[state.level];
}

/** @param {Choice} choice */
function select(choice) {
  state.choice = choice;
  state.changed();
}

/** The selected spans that reach past `start`, the nearest first. They are sorted, and do not overlap. @param {number} start */
function spanAfter(start) {
  return state.choice.spans[countWhile(state.choice.spans, ({ end }) => end <= start)];
}

/** @param {number} pos */
function isSelected(pos) {
  return pos >= 0 && spanAfter(pos)?.start <= pos;
}

/** @param {Span} span */
function overlapsSelection(span) {
  return span.start >= 0 && spanAfter(span.start)?.start < span.end;
}

/** @param {Build} build @param {"quads" | "code"} part @param {number} index */
function isLit(build, part, index) {
  const { exact } = state.choice;
  return exact?.build === build ? exact[part].has(index) : isSelected(build[part][index].pos);
}

/** @param {Build} build @param {"quads" | "code"} part */
function litIndices(build, part) {
  return indices({ start: 0, end: build[part].length }).filter((index) => isLit(build, part, index));
}

/** The index of the function that the selection is in, or -1. @param {Build} build */
function selectedFunction(build) {
  for (const part of /** @type {const} */ (["code", "quads"])) {
    const [first] = litIndices(build, part);
    if (first !== undefined) return functionOf(build, part, first);
  }
  return -1;
}

/** The smallest node of the tree that holds a span and passes a test. @param {Span} span @param {(node: Span) => boolean} test */
function nodeAround(span, test = () => true) {
  return page.tree.findLast(
    (node) => node.start >= 0 && node.start <= span.start && span.end <= node.end && test(node),
  );
}

/** @param {Span} span @param {string} description */
function selectSource(span, description) {
  select({ spans: span.start < 0 ? [] : [span], description });
}

/** A token may have no code of its own, as a constant has none. Then it stands for the code that uses it. @param {Token} token */
function selectToken(token) {
  const build = shownBuild();
  const line = lineSpan(lineAt(token.start));
  const near = indices({ start: 0, end: build.quads.length }).filter((index) => contains(line, build.quads[index].pos));
  /** @param {Span} span */
  const quadsIn = (span) => near.filter((index) => contains(span, build.quads[index].pos));
  const user = quadsIn(token).length > 0 ? token : nodeAround(token, (node) => quadsIn(node).length > 0);
  const choice = choiceOfQuads(build, user ? quadsIn(user) : [], `The ${token.kind} ${token.text}`);
  select({ ...choice, spans: token.start < 0 ? [] : [token] });
}

/** @param {number[]} positions */
function spansOf(positions) {
  const sorted = positions.filter((pos) => pos >= 0).sort((a, b) => a - b);
  return sorted.map(tokenAt).filter((span, index, all) => index === 0 || all[index - 1].start !== span.start);
}

/** @param {Build} build @param {number[]} lines @param {string} description @returns {Choice} */
function choiceOfQuads(build, lines, description) {
  const quads = new Set(lines);
  const code = new Set(
    indices({ start: 0, end: build.code.length }).filter((index) => quads.has(build.code[index].quad ?? -1)),
  );
  return { spans: spansOf(lines.map((index) => build.quads[index].pos)), description, exact: { build, quads, code } };
}

/** @param {Build} build @param {number[]} code @param {string} description */
function selectCode(build, code, description) {
  const quads = new Set(code.flatMap((index) => build.code[index].quad ?? []));
  const spans = spansOf(code.map((index) => build.code[index].pos));
  select({ spans, description, exact: { build, quads, code: new Set(code) } });
}

/** @param {Build} build @param {number} index */
function selectInstruction(build, index) {
  selectCode(build, [index], instructionText(build.code[index]));
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** What the footer says. */
function selectionSummary() {
  const { choice } = state;
  if (choice === NOTHING)
    return "Select a line, a quad or an instruction to see what it came from and what it became. Press ? for keys.";
  const build = choice.exact?.build ?? shownBuild();
  const code = litIndices(build, "code");
  const fields = code.flatMap((index) => page.encodings[build.code[index].encoding].fields);
  const size = fields.reduce((sum, field) => sum + page.fields[field].bytes.length, 0);
  const amounts = [
    ...(isCompiled ? [counted(litIndices(build, "quads").length, "quad")] : []),
    counted(code.length, "instruction"),
    counted(size, "byte"),
  ];
  const [first] = choice.spans;
  const fate = first && build.vanished.find(([start]) => start === lineStarts[lineAt(first.start)]);
  const place = first && `${locate(first.start).file}:${locate(first.start).line}`;
  return [place, choice.description, fate && code.length === 0 ? fate[1] : amounts.join(", ")]
    .filter(Boolean)
    .join("  ·  ");
}

/** A menu of functions. @param {(index: number) => void} pick */
function functionMenu(pick) {
  const menu = element("select", "");
  menu.ariaLabel = "Function";
  menu.addEventListener("change", () => pick(menu.selectedIndex));
  return menu;
}

/** @param {HTMLSelectElement} menu @param {{name: string}[]} functions */
function fillMenu(menu, functions) {
  menu.replaceChildren();
  for (const { name } of functions) menu.append(element("option", "", name));
}

/** Sets a menu of the shown build's functions to the one that is selected, if any is. @param {HTMLSelectElement} menu */
function followSelection(menu) {
  const selected = selectedFunction(shownBuild());
  if (selected >= 0) menu.selectedIndex = selected;
}
