"""JSON, whole and damaged, through jiter with every option, and through pydantic's core."""

import json

import jiter
from cases import COUNT, chance, mutate, options, outcome, pick, report, rng, some
from pydantic_core import SchemaValidator, from_json

PIECES = [bytes([c]) for c in b'[]{},:"\\ \n\t-+.eE019untfNI\0\x1f\x7f\x80\xc3\xed\xf0\xff']
PIECES += [b"\\u", b"\\ud83d", b"\\ude00", b"\\u00e9", b"null", b"-Infinity", "é€".encode()]


def number():
    whole = pick(["0", str(rng.randrange(10 ** rng.randint(1, 25)))])
    if chance(0.01):
        whole = "7" * rng.randint(4297, 4330)
    fraction = pick(["", "." + pick("05") + some("0123456789", 18)])
    return pick(["", "-"]) + whole + fraction + pick(["", "", "", "e5", "E-320", "e+400"])


def string():
    return json.dumps(some('abcdefgh "\\\n/é€😀\x7f\u0301', pick([1, 4, 30, 80])), ensure_ascii=chance(0.5))


def value(depth):
    kind, comma = rng.randrange(6 if depth else 4), pick([",", " ,\n "])
    if kind == 4:
        return "[" + comma.join(value(depth - 1) for _ in range(rng.randint(0, 4))) + "]"
    if kind == 5:
        return (
            "{" + comma.join(string() + pick([":", " : "]) + value(depth - 1) for _ in range(rng.randint(0, 4))) + "}"
        )
    return [number, number, string, lambda: pick(["true", "false", "null", "NaN", "Infinity", "-Infinity"])][kind]()


anything = SchemaValidator({"type": "any"})
for _ in range(COUNT):
    depth = rng.randint(197, 202) if chance(0.02) else rng.randint(0, 1)
    document = mutate(("[" * depth + value(3) + "]" * depth).encode(), PIECES)
    settings = options(
        0.3,
        allow_inf_nan=[False],
        cache_mode=[True, False, "all", "keys", "none"],
        partial_mode=[True, "on", "off", "trailing-strings", "trailing-strings"],
        catch_duplicate_keys=[True],
        float_mode=["float", "decimal", "lossless-float"],
    )
    report(document, settings, outcome(jiter.from_json, document, **settings))
    partial = settings.get("partial_mode", False)
    report(document, partial, outcome(pick([from_json, anything.validate_json]), document, allow_partial=partial))
