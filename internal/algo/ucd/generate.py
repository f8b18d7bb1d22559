"""Write this package's tables by asking the running CPython about every code point.

Run it through `go generate`, with the variable CPYTHON naming the reference interpreter.
"""

import _sre
import ctypes
import itertools
import os
import struct
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Final, Literal

HERE = Path(__file__).parent
CHARS = [chr(code) for code in range(sys.maxunicode + 1)]
HANGUL = range(0xAC00, 0xD7A4)
BLOCK_SIZE = 128  # 1 << blockShift in table.go
NAMES_PER_BLOCK = 16  # namesPerBlock in names.go
FIRST_ALIAS, FIRST_SEQUENCE, END_OF_SEQUENCES = 0xF0000, 0xF0200, 0xF1000
FORMS: Final[Sequence[Literal["NFC", "NFD", "NFKC", "NFKD"]]] = ("NFC", "NFD", "NFKC", "NFKD")
SIGMA, FINAL_SIGMA = "\u03a3", "\u03c2"


def quote(text: str) -> str:
    """Return text as an ASCII Go string literal."""
    return '"' + "".join(quote_char(c) for c in text) + '"'


def quote_char(c: str) -> str:
    if " " <= c <= "~" and c not in '"\\':
        return c
    return f"\\u{ord(c):04x}" if c <= "\uffff" else f"\\U{ord(c):08x}"


def array(name: str, kind: str, items: Iterable[str], per_line: int = 1) -> str:
    lines = "".join(f"\t{', '.join(row)},\n" for row in itertools.batched(items, per_line, strict=False))
    return f"var {name} = [...]{kind}{{\n{lines}}}\n"


def flags(**bits: bool) -> str:
    return " | ".join(name for name, on in bits.items() if on) or "0"


def uint16s(values: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(values)}H", *values)


def write_index(name: str, records: dict[str, int], describe: Callable[[str], str]) -> None:
    """Write the two-level table from code point to record number, adding to records."""
    numbers = [records.setdefault(describe(c), len(records)) for c in CHARS]
    blocks: dict[tuple[int, ...], int] = {}
    top = [blocks.setdefault(block, len(blocks)) for block in itertools.batched(numbers, BLOCK_SIZE, strict=True)]
    (HERE / "data" / f"{name}.bin").write_bytes(uint16s([*top, *itertools.chain(*blocks)]))


def case_maps(c: str) -> tuple[str, str, str, str]:
    return c.lower(), c.upper(), c.title(), c.casefold()


def has_long_case(c: str) -> bool:
    return any(len(mapped) > 1 for mapped in case_maps(c))


def is_case_ignorable(c: str) -> bool:
    """The property shows only in how lower() picks the final sigma: it looks through such characters."""
    return f"A{c}{SIGMA}".lower()[-1] == FINAL_SIGMA and f"{c}{SIGMA}".lower()[-1] != FINAL_SIGMA


def describe_traits(c: str) -> str:
    bits = flags(
        alpha=c.isalpha(),
        decimal=c.isdecimal(),
        digit=c.isdigit(),
        numeric=c.isnumeric(),
        lower=c.islower(),
        upper=c.isupper(),
        title=c.istitle() and not c.isupper(),
        caseIgnorable=is_case_ignorable(c),
        space=c.isspace(),
        lineBreak=c.splitlines() != [c],
        printable=c.isprintable(),
        xidStart=c.isidentifier() and c != "_",
        xidContinue=f"a{c}".isidentifier(),
        longCase=has_long_case(c),
    )
    assert _sre.unicode_tolower(ord(c)) == ord(c.lower()[0])
    deltas = ", ".join(str(ord(mapped[0]) - ord(c)) for mapped in case_maps(c))
    return f"{{{bits}, {unicodedata.digit(c, -1)}, [4]int32{{{deltas}}}}}"


def trait_tables() -> Iterator[str]:
    records: dict[str, int] = {}
    write_index("traits", records, describe_traits)
    yield array("traitRecords", "traits", records)
    yield array("latin1Traits", "uint8", (str(records[describe_traits(c)]) for c in CHARS[:256]), 16)
    rows = (f"{{{ord(c):#x}, [4]string{{{', '.join(map(quote, case_maps(c)))}}}}}" for c in CHARS if has_long_case(c))
    yield array("longCases", "longCaseMaps", rows)


def decomposition(c: str) -> tuple[str, str]:
    """Return the compatibility tag, if any, and the one-step decomposition. Hangul is left to arithmetic."""
    fields = [] if ord(c) in HANGUL else unicodedata.decomposition(c).split()
    tag = fields.pop(0) if fields and fields[0].startswith("<") else ""
    return tag, "".join(chr(int(field, 16)) for field in fields)


def compositions() -> list[tuple[str, str]]:
    candidates = ((decomposition(c), c) for c in CHARS if unicodedata.decomposition(c))
    return sorted(
        (pair, c) for (tag, pair), c in candidates if not tag and len(pair) == 2 and unicodedata.is_normalized("NFC", c)
    )


def property_tables() -> Iterator[str]:
    jamo = {c for code in HANGUL for c in unicodedata.normalize("NFD", chr(code))[1:]}
    joins_previous = jamo | {pair[1] for pair, _ in compositions()}

    def unstable_forms(c: str) -> str:
        changes = {form: unicodedata.normalize(form, c) != c for form in FORMS}
        changes["NFC"] |= unicodedata.normalize("NFD", c)[0] in joins_previous
        changes["NFKC"] |= unicodedata.normalize("NFKD", c)[0] in joins_previous
        return flags(**{f"form{form[2:]}": on for form, on in changes.items()})

    def describe(db: Any, c: str) -> str:
        names = ", ".join(f'"{name}"' for name in (db.category(c), db.bidirectional(c), db.east_asian_width(c)))
        numbers = f"{db.numeric(c, 'noNumber')}, {db.decimal(c, -1)}, {db.combining(c)}"
        return f"{{{names}, {numbers}, {'true' if db.mirrored(c) else 'false'}, {unstable_forms(c)}}}"

    records: dict[str, int] = {}
    write_index("properties", records, lambda c: describe(unicodedata, c))
    write_index("properties-3.2", records, lambda c: describe(unicodedata.ucd_3_2_0, c))
    yield array("propertyRecords", "Properties", records)


def normalization_tables() -> Iterator[str]:
    tags = {"": 0}
    entries, text = bytearray(), bytearray()
    corrected = []
    for c in CHARS:
        tag, parts = decomposition(c)
        if not parts:
            continue
        encoded = parts.encode()
        entries += struct.pack("<IHBB", ord(c), len(text), len(encoded), tags.setdefault(tag, len(tags)))
        text += encoded
        old = unicodedata.ucd_3_2_0.normalize("NFD", c)
        if old not in (c, unicodedata.normalize("NFD", c)):
            corrected.append(f"{{{ord(c):#x}, {ord(old):#x}}}")
    (HERE / "data" / "decompositions.bin").write_bytes(entries)
    (HERE / "data" / "decomposition-text.bin").write_bytes(text)
    pairs = (struct.pack("<III", ord(pair[0]), ord(pair[1]), ord(c)) for pair, c in compositions())
    (HERE / "data" / "compositions.bin").write_bytes(b"".join(pairs))
    yield array("decompositionTags", "string", map(quote, tags), 6)
    yield array("decompositionsBeforeCorrection", "[2]rune", corrected)


def hidden_names() -> dict[int, str]:
    """Return the aliases and sequence names, which only the module's C interface can list."""
    get_pointer = ctypes.pythonapi.PyCapsule_GetPointer
    get_pointer.restype = ctypes.POINTER(ctypes.c_void_p)
    get_pointer.argtypes = [ctypes.py_object, ctypes.c_char_p]
    api = get_pointer(vars(unicodedata)["_ucnhash_CAPI"], b"unicodedata._ucnhash_CAPI")
    get_name = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_uint32, ctypes.c_char_p, ctypes.c_int, ctypes.c_int)(api[0])
    buffer = ctypes.create_string_buffer(256)
    return {
        code: buffer.value.decode() for code in range(FIRST_ALIAS, END_OF_SEQUENCES) if get_name(code, buffer, 255, 1)
    }


def write_names(names: dict[int, str]) -> None:
    """Write the names in alphabetical order, each as what it adds to the one before, with their indexes."""
    codes = sorted(names, key=names.__getitem__)
    text, offsets = bytearray(), bytearray()
    for block in itertools.batched(codes, NAMES_PER_BLOCK, strict=False):
        offsets += struct.pack("<I", len(text))
        previous = ""
        for code in block:
            shared = len(os.path.commonprefix([previous, names[code]]))
            previous = names[code]
            text += bytes([shared, len(previous) - shared]) + previous[shared:].encode()
    (HERE / "data" / "name-text.bin").write_bytes(text)
    (HERE / "data" / "name-blocks.bin").write_bytes(offsets)
    (HERE / "data" / "name-codes.bin").write_bytes(b"".join(struct.pack("<I", code) for code in codes))
    (HERE / "data" / "names-by-code.bin").write_bytes(uint16s(sorted(range(len(codes)), key=codes.__getitem__)))


def name_tables() -> Iterator[str]:
    hidden = hidden_names()
    names = dict(hidden)
    ranges: list[tuple[int, int, str]] = []
    for code, c in enumerate(CHARS):
        name = unicodedata.name(c, "")
        prefix = name.removesuffix(f"{code:04X}")
        if prefix.endswith("-"):
            first = ranges.pop()[0] if ranges and ranges[-1][1:] == (code - 1, prefix) else code
            ranges.append((first, code, prefix))
        elif name and code not in HANGUL:
            names[code] = name
    write_names(names)
    yield array("numberedNames", "numberedRange", (f'{{{lo:#x}, {hi:#x}, "{prefix}"}}' for lo, hi, prefix in ranges))
    targets = {code: unicodedata.lookup(name) for code, name in hidden.items()}
    yield array("aliasTargets", "rune", (f"{ord(c):#x}" for code, c in targets.items() if code < FIRST_SEQUENCE), 12)
    yield array("namedSequences", "string", (quote(s) for code, s in targets.items() if code >= FIRST_SEQUENCE), 4)


def main() -> None:
    parts = [
        "// Code generated by generate.py. DO NOT EDIT.\n\npackage ucd\n",
        f'const currentVersion = "{unicodedata.unidata_version}"\n',
        *trait_tables(),
        *property_tables(),
        *normalization_tables(),
        *name_tables(),
    ]
    (HERE / "tables_gen.go").write_text("\n".join(parts))


if __name__ == "__main__":
    main()
