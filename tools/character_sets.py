#!/usr/bin/python3
"""Writes the packed tables of the Chinese, Japanese and Korean encodings, from Python's codecs.

    tools/character_sets.py            rewrites the tables
    tools/character_sets.py --check    fails if they are not what this would write

lib/c/src/locale/character_sets.h describes the format. Where the codecs and Linux's iconv disagree, a set's
corrections follow the latter.
"""

import sys
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

OUTPUT = Path(__file__).resolve().parent.parent / "lib/c/src/locale/character_set_tables.c"
HEAD = """/* tools/character_sets.py writes this file. */
#include "character_sets.h"

/* clang-format off */
"""

END, SKIP, ANY, RUN, STEP, IDEOGRAPH = 0, 1, 2, 3, 32, 174
LONGEST_RUN, LONGEST_STEP = STEP - RUN, IDEOGRAPH - STEP + 1
IDEOGRAPHS = range(0x4E00, 0xA000)
THREE_BYTE_PREFIX = 0x8F

# From codes to characters, or the other way.
Mapping = dict[int, int]


@dataclass
class CharacterSet:
    name: str
    codec: str
    base: str | None = None
    # What codes decode to, if not what the codec says. 0 is for nothing.
    corrections: Mapping = field(default_factory=dict)
    # The codes of characters that no code decodes to, or that several do and the lowest is not the one to use.
    choices: Mapping = field(default_factory=dict)


def spellings(codec: str) -> Iterable[tuple[int, bytes]]:
    """Every code that there might be, with its bytes."""
    for code in [*range(1, 0x100), *range(0x8100, 0x10000)]:
        spelling = code.to_bytes(1 if code < 0x100 else 2, "big")
        if codec == "euc_jp" and code > 0xFF and not code & 0x80:
            spelling = bytes([THREE_BYTE_PREFIX, code >> 8, code & 0xFF | 0x80])
        yield code, spelling


def decoded(codec: str) -> Mapping:
    characters = {}
    for code, spelling in spellings(codec):
        try:
            text = spelling.decode(codec)
        except UnicodeDecodeError:
            continue
        if len(text) == 1:
            characters[code] = ord(text)
    return characters


def unchanged(codes: Iterable[int]) -> Mapping:
    return {code: code for code in codes}


def big5_private_use() -> Mapping:
    """Vendors fill these rows each in their own way."""
    codes = [code for code in range(0xC6A1, 0xC8FF) if 0x40 <= code & 0xFF <= 0x7E or 0xA1 <= code & 0xFF <= 0xFE]
    return {code: 0xF6B1 + number for number, code in enumerate(codes)}


def cp932_choices() -> Mapping:
    """Windows never writes rows 0xed and 0xee, which repeat other rows."""
    characters = decoded("cp932")
    repeated = {character for code, character in characters.items() if code >> 8 in (0xED, 0xEE)}
    choices: Mapping = {}
    for code, character in characters.items():
        if character in repeated and code >> 8 not in (0xED, 0xEE):
            choices.setdefault(character, code)
    as_in_jis = {0xA2: 0x8191, 0xA3: 0x8192, 0xAC: 0x81CA, 0x2016: 0x8161, 0x2212: 0x817C, 0x301C: 0x8160}
    return choices | as_in_jis | YEN_AND_OVERLINE | {0x2014: 0x815C}


CONTROLS = range(0x80, 0xA0)
YEN_AND_OVERLINE = {0xA5: 0x5C, 0x203E: 0x7E}
SETS = [
    CharacterSet(
        "SHIFT_JIS",
        "shift_jis",
        corrections={0x5C: 0xA5, 0x7E: 0x203E},
        choices={0x5C: 0x5C, 0x7E: 0x7E, 0xFFE0: 0x8191, 0xFFE1: 0x8192, 0xFFE2: 0x81CA},
    ),
    CharacterSet("CP932", "cp932", "SHIFT_JIS", dict.fromkeys([0x80, 0xA0, 0xFD, 0xFE, 0xFF], 0), cp932_choices()),
    CharacterSet("EUC_JP", "euc_jp", None, unchanged(CONTROLS) | {0x8E: 0, 0x8F: 0, 0xA237: 0xFF5E}, YEN_AND_OVERLINE),
    CharacterSet("GB2312", "gb2312"),
    CharacterSet("GBK", "gbk", "GB2312", {0x80: 0x20AC}),
    CharacterSet("GB18030", "gb18030", "GBK"),
    CharacterSet("BIG5", "cp950", None, big5_private_use() | {0x80: 0x80}, {0x5341: 0xA451, 0x5345: 0xA4CA}),
    CharacterSet("EUC_KR", "euc_kr", None, unchanged(CONTROLS) | {0xA2E8: 0x327E, 0xA4D4: 0x3164}, {0x20A9: 0xA3DC}),
    CharacterSet("CP949", "cp949", "EUC_KR"),
]


def pair(number: int) -> list[int]:
    return [number >> 8, number & 0xFF]


def pack(changes: Mapping) -> list[int]:
    packed: list[int] = []
    next_code = previous = run = 0
    for code, character in sorted(changes.items()):
        if code != next_code:
            packed += [SKIP, *pair(code)]
            run = 0
        step = character - previous
        if step == 1 and 0 < run < LONGEST_RUN:
            packed[-1] += 1
        elif step == 1:
            packed.append(RUN)
            run = 0
        elif 2 <= step <= LONGEST_STEP:
            packed.append(STEP + step - 2)
        elif character in IDEOGRAPHS:
            packed += pair((IDEOGRAPH << 8) + character - IDEOGRAPHS.start)
        else:
            packed += [ANY, *pair(character)]
        next_code, previous, run = code + 1, character, run + 1 if step == 1 else 0
    return [*packed, END]


def source() -> str:
    text = HEAD
    unpacked: dict[str | None, Mapping] = {None: {}}
    for each in SETS:
        own = unpacked[each.name] = decoded(each.codec) | each.corrections
        base = unpacked[each.base]
        packed = pack({code: own.get(code, 0) for code in own | base if own.get(code, 0) != base.get(code, 0)})
        for character, code in sorted(each.choices.items()):
            packed += pair(character) + pair(code)
        lines = textwrap.fill(" ".join(map(str, packed + pair(0))), 119).replace(" ", ",").replace("\n", ",\n")
        text += f"static const unsigned char {each.name.lower()}[] = {{\n{lines}}};\n\n"
    text += "const struct packed_set __klc_packed_sets[SET_COUNT] = {\n"
    for each in SETS:
        text += f"    [{each.name}] = {{{each.base or 'NO_SET'}, {each.name.lower()}}},\n"
    return text + "};\n"


def main() -> int:
    if "--check" not in sys.argv:
        OUTPUT.write_text(source())
    elif OUTPUT.read_text() != source():
        print(f"{OUTPUT} is not what tools/character_sets.py writes", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
