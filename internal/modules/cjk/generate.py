"""Writes the tables in data/ by asking CPython's codecs about every sequence and character.

table.go describes the format.
"""

import itertools
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

STATELESS = """big5 big5hkscs cp932 cp949 cp950 euc_jis_2004 euc_jisx0213 euc_jp euc_kr gb18030 gb2312 gbk johab
shift_jis shift_jis_2004 shift_jisx0213"""
ISO2022 = "jp jp_1 jp_2 jp_2004 jp_3 jp_ext kr"
WIDE = 0x80  # marks a character set whose characters take two bytes
ILLEGAL = ""  # the text of a sequence that is an error as a whole
BYTES = [bytes([n]) for n in range(256)]

type Pairs = set[tuple[bytes, str]]


def decode(data: bytes, codec: str) -> str | UnicodeDecodeError:
    try:
        return data.decode(codec)
    except UnicodeDecodeError as error:
        return error


def is_incomplete(data: bytes, codec: str) -> bool:
    result = decode(data, codec)
    return not isinstance(result, str) and result.reason.startswith("incomplete")


def encodings(codec: str, decoded: Pairs) -> Iterator[tuple[bytes, str]]:
    """Yields every character that the codec encodes, and the pairs that it encodes as one."""
    planes = range(0x10000) if codec == "gb18030" else range(0x30000)
    for text in itertools.chain(map(chr, planes), {text for _, text in decoded if len(text) == 2}):
        if data := text.encode(codec, "ignore"):
            yield data, text


def stateless(codec: str) -> tuple[bytes, Pairs, Pairs]:
    widths = bytes(next(n for n in (1, 2, 3) if not is_incomplete(lead + b" " * (n - 1), codec)) for lead in BYTES)
    decoded: Pairs = set()
    for lead, width in zip(BYTES, widths, strict=True):
        for rest in itertools.product(BYTES, repeat=width - 1):
            data = lead + b"".join(rest)
            result = decode(data, codec)
            if isinstance(result, str):
                decoded.add((data, result))
            elif result.end > 1 and result.reason.startswith("illegal"):
                decoded.add((data, ILLEGAL))
    encoded = {(data, text) for data, text in encodings(codec, decoded) if len(data) <= 4}
    decoded |= {(data, data.decode(codec)) for data, _ in encoded if len(data) == 4}
    return widths, decoded, encoded


def designation(charset: int) -> bytes:
    return (b"\x1b$(" if charset & WIDE else b"\x1b(") + BYTES[charset & ~WIDE]


def iso2022(codec: str) -> tuple[bytes, Pairs, Pairs]:
    widths = bytearray(256)
    decoded: Pairs = set()
    for charset in (final | wide for final in range(ord("@"), ord("Z") + 1) for wide in (0, WIDE)):
        if decode(designation(charset), codec) != "":
            continue
        widths[charset] = 2 if charset & WIDE else 1
        for parts in itertools.product(BYTES[0x20:0x80], *[BYTES] * (widths[charset] - 1)):
            data = b"".join(parts)
            if isinstance(text := decode(designation(charset) + data, codec), str):
                decoded.add((BYTES[charset] + data, text))
    if codec == "iso2022_jp_2":
        for g2, byte in itertools.product((b"A", b"B", b"F"), BYTES):
            if isinstance(text := decode(b"\x1b." + g2 + b"\x1bN" + byte, codec), str):
                decoded.add((b"N" + g2 + byte, text))
    encoded: Pairs = set()
    for data, text in encodings(codec, decoded):
        if not text.isascii():
            body = data.removesuffix(b"\x1b(B").replace(b"\x0e", b"").replace(b"\x0f", b"").lstrip(b"\x1b$()")
            encoded.add((BYTES[body[0] | (WIDE if data[1:2] == b"$" else 0)] + body[1:], text))
    return bytes(widths), decoded, encoded


def varint(n: int) -> bytes:
    n = ~(n << 1) if n < 0 else n << 1
    out = bytearray()
    while n >= 0x80:
        out.append(n & 0x7F | 0x80)
        n >>= 7
    return bytes(out) + BYTES[n]


def section(pairs: Pairs) -> bytes:
    rows = sorted(
        (int.from_bytes(b"\1" + data), ord(text[0]) if text else -1, ord(text[1:] or "\0")) for data, text in pairs
    )
    columns = ([0, *(row[i] for row in rows)] for i in range(3))
    return varint(len(rows)) + b"".join(varint(b - a) for column in columns for a, b in itertools.pairwise(column))


def main() -> None:
    if sys.implementation.name != "cpython" or sys.version_info[:2] != (3, 14):
        sys.exit("run this with CPython 3.14")
    for codec in STATELESS.split() + ["iso2022_" + name for name in ISO2022.split()]:
        widths, decoded, encoded = iso2022(codec) if codec.startswith("iso2022") else stateless(codec)
        table = widths + section(decoded & encoded) + section(decoded - encoded) + section(encoded - decoded)
        (Path(__file__).parent / "data" / codec).write_bytes(zlib.compress(table, 9, -15))


if __name__ == "__main__":
    main()
