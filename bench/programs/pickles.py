"""pickle, both ways, on plain data and instances."""

import datetime
import pickle
from dataclasses import dataclass


@dataclass
class Reading:
    sensor: str
    values: list[float]
    day: datetime.date


plain = [{"id": n, "name": f"name{n}", "pair": (n, -n * 100_000), "raw": b"x" * (n % 20)} for n in range(1000)]
readings = [Reading(f"s{n}", [n / 3] * 5, datetime.date(2024, 1, 1 + n % 28)) for n in range(400)]
print(all(pickle.loads(pickle.dumps(data)) == data for _ in range(170) for data in (plain, readings)))
