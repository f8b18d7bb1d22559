"""A ledger of things counted. Each interpreter that imports it has its own."""

import json
from dataclasses import asdict, dataclass

from .entries import Entry, parse

_ledger: list[Entry] = []


@dataclass
class Summary:
    entries: int
    total: int


def record(line: str) -> Summary:
    _ledger.append(parse(line))
    return Summary(len(_ledger), sum(entry.count for entry in _ledger))


def dump() -> str:
    return json.dumps([asdict(entry) for entry in _ledger])
