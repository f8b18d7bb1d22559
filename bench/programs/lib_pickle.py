"""pickle as a cache uses it: many small messages, and a graph of objects that is mostly loaded."""

import enum
import pickle
from collections import defaultdict
from decimal import Decimal
from typing import NamedTuple


class Role(enum.Enum):
    READER = 1
    EDITOR = 2


class Place(NamedTuple):
    x: float
    y: float


class User:
    def __init__(self, n: int) -> None:
        self.name, self.role, self.home = f"user{n}", Role(1 + n % 2), Place(n / 7, -n / 3)
        self.groups, self.balance = {n % 5, n % 11}, Decimal(n) / 4
        self.friends: list[User] = []


users = [User(n) for n in range(500)]
teams = defaultdict(list)
for n, user in enumerate(users):
    user.friends = [users[n // 2], users[n // 3]]
    teams[f"team{n % 20}"].append(user)

total = 0
for _ in range(20):
    stored = pickle.dumps(teams)
    for _ in range(8):
        total += sum(len(user.friends) for team in pickle.loads(stored).values() for user in team)
for n in range(45_000):
    session = {"user": n, "token": f"{n:032x}", "cart": [(k, 1.5 * k) for k in range(n % 6)], "admin": False}
    total += len(pickle.loads(pickle.dumps(session))["cart"])
print(total)
