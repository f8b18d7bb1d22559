"""Print what CPython makes of random input to each codec, for TestAgreesWithCPython.

Usage: $CPYTHON generate.py [CASES_PER_CODEC] > cpython.tsv
"""

import codecs
import random
import sys
import warnings
from collections.abc import Callable

ENCODINGS = [
    "utf-8", "ascii", "latin-1", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le",
    "utf-32-be", "utf-7", "unicode-escape", "raw-unicode-escape",
]  # fmt: skip
DECODE_HANDLERS = ["strict", "ignore", "replace", "backslashreplace", "surrogateescape", "surrogatepass"]
ENCODE_HANDLERS = [*DECODE_HANDLERS, "xmlcharrefreplace", "namereplace"]
ALPHABET = "aZ+-\\~ '\n\0\x7f\x80\xe9\xff\u0100\u20ac\ufeff\ud800\udbff\udc00\udc80\udcff\U0001f40d\U0010ffff"
FRAGMENTS = [
    *(rb"\ \\ \x \u \U \N \N{ } \N{DASH} \N{snake} \7 \400 \z \n 00 0011 d8 F g + - +AO +2D0 3A /".split()),
    *(bytes([b]) for b in b"\n\0\x80\x90\xa0\xbf\xc0\xc2\xd8\xdc\xe0\xed\xf0\xf4\xf5\xfe\xff"),
]


def random_text(rng: random.Random) -> str:
    return "".join(rng.choices(ALPHABET, k=rng.randrange(6)))


def random_data(rng: random.Random, encoding: str) -> bytes:
    data = bytearray(random_text(rng).encode(encoding, "surrogatepass" if "utf" in encoding else "ignore"))
    for _ in range(rng.randrange(4)):
        at = rng.randrange(len(data) + 1)
        data[at : at + rng.randrange(3)] = rng.choice(FRAGMENTS)
    return bytes(data[: rng.choice([len(data), rng.randrange(len(data) + 1)])])


def hex_text(text: str) -> str:
    return text.encode("utf-8", "surrogatepass").hex()


def decode(encoding: str, data: bytes, handler: str, final: bool) -> str:
    function = getattr(codecs, encoding.replace("-", "_") + "_decode")
    text, consumed = function(data, handler) if encoding in ("ascii", "latin-1") else function(data, handler, final)
    return f"{hex_text(text)} {consumed}"


def encode(encoding: str, text: str, handler: str) -> str:
    return text.encode(encoding, handler).hex()


def unescape(data: bytes, handler: str) -> str:
    return bytes(codecs.escape_decode(data, handler)[0]).hex()


def outcome(function: Callable[..., str], *args: object) -> str:
    try:
        return function(*args)
    except ValueError as error:
        return str(error)


def main() -> None:
    warnings.simplefilter("ignore")
    rng = random.Random(1)
    for _ in range(int(sys.argv[1]) if len(sys.argv) > 1 else 60):
        for encoding in ENCODINGS:
            text, handler = random_text(rng), rng.choice(ENCODE_HANDLERS)
            print("encode", encoding, handler, hex_text(text), outcome(encode, encoding, text, handler), sep="\t")
            for verb in ("decode", "feed"):
                data, handler = random_data(rng, encoding), rng.choice(DECODE_HANDLERS)
                result = outcome(decode, encoding, data, handler, verb == "decode")
                print(verb, encoding, handler, data.hex(), result, sep="\t")
        data, handler = random_data(rng, "unicode-escape"), rng.choice(DECODE_HANDLERS[:4])
        print("unescape", "ascii", handler, data.hex(), outcome(unescape, data, handler), sep="\t")


if __name__ == "__main__":
    main()
