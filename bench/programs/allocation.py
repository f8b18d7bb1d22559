"""Short-lived trees of instances."""


class Pair:
    def __init__(self, x: Pair | int, v: Pair | int) -> None:
        self.x = x
        self.v = v


def tree(depth: int) -> Pair:
    if depth < 1:
        return Pair(0, 0)
    return Pair(tree(depth - 1), tree(depth - 1))


def allocation(n: int) -> int:
    i = 0
    while i < n:
        tree(12)
        i = i + 1
    return i


for _ in range(7):
    print(allocation(100))
