// The panes of the middle: the quads, and what each pass did to them.

/** A line of the text form in colour, without the space that aligns its types. @param {string} text @returns {Child[]} */
function quadPieces(text) {
  const parts = /^\s*\(([^,]*)(.*\))\s*(.*)$/.exec(text);
  if (!parts)
    return [span(text.startsWith("L") ? "label" : text.startsWith(" ") ? "faint" : "", text.replace("    ", "  "))];
  return ["  (", span("mnemonic", parts[1]), span("", parts[2]), span("faint", ` ${parts[3]}`)];
}

/** @param {Build} build @param {number} line */
function selectQuadLine(build, line) {
  const routine = build.functions[functionOf(build, "quads", line)];
  const block = routine.blocks.find(({ quads }) => quads.start === line);
  const text = build.quads[line].text.trim().replace(/\s+/g, " ");
  if (line === routine.quads.start) selectCode(build, indices(routine.code), `The function ${routine.name}`);
  else select(choiceOfQuads(build, block ? indices(block.quads) : [line], block ? `The block ${text}` : text));
}

/** @returns {View} */
function quadsView() {
  return listView("Quads", () => {
    const build = shownBuild();
    return {
      count: build.quads.length,
      className: (line) => (build.quads[line].text.startsWith("function") ? "heading" : ""),
      pos: (line) => build.quads[line].pos,
      isLit: (line) => isLit(build, "quads", line),
      content: (line) => quadPieces(build.quads[line].text),
      choose: (line) => selectQuadLine(build, line),
    };
  });
}

/** One function at a time, from the front end's quads to the optimiser's last. @returns {View} */
function passesView() {
  const histories = page.histories.toSorted((a, b) => a.pos - b.pos);
  const list = new List("Passes");
  const menu = functionMenu(() => showStep(0));
  const { slider, step, parts } = stepper("pass", (value) => showStep(value));
  const caption = element("output", "");
  fillMenu(menu, histories);

  /** @param {number} number */
  function showStep(number) {
    const history = histories[menu.selectedIndex];
    if (!history) return;
    const [pass, isWhole] = history.passes[number];
    const lines = history.lines.filter(
      ({ born, died }) => born <= number && (died ?? Infinity) >= number + Number(isWhole),
    );
    /** @param {number} index */
    const change = (index) =>
      lines[index].died === number ? "removed" : !isWhole && lines[index].born === number ? "added" : "";
    slider.max = String(history.passes.length - 1);
    slider.value = String(number);
    caption.value = caption.title = number === 0 ? "before any pass" : `${number}/${slider.max} ${pass}`;
    list.show({
      count: lines.length,
      className: change,
      pos: (index) => lines[index].pos,
      isLit: (index) => isSelected(lines[index].pos),
      content: (index) => [
        cell(1, "", { removed: "−", added: "+", "": "" }[change(index)]),
        ...quadPieces(lines[index].text),
      ],
      choose: (index) => selectSource(tokenAt(lines[index].pos), lines[index].text.trim().replace(/\s+/g, " ")),
    });
    list.update((index) => change(index) !== "");
  }

  function update() {
    const [first] = state.choice.spans;
    const owner = first ? countWhile(histories, ({ pos }) => pos < first.end) - 1 : -1;
    const isInView = indices({ start: 0, end: list.rows.count }).some(list.rows.isLit);
    if (owner >= 0 && !isInView && owner !== menu.selectedIndex) {
      menu.selectedIndex = owner;
      showStep(0);
    }
    list.update();
  }

  showStep(0);
  return { parts: [element("div", "controls", menu, ...parts, caption), list.element], update, step };
}
