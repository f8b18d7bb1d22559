"""pprint: nested containers and dataclasses, at several widths."""

import pprint
import zlib
from collections import OrderedDict
from dataclasses import dataclass


@dataclass
class Line:
    product: str
    count: int
    price: float


orders = [
    {
        "id": n,
        "customer": {"name": f"Customer {n}", "address": (f"{n} Long Street", "Zürich", 8000 + n)},
        "lines": [Line(f"product-{k}", k, k * 1.25) for k in range(n % 5)],
        "history": OrderedDict((f"day{k}", [k, None, k % 2 == 0]) for k in range(4)),
        "note": "leave it at the door, " * (n % 6),
        "sizes": list(range(n % 30)),
    }
    for n in range(500)
]
for width, compact in ((40, False), (80, False), (80, True), (160, False)):
    text = pprint.pformat(orders, width=width, compact=compact)
    print(len(text), zlib.crc32(text.encode()))
