"""Checks every value that gdb shows of an optimised program against the same program at -O0.

    gdb -batch -x compare.py -ex 'python compare("./reference", "./optimised")'

The reference stops wherever a line starts or a variable may have changed, and notes all that it sees. The optimised
program stops at every instruction. What it shows of a frame must be a part of one state that the reference had on that
line. Code that has been moved from its line may show any values that the function's variables ever have together.
"""

import collections
import re
import subprocess

import gdb

FRAMES = 3
# How often the optimised program stops at one instruction.
VISITS = 4
# What a value says, without the addresses and the names of types, which depend on where it is.
WORD = re.compile(r'<optimized out>|"(?:[^"\\]|\\.)*"|0x[0-9a-f]+|-?\b\d[\d.e+-]*|\b\w+\b(?![\w<]*(?:::|<| [({]))')


def words(value):
    # Unlike `str`, this checks whether there is a value before it reads one.
    if value.is_optimized_out:
        text = gdb.execute(f"output ${gdb.add_history(value)}", to_string=True)
    else:
        text = str(value)
    text = re.sub(r"@0x[0-9a-f]+: |<[^o][^(){}]*?>+(?=::| )|<\w+>", "", text)
    found = [word for word in WORD.findall(text) if word != "_"]
    return tuple("address" if word.startswith("0x") and word != "0x0" else word for word in found)


def add_parts(parts, path, value):
    kind = value.type.strip_typedefs()
    fields = kind.fields() if kind.code == gdb.TYPE_CODE_STRUCT else []
    is_enum = any(field.artificial or field.type.name is None and field.name == "__0" for field in fields)
    if fields and not is_enum and kind.name != "&str":
        for field in fields:
            add_parts(parts, f"{path}.{field.name}", value[field])
        return
    found = ("address" if int(value) else "0x0",) if is_known_pointer(kind, value) else words(value)
    if "<optimized out>" not in found:
        parts[path] = found


def is_known_pointer(kind, value):
    return kind.code == gdb.TYPE_CODE_PTR and not value.is_optimized_out


def variables(frame, line, is_reference):
    """The parts of the variables that have values, and the names of all that should have."""
    parts, names, block = {}, set(), frame.block()
    while True:
        for symbol in block:
            if not (symbol.is_variable or symbol.is_argument) or symbol.addr_class == gdb.SYMBOL_LOC_STATIC:
                continue
            name = f"{symbol.name}@{symbol.line}"
            try:
                value = symbol.value(frame)
                value.fetch_lazy()
                # Memory has no value until the line that declares it is done.
                if is_reference or symbol.line < line or value.address is None:
                    names.add(name)
                    add_parts(parts, name, value)
            except (gdb.error, MemoryError) as error:
                if symbol.line < line:
                    parts[name] = (str(error),)
        if block.function:
            return parts, names
        block = block.superblock


def frames():
    frame, count = gdb.newest_frame(), 0
    while frame and count < FRAMES:
        if frame.function() and frame.find_sal().line:
            yield frame
            count += 1
        frame = frame.older()


def load(program):
    """The address and text of each instruction that has a line, and whether the row that covers it is a statement."""
    gdb.execute("delete")
    gdb.execute(f"file {program}", to_string=True)
    gdb.execute("starti > /dev/null 2>&1", to_string=True)
    table = subprocess.run(["readelf", "-W", "--debug-dump=decodedline", program], capture_output=True, text=True)
    rows = re.findall(r" (\d+|-) +(0x[0-9a-f]+)(?: +\d+)?( +x)? *$", table.stdout, re.MULTILINE)
    architecture = gdb.newest_frame().architecture()
    for (line, start, mark), (_, end, _) in zip(rows, rows[1:]):
        if line != "-" and 0x1000 < int(start, 16) < int(end, 16):
            for instruction in architecture.disassemble(int(start, 16), int(end, 16) - 1):
                yield instruction["addr"], instruction["asm"], instruction["addr"] == int(start, 16), bool(mark)


class Stop(gdb.Breakpoint):
    def __init__(self, address, look):
        super().__init__(f"*{address}")
        self.look, self.visits = look, 0

    def stop(self):
        self.visits += 1
        return self.look(self)


class Reference:
    def __init__(self, program):
        self.states = collections.defaultdict(set)
        self.calls = set()
        last = ""
        for address, text, starts_row, _ in list(load(program)):
            if starts_row or last.startswith("call") or last.endswith(")"):
                Stop(address, self.note)
            last = text
        gdb.execute("continue", to_string=True)

    def note(self, _):
        callee = None
        for frame in frames():
            name, line = frame.name(), frame.find_sal().line
            state = frozenset(variables(frame, line, True)[0].items())
            # What a line leaves is seen only at the start of the next.
            for key in [line, gdb.find_pc_line(frame.pc() - 1).line, None]:
                self.states[name, key].add(state)
            self.calls.add((callee, name, line))
            callee = name
        return False


class Checker:
    def __init__(self, program, reference):
        self.reference, self.faults = reference, {}
        self.shown, self.wanted, self.inlined = 0, 0, 0
        stops = []
        for address, _, _, is_statement in list(load(program)):
            stops.append(Stop(address, self.check))
            stops[-1].is_statement = is_statement
        # A breakpoint cannot be changed while gdb asks it whether to stop.
        while gdb.selected_inferior().pid:
            gdb.execute("continue", to_string=True)
            for stop in stops:
                if stop.visits >= VISITS and stop.enabled:
                    stop.enabled = False

    def check(self, stop):
        is_statement, callee = stop.is_statement, None
        for frame in frames():
            name, line = frame.name(), frame.find_sal().line
            parts, names = variables(frame, line, False)
            states = self.reference.states[name, line if is_statement else None]
            shown = set(parts.items())
            if shown and not any(shown <= state for state in states):
                nearest = min(states, key=lambda state: len(shown - state), default=set())
                self.faults.setdefault(f"{name}:{line}", f"at {frame.pc():#x} {sorted(shown - nearest)} of {parts}")
            if callee and is_statement and (callee, name, line) not in self.reference.calls:
                self.faults.setdefault(f"{name}:{line}", f"at {frame.pc():#x} never calls {callee}")
            self.wanted += len(names)
            self.shown += len({path.split(".")[0] for path in parts})
            callee = name if frame.type() == gdb.INLINE_FRAME else None
            self.inlined += callee is not None
            is_statement |= callee is None
        return stop.visits >= 8 * VISITS


def compare(reference_program, *programs):
    for setting in ["confirm off", "breakpoint always-inserted on", "print repeats unlimited", "startup-with-shell on"]:
        gdb.execute(f"set {setting}")
    gdb.execute("handle all nostop noprint pass", to_string=True)
    reference = Reference(reference_program)
    for program in programs:
        checker = Checker(program, reference)
        for place, fault in checker.faults.items():
            print(f"wrong: {program} {place} {fault}")
        print(f"checked: {program} shown {checker.shown} of {checker.wanted}, inlined {checker.inlined}")
