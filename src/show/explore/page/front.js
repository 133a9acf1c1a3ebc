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
  // Between tokens there are only comments. An assembly file has no tokens, and only its comments are faint.
  const rest = page.text.slice(done, end);
  const code = isCompiled ? "" : rest.split("#")[0];
  return span("", ...pieces, span("", code), span("faint", rest.slice(code.length)));
}

/** A row for each line, for each file's name if there are several, and for each remark on a line without code. */
function sourceRows() {
  const remarks = new Map(shownBuild().vanished);
  const names = new Map(page.files.length > 1 ? page.files.map(({ name, start }) => [start, name]) : []);
  return lineStarts.slice(0, -1).flatMap((start, line) => {
    /** @type {{line: number, heading?: string, remark?: string}[]} */
    const rows = [{ line }];
    if (names.has(start)) rows.unshift({ line, heading: names.get(start) });
    if (remarks.has(start)) rows.push({ line, remark: remarks.get(start) });
    return rows;
  });
}

/** A first click selects a line, and a second selects the token under it. @returns {View} */
function sourceView() {
  const numberWidth = String(lineStarts.length).length;
  const view = listView("Source", () => {
    const rows = sourceRows();
    const withCode = new Set(shownBuild().code.map(({ pos }) => lineAt(pos)));
    return {
      count: rows.length,
      className: (row) => (rows[row].heading ? "heading" : ""),
      pos: (row) => (!rows[row].heading && withCode.has(rows[row].line) ? lineStarts[rows[row].line] : -1),
      isLit: (row) => !rows[row].heading && overlapsSelection(lineSpan(rows[row].line)),
      content(row) {
        const { line, heading, remark } = rows[row];
        if (heading) return [heading];
        if (remark) return [cell(numberWidth, ""), span("note", `↑ no code: ${remark}`)];
        return [cell(numberWidth, "faint right", String(locate(lineStarts[line]).line)), " ", sourcePieces(line)];
      },
      choose(row, event) {
        const line = lineSpan(rows[row].line);
        const token =
          event?.target instanceof HTMLElement ? placedTokens[Number(event.target.dataset.token)] : undefined;
        if (token && overlapsSelection(line)) selectToken(token);
        else selectSource(line, "The whole line");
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
    choose: (index) => selectSource(page.tree[index], page.tree[index].label),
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

/** The declaration that each selected name refers to: the nearest before it in its function, or else a global. */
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
      return local ?? symbols.find((symbol) => symbol.name === token.text && symbol.scope === "global") ?? [];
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
    const rows = [heading, ...shownBuild().symbols];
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
      isLit: (index) => named.has(rows[index]) || isSelected(rows[index].start),
      content: (index) =>
        columns.map((column, at) => cell(widths[at] + 1, ["", "label", ""][at] ?? "faint", rows[index][column])),
      choose: (index) => selectSymbol(rows[index]),
    };
  });
  const update = () => {
    named = selectedSymbols();
    view.update();
  };
  return { ...view, update };
}

/** A function stands for all of its code, and a variable for the instructions that name it. @param {SymbolRow} symbol */
function selectSymbol(symbol) {
  const build = shownBuild();
  const isFunction = symbol.kind === "function";
  const owner = build.functions.find(({ name }) => name === (isFunction ? symbol.name : symbol.scope));
  /** @param {number} index */
  const names = (index) =>
    `${instructionText(build.code[index])} ${build.code[index].remark}`.split(/[\s,+[\]()$]/).includes(symbol.name);
  const code = indices(owner?.code ?? { start: 0, end: build.code.length }).filter(
    (index) => (isFunction && owner) || names(index),
  );
  const quads = new Set(code.flatMap((index) => build.code[index].quad ?? []));
  const spans = spansOf([symbol.start]);
  select({ spans, description: `The ${symbol.kind} ${symbol.name}`, exact: { build, quads, code: new Set(code) } });
}
