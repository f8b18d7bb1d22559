"""Record how CPython matches random patterns: generate.py COUNT > cases.jsonl."""

import json
import random
import re
import sys
from re import _compiler, _parser  # type: ignore[attr-defined]

ATOMS = [*"aaabbcK\u00e9.", "ab", r"\n", r"\w", r"\W", r"\s", r"\d", "[ab]", "[^a]", "[^b\u00e9]", "[a-k\u20ac]"]
ANCHORS = ["", "^", "$", r"\A", r"\Z", r"\b", r"\B", "(?<=a)", "(?<!\u00e9)", "(?<=..)", "(?!)"]
GROUPS = ["(", "(", "(", "(?:", "(?:", "(?>", "(?=", "(?!", "(?i:"]
COUNTS = ["*", "*", "+", "+", "?", "{2}", "{0,2}", "{1,3}", "{2,}", "{0}"]
LETTERS = "aaaabbbcAk \n1\u00e9\u00c9\u20ac\u212a"


def item(rng: random.Random, depth: int) -> str:
    kind = rng.random()
    if kind < 0.1:
        return rng.choice(ANCHORS)
    if kind < 0.14:
        text = r"\1"
    elif kind < 0.17 and depth:
        text = f"(?(1){sequence(rng, depth - 1)}{rng.choice(['', '|' + sequence(rng, depth - 1)])})"
    elif kind < 0.5 and depth:
        text = rng.choice(GROUPS) + "|".join(sequence(rng, depth - 1) for _ in range(rng.choice([1, 1, 2, 2, 4]))) + ")"
    else:
        text = rng.choice(ATOMS)
    if rng.random() < 0.45:
        text += rng.choice(COUNTS) + rng.choice(["", "", "", "?", "?", "+"])
    return text


def sequence(rng: random.Random, depth: int) -> str:
    return "".join(item(rng, depth) for _ in range(rng.randint(1, 3)))


def describe(match: re.Match[str] | re.Match[bytes] | None) -> str:
    """Return the spans, as byte offsets, and the last group."""
    if match is None:
        return ""
    subject = match.string
    offsets = [i for span in match.regs for i in span]
    if isinstance(subject, str):
        offsets = [len(subject[:i].encode()) if i > 0 else i for i in offsets]
    return f"[{' '.join(map(str, offsets))}]{match.lastindex or 0}"


def record(rng: random.Random) -> dict[str, object]:
    source = rng.choice(["", "", "", "(?i)", "(?m)", "(?s)", "(?ai)"]) + sequence(rng, 2)
    text = rng.random() < 0.8
    pattern = re.compile(source if text else source.encode())
    results = {}
    for _ in range(4):
        subject = "".join(rng.choices(LETTERS, k=rng.randint(0, 8)))
        s = subject if text else subject.encode()
        results[subject] = ";".join(map(describe, [pattern.match(s), pattern.fullmatch(s), *pattern.finditer(s)]))
    code = _compiler._code(_parser.parse(pattern.pattern), 0)
    return {"source": source, "text": text, "groups": pattern.groups, "code": code, "results": results}


def main() -> None:
    rng = random.Random(1)
    remaining = int(sys.argv[1])
    while remaining:
        try:
            print(json.dumps(record(rng), separators=(",", ":")))
        except (re.PatternError, SystemError):
            continue
        remaining -= 1


if __name__ == "__main__":
    main()
