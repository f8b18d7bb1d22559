"""Numeric loops over nested lists: heat diffusion, a matrix product, a sieve and an edit distance."""

import math


def diffuse(size: int, steps: int) -> float:
    grid = [[math.sin(x) * math.cos(y) for x in range(size)] for y in range(size)]
    for _ in range(steps):
        for y in range(1, size - 1):
            above, row, below = grid[y - 1], grid[y], grid[y + 1]
            for x in range(1, size - 1):
                row[x] = 0.25 * (above[x] + below[x] + row[x - 1] + row[x + 1])
    return sum(map(sum, grid))


def square(size: int) -> int:
    matrix = [[(x * y + 1) % 17 for x in range(size)] for y in range(size)]
    columns = list(zip(*matrix, strict=True))
    product = [[sum(a * b for a, b in zip(row, column, strict=True)) for column in columns] for row in matrix]
    return sum(row[n] for n, row in enumerate(product))


def count_primes(limit: int) -> int:
    composite = bytearray(limit)
    for n in range(2, math.isqrt(limit) + 1):
        if not composite[n]:
            for multiple in range(n * n, limit, n):
                composite[multiple] = 1
    return composite.count(0) - 2


def edit_distance(a: str, b: str) -> int:
    previous = list(range(len(b) + 1))
    for i, left in enumerate(a, 1):
        current = [i]
        for j, right in enumerate(b):
            current.append(min(previous[j + 1] + 1, current[-1] + 1, previous[j] + (left != right)))
        previous = current
    return previous[-1]


print(round(diffuse(120, 80), 4), square(120), count_primes(1_200_000))
print(edit_distance("kitten" * 130, "sitting" * 130))
