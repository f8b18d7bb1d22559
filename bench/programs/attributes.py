"""Arithmetic on floats that are kept in attributes."""


class Pair:
    def __init__(self, x: float, v: float) -> None:
        self.x = x
        self.v = v


def step(p: Pair, dt: float) -> Pair:
    p.v = p.v - p.x * dt
    p.x = p.x + p.v * dt
    return p


def attributes(n: int) -> float:
    p = Pair(1.0, 0.0)
    i = 0
    while i < n:
        p = step(p, 0.001)
        i = i + 1
    return round(p.x, 6)


for _ in range(7):
    print(attributes(2_000_000))
