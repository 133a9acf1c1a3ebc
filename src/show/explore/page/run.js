// The step-through of a recorded run. A step holds only changes, so going back replays the run from its start.

const REGISTER_NAMES = "rax rcx rdx rbx rsp rbp rsi rdi r8 r9 r10 r11 r12 r13 r14 r15".split(" ");
/** The flags follow the integer registers, and the SSE registers follow them. */
const FLAGS_REGISTER = REGISTER_NAMES.length;
const FLAG_BITS = { CF: 0n, PF: 2n, ZF: 6n, SF: 7n, OF: 11n };

/** The most calls that are listed, besides the outermost. */
const MOST_CALLS = 30;

/**
 * @typedef {object} Machine
 * @property {Map<number, string>} registers
 * @property {Map<number, string>} stack
 * @property {{instruction: number, variables: Variable[]}[]} calls Those under way, from the outermost.
 * @property {string} output
 */

/** The machine just before a step's instruction runs. @param {Run} run @param {number} number */
function replay(run, number) {
  /** @type {Machine} */
  const machine = { registers: new Map(), stack: new Map(), calls: [], output: "" };
  for (const step of run.steps.slice(0, number + 1)) {
    for (const [register, value] of step.registers) machine.registers.set(register, value);
    for (const [address, value] of step.stack) machine.stack.set(address, value);
    machine.calls.length = step.depth;
    for (const [call, variables] of step.variables) machine.calls[call] = { ...machine.calls[call], variables };
    machine.calls[step.depth - 1].instruction = step.instruction;
    machine.output += step.output ?? "";
  }
  return machine;
}

/** In decimal if it is small as a 64-bit or a 32-bit number, and otherwise in hexadecimal. @param {string} digits */
function readable(digits) {
  const bits = BigInt(`0x${digits}`);
  const value = BigInt.asIntN(digits.length === 8 ? 32 : 64, bits);
  const isAddress = bits >= 0x400000n && bits < 0x500000n;
  if (isAddress || value > 0x7fffffffn || value < -1000000n) return `0x${digits}`;
  return value === BigInt.asIntN(64, bits) ? String(value) : `0x${digits} (${value})`;
}

/** The low lane of an SSE register, as a 32-bit float if it seems to be one. @param {string} digits */
function readableFloat(digits) {
  const { buffer } = BigUint64Array.of(BigInt(`0x${digits}`));
  return digits.length <= 8
    ? `${Number(new Float32Array(buffer)[0].toPrecision(7))}f`
    : String(new Float64Array(buffer)[0]);
}

/** @param {boolean} isChanged @param {Child[]} children */
function valueRow(isChanged, ...children) {
  return element("div", isChanged ? "value changed" : "value", ...children);
}

/** @param {Variable} variable @param {Variable[]} before */
function variableChip({ name, type, place, value }, before) {
  const isChanged = before.some((old) => old.name === name && old.place === place && old.value !== value);
  const shown = value === null ? span("unwritten", "unwritten") : span("", value);
  const chip = span(isChanged ? "variable changed" : "variable", span("label", name), " = ", shown);
  chip.title = [type, place].filter(Boolean).join(", in ");
  return chip;
}

/** A row for each call that is under way, from the innermost. @param {Build} build @param {Machine} now @param {Machine} before */
function callRows(build, now, before) {
  /** @param {number} number */
  function row(number) {
    const { instruction, variables } = now.calls[number];
    const { name } = build.functions[functionOf(build, "code", instruction)];
    const link = button(name, "Select where this call has got to", () => select("instruction", build, instruction));
    const chips = variables.map((variable) => variableChip(variable, before.calls[number]?.variables ?? []));
    return element("div", "call", span("faint", String(number + 1)), link, ...chips);
  }
  const depth = now.calls.length;
  const hidden = Math.max(0, depth - MOST_CALLS - 1);
  const inner = indices({ start: hidden + 1, end: depth }).toReversed();
  const gap = hidden > 0 ? [element("div", "faint", `… ${counted(hidden, "more call")}`)] : [];
  return [...inner.map(row), ...gap, row(0)];
}

/** The SSE registers that a program's own code names. The others hold only what the library left. @param {Build} build */
function floatRegistersOf(build) {
  const operands = build.code.map(({ encoding }) => page.encodings[encoding].operands).join();
  return new Set(Array.from(operands.matchAll(/\b[xy]mm(\d+)/g), ([, number]) => `xmm${number}`));
}

/** @param {Machine} machine @param {Map<number, string>} before @param {Set<string>} floats */
function registersPanel({ registers: now, calls }, before, floats) {
  const names = new Map(calls[calls.length - 1].variables.map(({ name, place }) => [place.replace("%", ""), name]));
  const rows = [...now].flatMap(([number, digits]) => {
    const isFloat = number > FLAGS_REGISTER;
    const name = isFloat ? `xmm${number - FLAGS_REGISTER - 1}` : REGISTER_NAMES[number];
    if (number === FLAGS_REGISTER || (isFloat && !floats.has(name))) return [];
    const [value, variable] = [isFloat ? readableFloat(digits) : readable(digits), names.get(name) ?? ""];
    const label = span("label", variable && ` ${variable}`);
    const row = valueRow(digits !== before.get(number), span("faint", `${name.padEnd(3)} `), value, label);
    row.classList.toggle("wide", isFloat);
    row.title = `0x${digits} ${variable}`;
    return row;
  });
  const flags = Object.entries(FLAG_BITS).map(([name, bit]) => {
    const [value, old] = [now, before].map((registers) => (BigInt(`0x${registers.get(FLAGS_REGISTER)}`) >> bit) & 1n);
    return span(`flag ${value === old ? "" : "changed"} ${value ? "" : "faint"}`, `${name}=${value}`);
  });
  return [element("h3", "", "Registers"), element("div", "registers", ...rows), element("div", "flags", ...flags)];
}

/** What the word at `fromFrame` holds. @param {Routine} routine @param {number} fromFrame */
function wordMeaning(routine, fromFrame) {
  if (fromFrame === -8) return routine.name === "_start" ? "the number of arguments" : "return address";
  const inside = routine.slots.filter(
    (slot) => slot.fromFrame < fromFrame + 8 && fromFrame < slot.fromFrame + slot.size,
  );
  // In the order of the word's digits, which start with its highest byte.
  inside.sort((a, b) => b.fromFrame - a.fromFrame);
  return inside
    .map(({ name, fromFrame: start }) => (start < fromFrame ? `${name}+${fromFrame - start}` : name))
    .join(", ");
}

/** @param {Routine} routine @param {Step} step @param {Map<number, string>} now @param {Map<number, string>} before */
function stackPanel(routine, { frame: [low, top] }, now, before) {
  const rows = [];
  for (let address = top - 8; address >= low; address -= 8) {
    const digits = now.get(address) ?? "0";
    const meaning = span("label", wordMeaning(routine, address - top));
    rows.push(
      valueRow(
        digits !== (before.get(address) ?? digits),
        cell(5, "faint", `…${hex(address, 4).slice(-4)}`),
        cell(16, "", digits.padStart(16, "0")),
        meaning,
      ),
    );
  }
  return [element("h3", "", `Stack frame of ${routine.name}`), ...rows];
}

/** A part of the Run pane that scrolls by itself, so that it cannot push the others out of view. @param {string} name */
function runPanel(name) {
  const panel = element("div", `panel ${name}`);
  panel.tabIndex = 0;
  return panel;
}

/** The slider's last position is the end of the run. @returns {View} */
function runView() {
  const { slider, step, parts } = stepper("step", go);
  const caption = element("output", "");
  const next = element("div", "next");
  const [calls, machine, output] = ["calls", "machine", "output"].map(runPanel);
  /** @type {Set<string>} */
  let floats = new Set();
  const recorded = () => page.run ?? { steps: [], output: "", ending: "" };

  function update() {
    const [run, build] = [recorded(), page.builds[page.chosen]];
    const number = Math.min(state.step, run.steps.length);
    const [now, before] = [number, Math.max(0, number - 1)].map((at) => replay(run, at));
    const current = run.steps[number];
    slider.max = String(run.steps.length);
    slider.value = String(number);
    caption.value = current ? `step ${number + 1} of ${run.steps.length}` : "the end";
    calls.hidden = machine.hidden = !current;
    if (current) {
      const routine = build.functions[functionOf(build, "code", current.instruction)];
      next.replaceChildren(span("faint", "next "), ...instructionPieces(build.code[current.instruction]));
      calls.replaceChildren(element("h3", "", `Calls: depth ${current.depth}`), ...callRows(build, now, before));
      machine.replaceChildren(
        ...registersPanel(now, before.registers, floats),
        ...stackPanel(routine, current, now.stack, before.stack),
      );
    } else next.replaceChildren(run.ending);
    const printed = element("pre", "", now.output + (current ? "" : run.output));
    output.replaceChildren(element("h3", "", "Output"), printed);
    for (const scroller of [printed, output]) scroller.scrollTop = scroller.scrollHeight;
  }

  /** @param {number} number */
  function go(number) {
    const current = recorded().steps[number];
    remember("step", number + 1);
    if (state.level !== page.chosen) remember("level", page.chosen);
    if (current) select("instruction", page.builds[page.chosen], current.instruction);
    else selectNothing();
  }

  /** Goes on to the next time that selected code runs. */
  function runToSelection() {
    const [{ steps }, build] = [recorded(), page.builds[page.chosen]];
    const found = steps.findIndex(
      ({ instruction }, number) => number > state.step && isLit(build, "code", instruction),
    );
    go(found < 0 ? steps.length : found);
  }

  const onward = button("▶▶", "Run on to the selection, or to the end", runToSelection);
  return {
    parts: [element("div", "controls", ...parts, onward, caption), next, calls, machine, output],
    load: () => (floats = floatRegistersOf(page.builds[page.chosen])),
    update,
    step,
  };
}
