// What each thing that can be selected stands for. Every stage remembers its place in the source, and that links the
// panes. Within one build, instructions also know their quads, which links those two more exactly.

/**
 * @typedef {object} Choice
 * @property {Span[]} spans The source that it came from. They are sorted, and do not overlap.
 * @property {string} description
 * @property {{build: Build, quads: Set<number>, code: Set<number>}} [exact]
 * @property {"function" | "block"} [whole] What it is all of.
 * @property {SymbolRow} [symbol]
 * @property {Region} [region]
 * @property {Focus} [focus] The step in Passes where it was picked.
 */

/**
 * The address names a selection by one of these kinds, a level and some indices, as in `select=quad,1,20`.
 * Anyone can write an address, so each gives nothing for indices that the page does not have.
 */
const CHOOSERS = {
  token: tokenChoice,
  node: nodeChoice,
  symbol: symbolChoice,
  quad: quadChoice,
  woven: wovenChoice,
  function: functionChoice,
  value: valueChoice,
  label: labelChoice,
  instruction: instructionChoice,
  region: regionChoice,
  pointer: pointerChoice,
  bytes: bytesChoice,
};

/** @param {Span} span @param {string} description @returns {Choice} */
function choiceOfSource(span, description) {
  return { spans: span.start < 0 ? [] : [span], description };
}

/** @param {number[]} positions */
function spansOf(positions) {
  const sorted = positions.filter((pos) => pos >= 0).sort((a, b) => a - b);
  return sorted.map(tokenAt).filter((span, index, all) => index === 0 || all[index - 1].start !== span.start);
}

/** @param {Build} build @param {number[]} lines @param {string} description @returns {Choice} */
function choiceOfQuads(build, lines, description) {
  const quads = new Set(lines);
  const code = new Set(indicesWhere(build.code, ({ quad }) => quads.has(quad ?? -1)));
  return { spans: spansOf(lines.map((index) => build.quads[index].pos)), description, exact: { build, quads, code } };
}

/** @param {Build} build @param {number[]} code @param {string} description @returns {Choice} */
function choiceOfCode(build, code, description) {
  const quads = new Set(code.flatMap((index) => build.code[index].quad ?? []));
  const spans = spansOf(code.map((index) => build.code[index].pos));
  return { spans, description, exact: { build, quads, code: new Set(code) } };
}

/** The smallest node of the tree that holds a span and passes a test. @param {Span} span @param {(node: Span) => boolean} test */
function nodeAround(span, test = () => true) {
  return page.tree.findLast(
    (node) => node.start >= 0 && node.start <= span.start && span.end <= node.end && test(node),
  );
}

/** @param {string} text */
function squeezed(text) {
  return text.trim().replace(/\s+/g, " ");
}

/** In an assembly file, a line with only a label stands for the code after it. @param {number} line @returns {Choice | undefined} */
function lineChoice(line) {
  if (line < 0 || line >= lineStarts.length - 1) return undefined;
  const [span, [build]] = [lineSpan(line), page.builds];
  const label = /^\s*([^\s:#]+):\s*(#.*)?\n$/.exec(page.text.slice(span.start, span.end));
  const first = label && !page.isCompiled ? build.code.findIndex(({ pos }) => pos >= span.end) : -1;
  const named = first >= 0 && labelChoice(build, first);
  if (!named) return choiceOfSource(span, "The whole line");
  return { ...named, spans: [span, ...named.spans], description: `The block ${label?.[1]}` };
}

/** A token may have no code of its own, as a constant has none. Then it stands for the code that uses it. @param {Build} build @param {number} index */
function tokenChoice(build, index) {
  const token = page.tokens[index];
  if (!token) return undefined;
  const line = lineSpan(lineAt(token.start));
  const near = indicesWhere(build.quads, ({ pos }) => contains(line, pos));
  /** @param {Span} span */
  const quadsIn = (span) => near.filter((index) => contains(span, build.quads[index].pos));
  const user = quadsIn(token).length > 0 ? token : nodeAround(token, (node) => quadsIn(node).length > 0);
  const choice = choiceOfQuads(build, user ? quadsIn(user) : [], `The ${token.kind} ${token.text}`);
  return { ...choice, spans: token.start < 0 ? [] : [token] };
}

/** @param {Build} _ @param {number} index */
function nodeChoice(_, index) {
  const node = page.tree[index];
  return node && choiceOfSource(node, node.label);
}

/** A function stands for all of its code, and anything else for the instructions that refer to it. @param {Build} build @param {number} index @returns {Choice | undefined} */
function symbolChoice(build, index) {
  const symbol = build.symbols[index];
  if (!symbol) return undefined;
  const description = `The ${symbol.kind} ${symbol.name}`;
  // What is left of an inlined function is found by its source.
  if (symbol.kind === "function" && symbol.function === null && symbol.uses.length === 0)
    return { ...choiceOfSource(nodeAround(symbol) ?? symbol, description), symbol };
  const code = functionChoice(build, symbol.function ?? -1) ?? choiceOfCode(build, symbol.uses, "");
  return { ...code, spans: spansOf([symbol.start]), description, symbol };
}

/** A function's heading stands for the function, and a label for its block. @param {Build} build @param {number} line @returns {Choice | undefined} */
function quadChoice(build, line) {
  if (!build.quads[line]) return undefined;
  const number = functionOf(build, "quads", line);
  if (line === build.functions[number].quads.start) return functionChoice(build, number);
  const block = build.functions[number].blocks.find(({ quads }) => quads.start === line);
  const text = squeezed(build.quads[line].text);
  if (!block) return choiceOfQuads(build, [line], text);
  return { ...choiceOfQuads(build, indices(block.quads), `The block ${text.split(":")[0]}`), whole: "block" };
}

/** The same for a line in Passes. @param {Build} _ @param {number} number @param {number} step @param {number} index @returns {Choice | undefined} */
function wovenChoice(_, number, step, index) {
  const history = page.histories[number];
  if (!history?.passes[step] || !history.lines[index]) return undefined;
  const { text, pos } = history.lines[index];
  const focus = { function: history.title, pass: step };
  if (text.startsWith(" ")) return { spans: spansOf([pos]), description: squeezed(text), focus };
  const after = linesAtStep(history, step).flatMap((other) => (other > index ? history.lines[other] : []));
  const isBlock = text.startsWith("L");
  const end = isBlock ? after.findIndex((line) => line.text.startsWith("L")) : -1;
  const positions = (end < 0 ? after : after.slice(0, end)).map((line) => line.pos);
  const description = isBlock ? `The block ${text.split(":")[0]}` : `The function ${history.title}`;
  return { spans: spansOf([pos, ...positions]), description, focus };
}

/** @param {Build} build @param {number} index @returns {Choice | undefined} */
function functionChoice(build, index) {
  const routine = build.functions[index];
  if (!routine) return undefined;
  const choice = choiceOfCode(build, indices(routine.code), `The function ${routine.title}`);
  for (const line of indices(routine.quads)) choice.exact?.quads.add(line);
  return { ...choice, whole: "function" };
}

/** @param {Build} build @param {number} number The function's. @param {number} index */
function valueChoice(build, number, index) {
  const lifetime = build.functions[number]?.lifetimes[index];
  if (!lifetime) return undefined;
  const { code } = build.functions[number];
  const places = [...new Set(lifetime.stays.map(({ place }) => place))].join(", then ");
  const uses = lifetime.uses.map((use) => code.start + use).filter((use) => use < code.end);
  return choiceOfCode(build, uses, `The value ${lifetime.name}, in ${places}`);
}

/** The code from a label up to the next, or to where another block of quads starts. @param {Build} build @param {number} start @returns {Choice | undefined} */
function labelChoice(build, start) {
  if (!build.code[start]) return undefined;
  const { code, blocks } = build.functions[functionOf(build, "code", start)];
  /** @param {number} index */
  const blockOf = (index) =>
    blocks[countWhile(blocks, ({ quads }) => quads.start <= (build.code[index].quad ?? -1)) - 1];
  let [end, block] = [start + 1, blockOf(start)];
  while (end < code.end && !build.code[end].label && (!block || (blockOf(end) ?? block) === block)) {
    block ??= blockOf(end);
    end++;
  }
  return { ...choiceOfCode(build, indices({ start, end }), `The block ${build.code[start].label}`), whole: "block" };
}

/** @param {Build} build @param {number} index */
function instructionChoice(build, index) {
  return build.code[index] && choiceOfCode(build, [index], instructionText(build.code[index]));
}

/** @param {Region} region */
function regionDescription({ part, name, meaning }) {
  return `${part === name ? "" : `${part}, `}${name}${meaning && `: ${meaning}`}`;
}

/** @param {Build} build @param {number} index @returns {Choice | undefined} */
function regionChoice(build, index) {
  const region = build.regions[index];
  if (!region) return undefined;
  const code = codeInBytes(build, regionBytes(region));
  return { ...choiceOfCode(build, code, regionDescription(region)), whole: "function", region };
}

/** What a field of the file points to, such as the function at the entry point. @param {Build} build @param {number} index @returns {Choice | undefined} */
function pointerChoice(build, index) {
  const { target = null, name } = build.regions[index] ?? {};
  if (target === null) return undefined;
  const first = build.code.findIndex(({ offset }) => offset === target);
  const owner = first < 0 ? -1 : functionOf(build, "code", first);
  const region = build.regions.findIndex((other) => contains(regionBytes(other), target));
  const code = build.functions[owner]?.code.start === first ? functionChoice(build, owner) : labelChoice(build, first);
  const choice = code ?? regionChoice(build, region) ?? regionChoice(build, index);
  return choice && { ...choice, description: `${name} → ${choice.description}` };
}

/** @param {Build} build @param {number} start @param {number} end */
function bytesChoice(build, start, end) {
  const code = codeInBytes(build, { start, end });
  const description =
    code.length === 1 ? instructionText(build.code[code[0]]) : `The code at offset 0x${hex(start, 1)}`;
  return code.length > 0 ? choiceOfCode(build, code, description) : undefined;
}
