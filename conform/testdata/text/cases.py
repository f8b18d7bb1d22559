"""What the generators of text share. Each takes a count and a seed, and prints a line for each case."""

import random
import sys

COUNT = int(sys.argv[1])
rng = random.Random(int(sys.argv[2]))
pick = rng.choice


def chance(p):
    return rng.random() < p


def some(pieces, most):
    return "".join(pick(pieces) for _ in range(rng.randint(0, most)))


def mutate(text, pieces):
    """Damage half of the texts, by cutting them short or by inserting, replacing or deleting a little."""
    while chance(0.5):
        at = rng.randint(0, len(text))
        head, piece = text[:at], pick(pieces)
        text = pick(
            [head + piece + text[at:], head + piece + text[at + 1 :], head + text[at + 1 :], text + piece, head]
        )
    return text


def options(p, **choices):
    return {name: pick(values) for name, values in choices.items() if chance(p)}


def outcome(function, *args, **kwargs):
    try:
        return function(*args, **kwargs)
    except Exception as e:
        if hasattr(e, "title"):
            return e.title, [(error["type"], error["msg"], error["input"], error.get("ctx")) for error in e.errors()]
        return type(e).__name__, str(e)


def report(*facts):
    print(*map(ascii, facts))
