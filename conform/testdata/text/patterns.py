"""Patterns in the dialect rust-regex, whole and damaged, and the texts that they accept."""

from cases import COUNT, chance, mutate, outcome, pick, report, rng, some
from pydantic_core import SchemaValidator, ValidationError

LETTERS = "aabbABk09_ -\n\réÉ٣\u017fΩ"
ESCAPES = (
    r"\d \D \w \W \s \S \pL \p{Lu} \P{Ll} \p{Greek} \p{sc=Latn} \p{Alphabetic} \x41 \u00e9 \x{3a9} \n \- \.".split()
)
ASSERTIONS = r"^ $ ^ $ \A \z \b \B \< \> \b{start} \b{end-half}".split()
PIECES = [*"()[]{}|*+?^$\\-,:&~.a1 ", "(?", "(?=", "(?P<"]


def bracketed(depth):
    def members():
        nested = bracketed(depth - 1) if depth else "b"
        return "".join(
            pick([pick("abAé_ "), pick(ESCAPES), "a-k", "0-9", "[:upper:]", "[:^alpha:]", nested])
            for _ in range(rng.randint(1, 3))
        )

    return "[" + pick(["", "", "^"]) + members() + (pick(["&&", "--", "~~"]) + members() if chance(0.2) else "") + "]"


def atom(depth):
    if depth and chance(0.25):
        return pick(["(", "(?:", "(?i:", "(?s-i:", f"(?P<n{rng.randrange(9)}>"]) + pattern(depth - 1) + ")"
    return pick([pick("abAké0 "), pick("abAké0 "), ".", pick(ESCAPES), pick(ASSERTIONS), bracketed(1)])


def pattern(depth):
    repeats = [""] * 8 + ["*", "+", "?", "*?", "{2}", "{1,}", "{0,2}"]
    return "|".join(
        "".join(atom(depth) + pick(repeats) for _ in range(rng.randint(1, 3))) for _ in range(pick([1, 1, 1, 2]))
    )


def accepts(validator, text):
    try:
        validator.validate_python(text)
    except ValidationError:
        return 0
    return 1


def search(source, texts):
    validator = SchemaValidator({"type": "str", "pattern": source})
    return [accepts(validator, text) for text in texts]


for _ in range(COUNT // 8):  # the real one is slow to compile them
    source = pick(["", "", "", "(?i)", "(?m)", "(?mR)", "(?x)"]) + pattern(2)
    source = mutate(source, PIECES) if chance(0.5) else source
    texts = [some(pick([LETTERS, LETTERS[:14]]), 5) for _ in range(12)]
    report(source, texts, outcome(search, source, texts))
