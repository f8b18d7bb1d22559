"""Floats in lists and tuples: integrates the motion of a few bodies."""

import itertools

type Body = tuple[list[float], list[float], float]

bodies: list[Body] = [([n, n % 2, n / 7], [0.0, 1 / (n + 1) ** 0.5, 0.01], 1 / (1 + 99 * n)) for n in range(6)]
pairs = list(itertools.combinations(bodies, 2))


def advance(step: float) -> None:
    for ([x1, y1, z1], v1, m1), ([x2, y2, z2], v2, m2) in pairs:
        dx, dy, dz = x1 - x2, y1 - y2, z1 - z2
        pull = step * (dx * dx + dy * dy + dz * dz + 0.1) ** -1.5
        v1[0] -= dx * m2 * pull
        v1[1] -= dy * m2 * pull
        v1[2] -= dz * m2 * pull
        v2[0] += dx * m1 * pull
        v2[1] += dy * m1 * pull
        v2[2] += dz * m1 * pull
    for position, [vx, vy, vz], _ in bodies:
        position[0] += step * vx
        position[1] += step * vy
        position[2] += step * vz


for _ in range(50_000):
    advance(0.0001)
print([round(position[0], 4) for position, _, _ in bodies])
