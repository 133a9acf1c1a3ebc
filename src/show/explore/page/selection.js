// What is selected, and so what is lit and which function is shown.

/** @typedef {{function: string, pass: number}} Focus A function by its title, and a step of its history. */

/** @type {Choice} */
const NOTHING = { spans: [], description: "" };

/** What Flow and Intervals show of a program without functions. @type {Routine} */
const NO_FUNCTION = {
  name: "",
  title: "",
  quads: { start: 0, end: 0 },
  code: { start: 0, end: 0 },
  blocks: [],
  lifetimes: [],
  slots: [],
};

/** What `state.choice` was worked out from. @type {{page?: Page, name?: string}} */
let choiceOrigin = {};

/** Works out the choice that the address names. */
function readChoice() {
  const [line, selected] = [countInAddress("line"), address.get("select") ?? ""];
  const name = `${line} ${selected}`;
  if (choiceOrigin.page === page && choiceOrigin.name === name) return;
  choiceOrigin = { page, name };
  const [kind, ...numbers] = selected.split(",");
  const [level, first, second, third] = numbers.map(Number);
  const chooser = new Map(Object.entries(CHOOSERS)).get(kind);
  const chosen = page.builds[level] && chooser?.(page.builds[level], first, second, third);
  state.choice = chosen ?? lineChoice((line ?? 0) - 1) ?? NOTHING;
}

/** @param {number | undefined} line @param {string | undefined} selected */
function setSelection(line, selected) {
  remember("line", line);
  remember("select", selected);
  readChoice();
  const focus = focusOf(state.choice, state);
  change({ function: focus.function || undefined, pass: focus.pass || undefined });
}

/** @param {keyof typeof CHOOSERS} kind @param {Build} build @param {number[]} numbers */
function select(kind, build, ...numbers) {
  setSelection(undefined, [kind, page.builds.indexOf(build), ...numbers].join(","));
}

/** @param {number} line Its index. */
function selectLine(line) {
  setSelection(line + 1, undefined);
}

function selectNothing() {
  setSelection(undefined, undefined);
}

/** @param {Token} token */
function selectToken(token) {
  select("token", shownBuild(), page.tokens.indexOf(token));
}

/** Selects the token at a place in the source, or else the line. @param {number} pos */
function selectPlace(pos) {
  const token = placedTokens.find((token) => contains(token, pos));
  if (token) selectToken(token);
  else selectLine(lineAt(pos));
}

/** Indices mean nothing once the program has changed, so a selection that has any gives way to its first line. */
function loosenSelection() {
  if (!address.has("select")) return;
  const [first] = state.choice.spans;
  remember("select", undefined);
  remember("line", first && lineAt(first.start) + 1);
}

/** The first selected span that reaches past `start`. @param {number} start */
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

/** Why the selection has no code, if it is within one line that has none. */
function selectedFate() {
  const { spans } = state.choice;
  if (spans.length === 0) return undefined;
  const line = lineSpan(lineAt(spans[0].start));
  return spans[spans.length - 1].end > line.end
    ? undefined
    : shownBuild().fates.find(({ start }) => start === line.start);
}

/** The functions that have quads. @param {Build} build */
function compiledFunctions(build) {
  return build.functions.filter(({ blocks }) => blocks.length > 0);
}

/** Those of them in which something is lit. @param {Build} build */
function litFunctions(build) {
  const parts = /** @type {const} */ (["code", "quads"]);
  return compiledFunctions(build).filter((routine) =>
    parts.some((part) => indices(routine[part]).some((index) => isLit(build, part, index))),
  );
}

/** The function and the pass that show the choice best, or `old` if that does as well. @param {Choice} choice @param {Focus} old @returns {Focus} */
function focusOf(choice, old) {
  if (choice.focus) return choice.focus;
  const pass = selectedFate()?.pass;
  if (pass) return { function: page.histories[pass.history].title, pass: pass.step };
  // Nothing is inlined at -O0, so there each line is in the function that it was written in.
  const titles = litFunctions(choice.exact?.build ?? page.builds[0]).map(({ title }) => title);
  const title = titles.length === 0 || titles.includes(old.function) ? old.function : titles[0];
  const lines = page.histories.find((history) => history.title === title)?.lines.filter(({ pos }) => isSelected(pos));
  const step = title === old.function ? old.pass : 0;
  if (!lines?.length || lines.some(({ born, died }) => born <= step && step <= (died ?? Infinity)))
    return { function: title, pass: step };
  return { function: title, pass: lines.reduce((first, { born }) => Math.min(first, born), Infinity) };
}

/** The function that Flow and Intervals show. Another stands in for one that has no code at this level. */
function shownFunction() {
  const functions = compiledFunctions(shownBuild());
  const chosen = functions.find(({ title }) => title === state.function);
  return chosen ?? litFunctions(shownBuild())[0] ?? functions[0] ?? NO_FUNCTION;
}

/** @param {Routine} shown */
function standInRemark(shown) {
  const isGone = shown.title !== state.function && page.histories.some(({ title }) => title === state.function);
  return isGone ? `; ${state.function} has no code of its own` : "";
}

/** What the footer says. @returns {Child[]} */
function selectionSummary() {
  const { choice } = state;
  if (choice === NOTHING)
    return ["Select a line, a quad or an instruction to see what it came from and what it became. Press ? for keys."];
  const build = choice.exact?.build ?? shownBuild();
  const code = litIndices(build, "code");
  const size = code.reduce((sum, index) => sum + instructionSize(build.code[index]), 0);
  const amounts = [
    ...(page.isCompiled ? [counted(litIndices(build, "quads").length, "quad")] : []),
    counted(code.length, "instruction"),
    counted(size, "byte"),
  ];
  const [first] = choice.spans;
  const place = first && `${locate(first.start).file}:${locate(first.start).line}`;
  const fate = code.length === 0 && selectedFate();
  const outcome = fate
    ? span("", "no code: ", fateNote(fate))
    : choice.region && code.length === 0
      ? ""
      : amounts.join(", ");
  return [place, choice.description, outcome].filter(Boolean).flatMap((part, at) => (at > 0 ? [" · ", part] : part));
}
