"""Recursion with sets, tuples and slices: queens, pancake flips and memoized paths."""

import functools
import itertools


def queens(size: int, row: int, columns: set[int], rising: set[int], falling: set[int]) -> int:
    if row == size:
        return 1
    return sum(
        queens(size, row + 1, columns | {c}, rising | {row + c}, falling | {row - c})
        for c in range(size)
        if c not in columns and row + c not in rising and row - c not in falling
    )


def most_flips(size: int) -> int:
    most = 0
    for order in itertools.permutations(range(size)):
        stack, flips = list(order), 0
        while top := stack[0]:
            stack[: top + 1] = stack[top::-1]
            flips += 1
        most = max(most, flips)
    return most


@functools.cache
def paths(x: int, y: int) -> int:
    return 1 if x == 0 or y == 0 else (paths(x - 1, y) + paths(x, y - 1) + paths(x - 1, y - 1)) % 1_000_003


print(queens(10, 0, set(), set(), set()), most_flips(9), [paths(n, n) for n in range(400)][-1])
