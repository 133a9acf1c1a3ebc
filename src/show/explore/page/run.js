// The step-through of a recorded run. A step holds only changes, so going back replays the run from its start.

const REGISTER_NAMES = "rax rcx rdx rbx rsp rbp rsi rdi r8 r9 r10 r11 r12 r13 r14 r15".split(" ");
/** The flags follow the integer registers, and the SSE registers follow them. */
const FLAGS_REGISTER = REGISTER_NAMES.length;
const FLAG_BITS = { CF: 0n, PF: 2n, ZF: 6n, SF: 7n, OF: 11n };

/** The machine just before a step's instruction runs. @param {Run} run @param {number} number */
function replay(run, number) {
  /** @type {{registers: Map<number, string>, stack: Map<number, string>, output: string}} */
  const machine = { registers: new Map(), stack: new Map(), output: "" };
  for (const step of run.steps.slice(0, number + 1)) {
    for (const [register, value] of step.registers) machine.registers.set(register, value);
    for (const [address, value] of step.stack) machine.stack.set(address, value);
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

/** The variable in each register, by the live intervals. @param {Routine} routine @param {number} instruction */
function registerVariables(routine, instruction) {
  const row = instruction - routine.code.start;
  const variables = routine.lifetimes.filter(({ name }) => name.includes("."));
  return new Map(
    variables.flatMap(({ name, stays }) =>
      stays
        .filter(({ rows }) => rows.start < row && row < rows.end)
        .map(({ place }) => [place.replace("%", ""), name.replace(/\.\d+$/, "")]),
    ),
  );
}

/** @param {boolean} isChanged @param {Child[]} children */
function valueRow(isChanged, ...children) {
  return element("div", isChanged ? "value changed" : "value", ...children);
}

/** @param {Map<number, string>} now @param {Map<number, string>} before @param {Map<string, string>} variables */
function registersPanel(now, before, variables) {
  const rows = [...now].flatMap(([number, digits]) => {
    const isFloat = number > FLAGS_REGISTER;
    if (number === FLAGS_REGISTER || (isFloat && digits === "0" && before.get(number) === "0")) return [];
    const name = isFloat ? `xmm${number - FLAGS_REGISTER - 1}` : REGISTER_NAMES[number];
    const value = isFloat ? readableFloat(digits) : readable(digits);
    return valueRow(
      digits !== before.get(number),
      cell(5, "faint", name),
      span("", `${value} `),
      span("label", variables.get(name) ?? ""),
    );
  });
  const flags = Object.entries(FLAG_BITS).map(([name, bit]) => {
    const [value, old] = [now, before].map((registers) => (BigInt(`0x${registers.get(FLAGS_REGISTER)}`) >> bit) & 1n);
    return span(`flag ${value === old ? "" : "changed"} ${value ? "" : "faint"}`, `${name}=${value}`);
  });
  return [
    element("h3", "", "Registers"),
    element("div", "registers", ...rows),
    element("h3", "", "Flags"),
    element("div", "", ...flags),
  ];
}

/** What the word at `fromFrame` holds. @param {Routine} routine @param {number} fromFrame @param {string} digits */
function wordMeaning(routine, fromFrame, digits) {
  if (fromFrame === -8) return routine.name === "_start" ? "the number of arguments" : "return address";
  const inside = routine.slots.filter(
    (slot) => slot.fromFrame < fromFrame + 8 && fromFrame < slot.fromFrame + slot.size,
  );
  const meanings = inside.map(({ name, size, fromFrame: start }) => {
    if (size > 8 || start < fromFrame || start + size > fromFrame + 8)
      return start < fromFrame ? `${name}+${fromFrame - start}` : name;
    return `${name} = ${readable(hex(BigInt.asUintN(8 * size, BigInt(`0x${digits}`) >> BigInt(8 * (start - fromFrame))), 1))}`;
  });
  return meanings.join(", ");
}

/** @param {Routine} routine @param {Step} step @param {Map<number, string>} now @param {Map<number, string>} before */
function stackPanel(routine, { frame: [low, top] }, now, before) {
  const rows = [];
  for (let address = top - 8; address >= low; address -= 8) {
    const digits = now.get(address) ?? "0";
    const meaning = span("label", wordMeaning(routine, address - top, digits));
    rows.push(
      valueRow(
        digits !== (before.get(address) ?? digits),
        cell(6, "faint", `…${hex(address, 4).slice(-4)}`),
        cell(17, "", digits.padStart(16, "0")),
        meaning,
      ),
    );
  }
  return [element("h3", "", `Stack frame of ${routine.name}`), ...rows];
}

/** The slider's last position is the end of the run. @param {Run} run @returns {View} */
function runView(run) {
  const build = page.builds[page.chosen];
  const { slider, step, parts } = stepper("step", go);
  const caption = element("output", "");
  const panel = element("div", "machine");
  panel.tabIndex = 0;
  slider.max = String(run.steps.length);

  /** @param {number} number */
  function show(number) {
    slider.value = String(number);
    const [now, before] = [number, Math.max(0, number - 1)].map((at) => replay(run, at));
    const current = run.steps[number];
    caption.value = current ? `step ${number + 1} of ${run.steps.length}` : "the end";
    const output = [element("h3", "", "Output"), element("pre", "", now.output + (current ? "" : run.output))];
    if (!current) return panel.replaceChildren(element("p", "", run.ending), ...output);
    const routine = build.functions[functionOf(build, "code", current.instruction)];
    panel.replaceChildren(
      element("h3", "", "Next instruction"),
      element("div", "value", ...instructionPieces(build.code[current.instruction])),
      ...registersPanel(now.registers, before.registers, registerVariables(routine, current.instruction)),
      ...stackPanel(routine, current, now.stack, before.stack),
      ...output,
    );
  }

  /** @param {number} number */
  function go(number) {
    show(number);
    if (state.level !== page.chosen) setLevel(page.chosen);
    if (run.steps[number]) selectInstruction(build, run.steps[number].instruction);
    else select(NOTHING);
  }

  /** Goes on to the next time that selected code runs. */
  function runToSelection() {
    const from = slider.valueAsNumber;
    const next = run.steps.findIndex(({ instruction }, number) => number > from && isLit(build, "code", instruction));
    go(next < 0 ? run.steps.length : next);
  }

  show(0);
  const onward = button("▶▶", "Run on to the selection, or to the end", runToSelection);
  return { parts: [element("div", "controls", ...parts, onward, caption), panel], update: () => {}, step };
}
