// The control-flow graph of one function, drawn in layers after Sugiyama: each block lies below those that lead to
// it, loops aside, and an edge that crosses a layer takes a place in it, so that it never runs through a block.

/** Lengths in the graph's own units, in which its text is 12 high. */
const GRAPH = { character: 7.25, line: 16, padding: 6, gap: 18, layerGap: 34 };
const MOST_BLOCKS = 150;
const MOST_QUADS = 24;
const LONGEST_QUAD = 44;
const ZOOM = { least: 0.05, most: 4, step: 1.25 };

/** @typedef {{layer: number, width: number, height: number, above: Box[], x: number, y: number}} Box `x` is its centre. */
/** @typedef {{from: Box, to: Box, via: Box[], isBack: boolean, exit: number, exits: number}} Edge */

/** The layer of each block: the length of the longest path to it that closes no loop. @param {Map<number, number[]>} successors */
function layersOf(successors) {
  /** @type {number[]} */
  const finished = [];
  const seen = new Set();
  /** @param {number} block */
  function visit(block) {
    if (seen.has(block)) return;
    seen.add(block);
    successors.get(block)?.forEach(visit);
    finished.push(block);
  }
  for (const block of successors.keys()) visit(block);
  /** @type {Map<number, number>} */
  const layers = new Map(finished.map((block) => [block, 0]));
  for (const block of finished.toReversed()) {
    for (const next of successors.get(block) ?? []) {
      if (finished.indexOf(next) < finished.indexOf(block))
        layers.set(next, Math.max(layers.get(next) ?? 0, (layers.get(block) ?? 0) + 1));
    }
  }
  return layers;
}

/** @param {Box} from @param {Box} to @param {number} exit @param {number} exits @returns {Edge} */
function route(from, to, exit, exits) {
  const isBack = to.layer <= from.layer;
  const crossed = indices(isBack ? { start: to.layer, end: from.layer + 1 } : { start: from.layer + 1, end: to.layer });
  let above = isBack ? to : from;
  const via = crossed.map((layer) => (above = { layer, width: 0, height: 0, above: [above], x: 0, y: 0 }));
  if (!isBack) to.above.push(above);
  return { from, to, via: isBack ? via.toReversed() : via, isBack, exit, exits };
}

/** Puts each box as near as it can to those above it, and returns the size of the drawing. @param {Box[]} boxes */
function arrange(boxes) {
  let y = GRAPH.layerGap / 2;
  for (let number = 0; boxes.some(({ layer }) => layer >= number); number++) {
    const layer = boxes.filter((box) => box.layer === number);
    for (const box of layer) box.x = box.above.reduce((sum, { x }) => sum + x, 0) / Math.max(1, box.above.length);
    layer.sort((a, b) => a.x - b.x);
    let [right, pushed] = [-Infinity, 0];
    for (const box of layer) {
      const x = Math.max(box.x, right + GRAPH.gap + box.width / 2);
      pushed += x - box.x;
      [box.x, box.y, right] = [x, y, x + box.width / 2];
    }
    const height = Math.max(0, ...layer.map((box) => box.height));
    for (const box of layer) [box.x, box.height] = [box.x - pushed / layer.length, box.height || height];
    y += height + GRAPH.layerGap;
  }
  const left = boxes.reduce((least, box) => Math.min(least, box.x - box.width / 2), Infinity) - GRAPH.gap;
  for (const box of boxes) box.x -= left;
  return { width: boxes.reduce((most, box) => Math.max(most, box.x + box.width / 2), 0) + GRAPH.gap, height: y };
}

/** @param {Edge} edge @param {(layer: number) => number} bottomOf */
function drawEdge({ from, to, via, isBack, exit, exits }, bottomOf) {
  const bend = GRAPH.layerGap / 2;
  let [x, y] = [from.x + ((exit + 1) / (exits + 1) - 0.5) * Math.min(from.width, 120), bottomOf(from.layer)];
  let [path, heading] = [`M${x} ${from.y + from.height}V${y}`, 1];
  /** @param {number} toX @param {number} toY @param {number} arrival 1 for downwards. */
  function curve(toX, toY, arrival) {
    path += `C${x} ${y + heading * bend} ${toX} ${toY - arrival * bend} ${toX} ${toY}`;
    [x, y, heading] = [toX, toY, arrival];
  }
  for (const box of via) {
    curve(box.x, isBack ? box.y + box.height : box.y, isBack ? -1 : 1);
    y = isBack ? box.y : box.y + box.height;
    path += `V${y}`;
  }
  curve(clamp(x, to.x - to.width / 4, to.x + to.width / 4), to.y, 1);
  const kind = exits === 2 ? ["taken", "untaken"][exit] : "";
  return shape("path", { class: `edge ${kind} ${isBack ? "back" : ""}`, d: `${path}m-4 -6l4 6l4 -6` });
}

/** The lines that a block shows: their numbers among the quads, and their text. @param {Build} build @param {Block} block */
function blockLines(build, block) {
  const all = indices(block.quads);
  const shown = all.length > MOST_QUADS ? [...all.slice(0, MOST_QUADS - 4), -1, ...all.slice(-3)] : all;
  return shown.map((line) => {
    const text =
      line < 0 ? `… ${all.length - MOST_QUADS + 1} more` : build.quads[line].text.trim().replace(/\)\s[^)]*$/, ")");
    const characters = Array.from(text);
    return {
      line,
      text: characters.length > LONGEST_QUAD ? `${characters.slice(0, LONGEST_QUAD - 1).join("")}…` : text,
    };
  });
}

/** @param {Build} build @param {Block} block @param {Box} box */
function drawBlock(build, block, box) {
  const hasLit = indices(block.quads).some((line) => isLit(build, "quads", line));
  const group = shape("g", {
    class: `block ${hasLit ? "lit" : ""}`,
    transform: `translate(${box.x - box.width / 2} ${box.y})`,
  });
  group.append(shape("rect", { width: box.width, height: box.height, rx: 4 }));
  blockLines(build, block).forEach(({ line, text }, row) => {
    const y = GRAPH.padding + row * GRAPH.line;
    if (line >= 0 && isLit(build, "quads", line))
      group.append(shape("rect", { class: "lit", x: 2, y, width: box.width - 4, height: GRAPH.line }));
    group.append(
      shape("text", { class: row === 0 ? "label" : "", x: GRAPH.padding, y: y + 12, "data-line": line }, text),
    );
  });
  group.addEventListener("click", ({ target }) => {
    const line = Number(target instanceof SVGElement ? target.dataset.line : -1);
    select("quad", build, line >= 0 ? line : block.quads.start);
  });
  return group;
}

/** @param {Build} build @param {Block[]} blocks @param {Span} shown */
function drawGraph(build, blocks, shown) {
  const successors = new Map(
    indices(shown).map((index) => [index, blocks[index].successors.filter((next) => contains(shown, next))]),
  );
  const layers = layersOf(successors);
  const boxes = indices(shown).map((index) => {
    const lines = blockLines(build, blocks[index]);
    const width = widest(lines.map(({ text }) => text)) * GRAPH.character + 2 * GRAPH.padding;
    const height = lines.length * GRAPH.line + 2 * GRAPH.padding;
    return /** @type {Box} */ ({ layer: layers.get(index), width, height, above: [], x: 0, y: 0 });
  });
  const edges = [...successors].flatMap(([index, targets]) =>
    targets.map((next, exit) => route(boxes[index - shown.start], boxes[next - shown.start], exit, targets.length)),
  );
  const { width, height } = arrange([...boxes, ...edges.flatMap(({ via }) => via)]);
  /** @param {number} layer */
  const bottomOf = (layer) => Math.max(...boxes.filter((box) => box.layer === layer).map((box) => box.y + box.height));
  const drawing = shape("svg", { viewBox: `0 0 ${width} ${height}`, style: `--width: ${width / FONT_SIZES.usual}rem` });
  drawing.append(
    ...edges.map((edge) => drawEdge(edge, bottomOf)),
    ...boxes.map((box, at) => drawBlock(build, blocks[shown.start + at], box)),
  );
  return drawing;
}

/** Shows the whole graph or, if that is so already, goes back to the usual size. */
function switchFit() {
  change({ zoom: state.zoom === "fit" ? undefined : "fit" });
}

/** @returns {View} */
function graphView() {
  const canvas = element("div", "canvas");
  Object.assign(canvas, { tabIndex: 0, ariaLabel: "Control flow" });
  const caption = span("faint");
  const menu = functionMenu();
  const fit = button("Fit", "Show the whole graph (key f)", switchFit);
  /** The first block that is lit. */
  let current = -1;
  /** What the drawing is of. @type {{routine?: Routine, choice?: Choice}} */
  let drawn = {};

  /** Scales the drawing about the middle of the pane. @param {number} factor */
  function zoomBy(factor) {
    const scale = (canvas.querySelector("svg")?.getScreenCTM()?.a ?? 1) * (FONT_SIZES.usual / remInPixels());
    const x = (canvas.scrollLeft + canvas.clientWidth / 2) / canvas.scrollWidth;
    const y = (canvas.scrollTop + canvas.clientHeight / 2) / canvas.scrollHeight;
    change({ zoom: Number(clamp(scale * factor, ZOOM.least, ZOOM.most).toPrecision(3)) });
    canvas.scrollTo(x * canvas.scrollWidth - canvas.clientWidth / 2, y * canvas.scrollHeight - canvas.clientHeight / 2);
  }

  /** @param {Routine} routine */
  function draw(routine) {
    const [build, { blocks }] = [shownBuild(), routine];
    current = blocks.findIndex(({ quads }) => indices(quads).some((line) => isLit(build, "quads", line)));
    const start = clamp(current - MOST_BLOCKS / 2, 0, Math.max(0, blocks.length - MOST_BLOCKS));
    const end = Math.min(blocks.length, start + MOST_BLOCKS);
    canvas.replaceChildren(...(blocks.length > 0 ? [drawGraph(build, blocks, { start, end })] : []));
    const first = routine.title === drawn.routine?.title ? null : canvas.querySelector(".block");
    (canvas.querySelector("rect.lit") ?? first)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  function update() {
    const routine = shownFunction();
    const shown = routine.blocks.length > MOST_BLOCKS ? `${MOST_BLOCKS} of ` : "";
    caption.textContent = shown + counted(routine.blocks.length, "block") + standInRemark(routine);
    menu.value = routine.title;
    fit.ariaPressed = String(state.zoom === "fit");
    canvas.dataset.zoom = typeof state.zoom === "number" ? "chosen" : state.zoom;
    canvas.style.setProperty("--zoom", String(state.zoom));
    if (routine !== drawn.routine || state.choice !== drawn.choice) draw(routine);
    drawn = { routine, choice: state.choice };
  }

  canvas.addEventListener("keydown", (event) => {
    const move = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const block = move && shownFunction().blocks[current + move];
    if (!block) return;
    event.preventDefault();
    select("quad", shownBuild(), block.quads.start);
  });
  // A pinch on a touchpad arrives as the wheel with Ctrl held.
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoomBy(ZOOM.step ** clamp(-event.deltaY / 25, -1, 1));
  });

  const zoomOut = button("−", "Zoom out", () => zoomBy(1 / ZOOM.step));
  const zoomIn = button("+", "Zoom in", () => zoomBy(ZOOM.step));
  return {
    parts: [element("div", "controls", menu, zoomOut, zoomIn, fit, caption), canvas],
    load: () => fillMenu(menu, compiledFunctions(shownBuild())),
    update,
  };
}
