"""copy.deepcopy of containers and instances."""

import copy
from dataclasses import dataclass, field


@dataclass
class Account:
    name: str
    limits: dict[str, int]
    history: list[tuple[int, float]] = field(default_factory=list)


accounts = [Account(f"account{n}", {"daily": n, "monthly": n * 30}, [(k, k / 2) for k in range(4)]) for n in range(50)]
state = {"accounts": accounts, "first": accounts[0], "flags": {"a", "b"}, "grid": [[0] * 8 for _ in range(8)]}
print(all(copy.deepcopy(state) == state for _ in range(500)))
