"""The entries of a ledger."""

import re
from dataclasses import dataclass

_LINE = re.compile(r"(\d+) (\w+)")


@dataclass(frozen=True)
class Entry:
    count: int
    item: str


def parse(line: str) -> Entry:
    if not (match := _LINE.fullmatch(line)):
        raise ValueError(f"want a count and an item, got {line!r}")
    return Entry(int(match[1]), match[2])
