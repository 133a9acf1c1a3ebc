// The panes of the front end: source, tokens, syntax tree and symbols.

/** The most of a line that is shown. */
const LONGEST_LINE = 2000;

/** A line cut into its tokens and what lies between them. @param {number} line */
function sourcePieces(line) {
  const { start } = lineSpan(line);
  const end = Math.min(lineSpan(line).end - 1, start + LONGEST_LINE);
  const isWhole = state.choice.spans.some((span) => span.start <= start && end <= span.end);
  const pieces = [];
  let done = start;
  for (let index = countWhile(placedTokens, (token) => token.end <= start); placedTokens[index]?.start < end; index++) {
    const token = placedTokens[index];
    const from = Math.max(done, token.start);
    pieces.push(span("faint", page.text.slice(done, from)));
    done = clamp(token.end, from, end);
    const piece = span(
      `${token.kind} ${!isWhole && overlapsSelection(token) ? "mark" : ""}`,
      page.text.slice(from, done),
    );
    piece.dataset.token = String(index);
    pieces.push(piece);
  }
  // Between tokens there are only comments. A file of assembly or quads has no tokens, and only its comments are faint.
  const rest = page.text.slice(done, end);
  const code = page.tokens.length > 0 ? "" : rest.split("#")[0];
  return span("", ...pieces, span("", code), span("faint", rest.slice(code.length)));
}

/** The colour of each line that has code. */
function lineHues() {
  const lines = shownBuild().code.flatMap(({ pos }) => (pos < 0 ? [] : lineAt(pos)));
  return new Map(lines.map((line) => [line, hueOf(line)]));
}

/** What became of each line that had quads but has no code. */
function lineFates() {
  return new Map(shownBuild().fates.map((fate) => [lineAt(fate.start), fate]));
}

/** Says why a line has no code. If a pass did it, the note is a link to that. @param {Fate} fate */
function fateNote({ start, note, pass }) {
  if (!pass) return span("note", note);
  const link = button(note, `Show the pass: ${note}`, () => {
    selectLine(lineAt(start));
    setOpen("passes", true);
  });
  link.className = "note";
  return link;
}

/** A row for each line, and for each file's name if there are several. @returns {{line: number, heading?: string}[]} */
function sourceRows() {
  const names = new Map(page.files.length > 1 ? page.files.map(({ name, start }) => [start, name]) : []);
  return lineStarts
    .slice(0, -1)
    .flatMap((start, line) => (names.has(start) ? [{ line, heading: names.get(start) }, { line }] : { line }));
}

/** A first click selects a line, and a second selects the token under it. @returns {View} */
function sourceView() {
  const view = listView("Source", () => {
    const [rows, hues, fates] = [sourceRows(), lineHues(), lineFates()];
    const numberWidth = String(lineStarts.length).length;
    return {
      count: rows.length,
      className: (row) => (rows[row].heading ? "heading" : fates.has(rows[row].line) ? "vanished" : ""),
      pos: (row) => (!rows[row].heading && hues.has(rows[row].line) ? lineStarts[rows[row].line] : -1),
      isLit: (row) => !rows[row].heading && overlapsSelection(lineSpan(rows[row].line)),
      content(row) {
        const { line, heading } = rows[row];
        if (heading) return [heading];
        const number = cell(numberWidth, "faint right", String(locate(lineStarts[line]).line));
        const fate = fates.get(line);
        if (fate) number.title = `No code: ${fate.note}`;
        // Optimised code has lost many lines, so only the selected one says why.
        return [number, " ", sourcePieces(line), ...(fate && fate === selectedFate() ? [fateNote(fate)] : [])];
      },
      choose(row, event) {
        const { line } = rows[row];
        const token =
          event?.target instanceof HTMLElement ? placedTokens[Number(event.target.dataset.token)] : undefined;
        if (token && overlapsSelection(lineSpan(line))) selectToken(token);
        else selectLine(line);
      },
    };
  });
  view.list.element.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowLeft" && event.key !== "ArrowRight") return;
    event.preventDefault();
    const from = state.choice.spans[0] ?? { start: 0, end: 0 };
    const here = countWhile(placedTokens, (token) => token.start < from.start);
    const token = placedTokens[event.key === "ArrowLeft" ? here - 1 : here + Number(placedTokens[here] === from)];
    if (token) selectToken(token);
  });
  return view;
}

/** @returns {View} */
function tokensView() {
  return listView("Tokens", () => ({
    count: page.tokens.length,
    pos: (index) => page.tokens[index].start,
    isLit: (index) => overlapsSelection(page.tokens[index]),
    choose: (index) => selectToken(page.tokens[index]),
    content(index) {
      const { start, kind, text } = page.tokens[index];
      const place = start < 0 ? "" : `${locate(start).line}:${locate(start).column}`;
      return [cell(8, "faint", place), cell(12, "faint", kind), span(kind, text.slice(0, LONGEST_LINE))];
    },
  }));
}

/** The nodes inside the selection light up or, if there is none, the smallest one around it. @returns {View} */
function treeView() {
  /** @type {Span | undefined} */
  let around;
  /** @param {Span} node */
  const isInside = (node) => isSelected(node.start) && node.end <= spanAfter(node.start).end;
  const view = listView("Syntax tree", () => ({
    count: page.tree.length,
    pos: (index) => page.tree[index].start,
    isLit: (index) => page.tree[index] === around || isInside(page.tree[index]),
    choose: (index) => select("node", shownBuild(), index),
    content(index) {
      const [kind, ...detail] = page.tree[index].label.split(" ");
      return [span("faint", page.tree[index].branch), span("keyword", kind), span("", ` ${detail.join(" ")}`)];
    },
  }));
  const update = () => {
    const [first] = state.choice.spans;
    around = first && !page.tree.some(isInside) ? nodeAround(first) : undefined;
    view.update();
  };
  return { ...view, update };
}

/** The declaration that each selected name refers to: the nearest before it in its function, or else a global,
 * of its own file if that has one. */
function selectedSymbols() {
  const { symbols } = shownBuild();
  const names = placedTokens.filter((token) => token.kind === "identifier" && isSelected(token.start)).slice(0, 100);
  return new Set(
    names.flatMap((token) => {
      const before = symbols.filter((symbol) => symbol.start <= token.start);
      const enclosing = before.reduce(
        (start, symbol) => (symbol.kind === "function" ? Math.max(start, symbol.start) : start),
        0,
      );
      const local = before.findLast((symbol) => symbol.name === token.text && symbol.start >= enclosing);
      const globals = symbols.filter((symbol) => symbol.name === token.text && symbol.scope === "global");
      const { file } = locate(token.start);
      return local ?? globals.find(({ start }) => start >= 0 && locate(start).file === file) ?? globals[0] ?? [];
    }),
  );
}

/** @returns {View} */
function symbolsView() {
  const columns = /** @type {const} */ (["name", "place", "type", "kind", "scope"]);
  /** @type {Set<SymbolRow>} */
  let named = new Set();
  const view = listView("Symbols", () => {
    const heading = { start: -1, end: -1, name: "name", kind: "kind", type: "type", scope: "scope", place: "place" };
    const rows = [{ ...heading, function: null, uses: [] }, ...shownBuild().symbols];
    const widths = columns.map((column) =>
      widest(
        rows.map((row) => row[column]),
        22,
      ),
    );
    return {
      count: rows.length,
      className: (index) => (index === 0 ? "heading" : ""),
      pos: (index) => rows[index].start,
      isLit: (index) =>
        state.choice.symbol
          ? rows[index] === state.choice.symbol
          : named.has(rows[index]) || isSelected(rows[index].start),
      content: (index) =>
        columns.map((column, at) => cell(widths[at] + 1, ["", "label", ""][at] ?? "faint", rows[index][column])),
      choose: (index) => select("symbol", shownBuild(), index - 1),
    };
  });
  const update = () => {
    named = selectedSymbols();
    view.update();
  };
  return { ...view, update };
}
