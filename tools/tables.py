#!/usr/bin/python3
"""Computes the tables of numbers in lib/, and writes each into the file that declares it.

    tools/tables.py            rewrites the tables
    tools/tables.py --check    fails if any is not what this would write

It needs mpmath and clang-format. The comment at each table says what it holds. Character data comes from Python's own
copy of the Unicode Character Database, so those tables are left alone unless that has the version that they name.
"""

import re
import subprocess
import sys
import textwrap
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import mpmath as mp
from mpmath import mpf

LIB = Path(__file__).resolve().parent.parent / "lib"
UNICODE_VERSION = "14.0.0"
CODE_POINTS = 0x110000

mp.mp.prec = 400

SINE_STEP = mp.pi / 256


class Source:
    """A file of lib/, some of whose parts are computed."""

    def __init__(self, path: str) -> None:
        self.path = LIB / path
        self.text = self.path.read_text()

    def replace(self, pattern: str, new: str) -> None:
        """Puts `new` in place of the one group in the one match of `pattern`."""
        (match,) = re.finditer(pattern, self.text)
        self.text = self.text[: match.start(1)] + new + self.text[match.end(1) :]

    def table(self, name: str, rows: Iterable[str]) -> None:
        self.replace(rf"(?s)\b{name}\[[^\n]*= \{{\n(.*?)\}};", "".join(f"{row}, " for row in rows) + "\n")

    def define(self, name: str, value: str) -> None:
        self.replace(rf"#define {name} (.*)", value)

    def formatted(self) -> str:
        if self.path.suffix == ".kl":
            return self.text
        command = ["clang-format", f"--assume-filename={self.path}"]
        return subprocess.run(command, input=self.text, capture_output=True, text=True, check=True).stdout


def rounded(value: mpf, bits: int) -> mpf:
    with mp.workprec(bits):
        return +mpf(value)


def multiple(value: mpf, exponent: int) -> mpf:
    """The nearest multiple of 2^exponent."""
    return mp.ldexp(mp.nint(mp.ldexp(value, -exponent)), exponent)


@dataclass
class FloatType:
    bits: int
    suffix: str

    def literal(self, value: mpf) -> str:
        # What is this small is the rounding error of a number that is exactly zero.
        if abs(value) < mp.ldexp(1, -300):
            return "0"
        fraction, exponent = mp.frexp(rounded(abs(value), self.bits))
        digits = f"{int(mp.ldexp(fraction, 65)):x}"
        significand = f"1.{digits[1:]}".rstrip("0").rstrip(".")
        return f"{'-' if value < 0 else ''}0x{significand}p{exponent - 1}{self.suffix}"

    def parts(self, value: mpf, high: mpf | None = None) -> str:
        """The value rounded, or else `high`, and then what that left out."""
        high = rounded(value, self.bits) if high is None else high
        return f"{self.literal(high)}, {self.literal(value - high)}"

    def pair(self, value: mpf) -> str:
        return f"{{{self.parts(value)}}}"


DOUBLE = FloatType(53, "")


def interpolate(function: Callable[[mpf], mpf], low: mpf, high: mpf, terms: int) -> list[mpf]:
    """The coefficients, the constant first, of the polynomial that meets `function` at the Chebyshev nodes."""
    nodes = [(low + high) / 2 + (high - low) / 2 * mp.cospi(mpf(2 * i + 1) / (2 * terms)) for i in range(terms)]
    powers = mp.matrix([[node**power for power in range(terms)] for node in nodes])
    return list(mp.lu_solve(powers, mp.matrix([function(node) for node in nodes])))


def define_split(source: Source, name: str, ty: FloatType, value: mpf, high: mpf) -> None:
    source.define(f"{name}_HIGH", ty.literal(high))
    source.define(f"{name}_LOW", f"({ty.literal(value - high)})")


def common_constants(path: str, ty: FloatType, exp_step_bits: int) -> Source:
    source = Source(path)
    source.define("PI", f"((pair){ty.pair(mp.pi)})")
    source.define("STIRLING_CONSTANT", f"((pair){ty.pair((mp.log(2 * mp.pi) - 1) / 2)})")
    high = multiple(mp.ln2, -42)
    define_split(source, "LN_2", ty, high + rounded(mp.ln2 - high, DOUBLE.bits), high)
    define_split(source, "EXP_STEP", ty, mp.ln2 / 128, rounded(mp.ln2 / 128, exp_step_bits))
    return source


def short_pair(value: mpf) -> str:
    return f"{{{DOUBLE.parts(value, rounded(value, 26))}}}"


def double_constants() -> Source:
    source = common_constants("c/src/math/double/constants.h", DOUBLE, 34)
    source.define("LOG_PI", f"((pair){DOUBLE.pair(mp.log(mp.pi))})")
    source.define("SHORT_PI", f"((pair){short_pair(mp.pi)})")
    step = mp.log10(2) / 128
    define_split(source, "EXP10_STEP", DOUBLE, step, rounded(step, 34))
    define_split(source, "SINE_STEP", DOUBLE, SINE_STEP, rounded(SINE_STEP, 36))
    rest = SINE_STEP
    for number, last_bit in enumerate((-23, -41, -59, -200), 1):
        source.define(f"SINE_STEP_{number}", f"({DOUBLE.literal(multiple(rest, last_bit))})")
        rest -= multiple(rest, last_bit)
    source.define("WHOLE_PI", f"{int(mp.nint(mp.ldexp(mp.pi, 62))):#x}")
    return source


def scaled_erfc(inverse: mpf) -> mpf:
    x = 1 / inverse - 3
    return mp.erfc(x) * mp.exp(x * x) / inverse


def stirling_rest(inverse_square: mpf) -> mpf:
    x = 1 / mp.sqrt(inverse_square)
    return (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2 - 1 / (12 * x)) * x**3


def wide_piece(function: Callable[[mpf], mpf], centre: mpf, low: mpf, high: mpf) -> str:
    """A `struct wide_piece`, for arguments from `low` to `high`."""
    terms = interpolate(lambda offset: function(centre + offset), low - centre, high - centre, 16)
    return f"{{{{{', '.join(map(short_pair, terms[:4]))}}}, {{{', '.join(map(DOUBLE.literal, terms[4:]))}}}}}"


def long_double_pieces(source: Source) -> None:
    erf, erfc, log_gamma = [], [], []
    for i in map(mpf, range(9)):
        erf.append(wide_piece(lambda x: mp.erf(x) / x, i / 8, (i - 0.5) / 8, (i + 0.5) / 8))
        erfc.append(wide_piece(scaled_erfc, i / 32, max(i - 0.5, mpf(0.25)) / 32, (i + 0.5) / 32))
    for width in (mpf(1) / 8, mpf(1) / 4, mpf(1) / 2):
        for i in range(8, 16):
            low, high = i * width, (i + 1) * width
            log_gamma.append(wide_piece(lambda x: mp.loggamma(x) / ((x - 1) * (x - 2)), (low + high) / 2, low, high))
    for name, rows in {"erf": erf, "erfc": erfc, "log_gamma": log_gamma}.items():
        source.table(f"{name}_pieces", rows)


def long_double_logarithm(index: int) -> str:
    inverse = rounded(mpf(128) / (128 + index), 14)
    value = -mp.log(inverse)
    return f"{{{DOUBLE.literal(inverse)}, {{{DOUBLE.parts(value, multiple(value, -38))}}}}}"


def long_double_constants() -> Source:
    source = Source("c/src/math/long_double/constants.h")
    source.define("PI", f"((pair){DOUBLE.pair(mp.pi)})")
    source.define("STIRLING_CONSTANT", f"((pair){DOUBLE.pair((mp.log(2 * mp.pi) - 1) / 2)})")
    shorts = {"PI": mp.pi, "LN_2": mp.ln2, "LN_10": mp.ln10, "LOG2_E": 1 / mp.ln2, "LOG10_E": 1 / mp.ln10}
    for name, value in (shorts | {"THIRD": mpf(1) / 3}).items():
        source.define(f"SHORT_{name}", f"((pair){short_pair(value)})")
    define_split(source, "LN_2", DOUBLE, mp.ln2, multiple(mp.ln2, -38))
    for name, step in {"EXP_STEP": mp.ln2 / 128, "EXP10_STEP": mp.log10(2) / 128}.items():
        define_split(source, name, DOUBLE, step, rounded(step, 31))
    high = multiple(mp.pi / 512, -34)
    middle = multiple(mp.pi / 512 - high, -61)
    define_split(source, "SINE_STEP", DOUBLE, mp.pi / 512 - middle, high)
    source.define("SINE_STEP_MIDDLE", f"({DOUBLE.literal(middle)})")
    source.table("powers_of_two", [short_pair(mp.power(2, mpf(i) / 128)) for i in range(128)])
    source.table("logarithms", map(long_double_logarithm, range(129)))
    source.table("cosines", [short_pair(mp.cospi(mpf(i) / 512)) for i in range(257)])
    source.table("arctangents", [short_pair(mp.atan(mpf(i) / 128)) for i in range(129)])
    source.table("cbrt_terms", map(DOUBLE.literal, interpolate(mp.cbrt, mpf(1), mpf(2), 6)))
    source.table("stirling_terms", map(DOUBLE.literal, interpolate(stirling_rest, mpf(0), mpf(1) / 64, 12)))
    long_double_pieces(source)
    return source


def lanes(values: Iterable[mpf]) -> str:
    return f"{{{', '.join(map(DOUBLE.literal, values))}}}"


def piece(function: Callable[[mpf], mpf], centre: mpf, low: mpf, high: mpf) -> str:
    """A `struct piece`, for offsets from `low` to `high`."""
    value = function(centre)

    def slope(offset: mpf) -> mpf:
        # The middle node may be the centre itself.
        offset = offset or mp.ldexp(1, -150)
        return (function(centre + offset) - value) / offset

    terms = [value, *interpolate(slope, low, high, 9)]
    # The exponent just above all the function's values, and that of the last bit of any shortened argument.
    top = mp.frexp(max(abs(function(centre + end)) for end in (low, high)) * 1.01)[1]
    last_bit = mp.frexp((centre + low) * 0.99)[1] - 26
    leading = [multiple(value, top - 53), rounded(multiple(terms[1], top - 53 - last_bit), 26)]
    terms[0] -= leading[0]
    terms[1] -= leading[1]
    # Bits that cannot affect a result are left as zeros, which compress well.
    width = mp.frexp(max(-low, high))[1]
    numbers = leading + [multiple(term, top - 70 - power * width) for power, term in enumerate(terms)]
    return f"{{{lanes(numbers[:2])}, {{{', '.join(lanes(numbers[i : i + 2]) for i in range(2, 12, 2))}}}}}"


def pieces(
    function: Callable[[mpf], mpf], first: float, last: float, origin: float, direction: int = 1, key_bits: int = 5
) -> list[str]:
    """A piece for each key from `first` to `last`."""
    rows, key = [], mpf(first)
    while key <= last:
        fraction, exponent = mp.frexp(key)
        above = mp.ldexp(1, exponent - key_bits)
        below = above / 2 if fraction == 0.5 else above
        centre = (key - origin) * direction
        # A piece at zero is fitted evenly, so that an odd function stays odd.
        ends = [-above / 2, above / 2] if centre == 0 else sorted([-below / 2 * direction, above / 2 * direction])
        rows.append(piece(function, centre, ends[0], ends[1]))
        key += above
    return rows


def piece_tables() -> Source:
    source = Source("c/src/math/pieces.c")
    tables = {
        "atan": pieces(mp.atan, 0.5, 64, 0.5),
        "asin": pieces(mp.asin, 1 / 64, 1, 1, -1),
        "tanh": pieces(mp.tanh, 0.5, 20, 0.5),
        "asinh": pieces(mp.asinh, 0.5, 17, 0.5),
        "acosh": pieces(mp.acosh, 1 / 64, 15, -1),
        "cbrt": pieces(mp.cbrt, 1, 8, 0),
        "erf": pieces(mp.erf, 0.5, 6.5, 0.5, key_bits=6),
        "erfc": pieces(lambda x: mp.erfc(x) * mp.exp(x * x), 0.5, 28, 0),
        "log_gamma": pieces(mp.loggamma, 0.5, 16, 0, key_bits=6),
    }
    for name, rows in tables.items():
        source.table(f"__klc_{name}_pieces", rows)
    return source


def sine_entry(step: int) -> str:
    values = [mp.sinpi(mpf(step) / 256), mp.cospi(mpf(step) / 256)]
    highs = [multiple(value, -26) for value in values]
    return f"{{{lanes(highs)}, {lanes(value - high for value, high in zip(values, highs))}}}"


def log_parts(value: mpf) -> str:
    return DOUBLE.parts(multiple(value, -80), multiple(value, -42))


def tangent(base: mpf, step: int) -> str:
    """A `struct tangent` of the logarithm."""
    centre = 1 + mpf(step) / 256
    value, slope = mp.log(centre, base), mp.ldexp(1 / (centre * mp.log(base)), -72)
    return f"{{{log_parts(value)}, {DOUBLE.parts(slope, rounded(slope, 10))}}}"


def bases() -> Source:
    source = Source("c/src/math/double_tables.h")
    for name, base in {"E": mp.e, "10": mpf(10)}.items():
        source.replace(rf"#define BASE_{name} [^,]*,[^,]*, (.*)\}}", log_parts(mp.log(2, base)))
    return source


def series() -> Source:
    def logarithm(r: mpf) -> mpf:
        return (mp.log1p(r) - r) / r**2 if r else mpf(-0.5)

    source = Source("c/src/math/series.h")
    # pow leaves a little more than half a step.
    exp_end, log_end = mp.ln2 / 256 * 1.1, mpf(1) / 512
    tables = {
        "exp_terms": interpolate(lambda r: (mp.expm1(r) - r) / r**2, -exp_end, exp_end, 4),
        "log_terms": interpolate(logarithm, -log_end, log_end, 5),
        "asin_terms": interpolate(lambda square: (mp.asin(mp.sqrt(square)) / mp.sqrt(square) - 1) / square, mpf(0), mpf(1) / 64, 7),
        "rough_log_terms": interpolate(logarithm, -log_end, log_end, 3),
    }
    for name, values in tables.items():
        source.table(name, map(DOUBLE.literal, values))
    # Being exact here, nine tenths of the way out, balances the errors on either side.
    r = SINE_STEP / 2 * 0.9
    source.define("ROUGH_COSINE_TERM", f"({DOUBLE.literal((mp.cos(r) - 1) / r**2)})")
    source.define("ROUGH_SINE_TERM", f"({DOUBLE.literal((mp.sin(r) - r) / r**3)})")
    return source


def double_tables() -> Source:
    source = Source("c/src/math/double_tables.c")
    source.table("__klc_exp_table", [DOUBLE.pair(mp.power(2, mpf(i) / 128)) for i in range(128)])
    inverses = [round(Fraction(256 * 128, 128 + i)) for i in range(129)]
    source.table("__klc_log_inverses", map(str, inverses))
    logarithms = [mp.log(mpf(256) / inverse) for inverse in inverses]
    source.table("__klc_log_table", [f"{{{DOUBLE.parts(value, multiple(value, -42))}}}" for value in logarithms])
    for name, base in {"log": mp.e, "log2": mpf(2), "log10": mpf(10)}.items():
        source.table(f"__klc_{name}_tangents", [tangent(base, step) for step in range(257)])
    source.table("__klc_sine_table", map(sine_entry, range(640)))
    return source


def steps_per_radian(exponent: int) -> str:
    # The last bit of the float, times 2^top, is a whole turn.
    top = 9 - (exponent - 23)
    rest = mp.fmod(1 / SINE_STEP, mp.ldexp(1, top))
    high = multiple(rest, top - 29)
    middle = multiple(rest - high, top - 58)
    return lanes([high, middle, multiple(rest - high - middle, top - 100)])


def float_tables() -> Source:
    source = Source("c/src/math/float_tables.h")
    centres = [1 + mpf(step) / 256 for step in range(257)]
    source.table("rough_tangents", [lanes([mp.log(x, 2), mp.ldexp(1 / (x * mp.ln2), -72)]) for x in centres])
    source.table("steps_per_radian", map(steps_per_radian, range(17, 128)))
    return source


def words(number: int, count: int) -> list[str]:
    """64 bits at a time, the most significant first."""
    return [f"0x{number >> 64 * place & (2**64 - 1):016x}" for place in reversed(range(count))]


def inverse_turn() -> Source:
    source, count = Source("c/src/math/integers.c"), 260
    with mp.workprec(64 * (count + 2)):
        source.table("inverse_turn", words(int(mp.ldexp(1 / (2 * mp.pi), 64 * count)), count + 2))
    return source


def powers_of_ten() -> Source:
    rows = []
    for exponent in range(-342, 325):
        scaled = int(Fraction(10) ** exponent * 2**2000)
        rows.append(f"{{{', '.join(words(scaled >> scaled.bit_length() - 128, 2))}}}")
    source = Source("c/src/number/powers.c")
    source.table("__klc_power_significands", rows)
    return source


def property_of(code: int) -> int | None:
    """Its `enum property` of unicode.h, unless it is unassigned."""
    category = unicodedata.category(chr(code))
    if category in ("Cc", "Cs", "Zl", "Zp") or code & 0xFFFF >= 0xFFFE:
        return 0
    if category == "Cn":
        return None
    is_letter = category[0] == "L" or category in ("Nl", "Nd", "Mc") or category == "Mn" and 0x900 <= code <= 0x1AAF
    kind = 1 if is_letter else 2
    if category in ("Mn", "Me", "Cf") and code != 0xAD or 0x1160 <= code <= 0x11FF:
        return kind + 4
    return kind + 2 if unicodedata.east_asian_width(chr(code)) in ("W", "F") else kind


def property_runs() -> list[str]:
    rows, current = [], None
    for code in range(0x80, CODE_POINTS):
        found = property_of(code)
        if found is not None and found != current:
            rows.append(f"0x{code * 8 + found:06x}")
            current = found
    return rows


# Python gives the full mappings, a few of which are several letters. These two find the simple ones from them.
def simple_lower(letter: str) -> str:
    return letter.lower()[0]


def simple_upper(letter: str) -> str:
    for mapped in (letter.upper(), letter.title()):
        if len(mapped) == 1:
            return mapped
    return letter


@dataclass
class CaseRun:
    """Every `step`th code point from `first` to `last` changes case by adding `delta`."""

    first: int
    last: int
    step: int
    delta: int


def case_runs(mapping: Callable[[str], str]) -> list[CaseRun]:
    runs: list[CaseRun] = []
    for code in range(0x80, CODE_POINTS):
        delta = ord(mapping(chr(code))) - code
        if delta == 0:
            continue
        if runs and runs[-1].delta == delta:
            run = runs[-1]
            gap = code - run.last
            if gap == run.step or run.first == run.last and gap == 2:
                run.last, run.step = code, gap
                continue
        runs.append(CaseRun(code, code, 1, delta))
    return runs


def characters() -> list[Source]:
    """C and KL each get the case runs in their own form, so that neither library links the other."""
    c, kl = Source("c/src/locale/unicode.c"), Source("kl/runtime/case_tables.kl")
    c.table("__klc_property_runs", property_runs())
    for case, runs in (("lower", case_runs(simple_lower)), ("upper", case_runs(simple_upper))):
        rows = [f"{{{run.first:#x}, {run.last - run.first + 1}, {run.step}, {run.delta}}}" for run in runs]
        c.table(f"__klc_to_{case}_runs", rows + [f"{{{CODE_POINTS:#x}, 0, 1, 0}}"])
        # The underscores keep each run on one line.
        rows = [f"(0x{run.first:X},_{run.last - run.first},_{run.step},_{run.delta})," for run in runs]
        lines = textwrap.fill(" ".join(rows), 120, initial_indent="    ", subsequent_indent="    ")
        kl.replace(rf"(?s)static to_{case}: (.*?)\n\];", f"[{len(runs)}]Run = [\n{lines.replace('_', ' ')}")
    return [c, kl]


def main() -> int:
    sources = [
        double_constants(),
        long_double_constants(),
        double_tables(),
        bases(),
        float_tables(),
        series(),
        piece_tables(),
        inverse_turn(),
        powers_of_ten(),
    ]
    if unicodedata.unidata_version == UNICODE_VERSION:
        sources += characters()
    else:
        print(f"skipped the character tables: this Python has Unicode {unicodedata.unidata_version}", file=sys.stderr)
    status = 0
    for source in sources:
        text = source.formatted()
        if text == source.path.read_text():
            continue
        if "--check" in sys.argv:
            print(f"{source.path} is not what tools/tables.py writes", file=sys.stderr)
            status = 1
        else:
            source.path.write_text(text)
    return status


if __name__ == "__main__":
    sys.exit(main())
