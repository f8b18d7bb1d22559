"""Generators: a recursive walk with yield from, a pipeline, and send."""

import itertools
from collections.abc import Generator, Iterable, Iterator


class Tree:
    def __init__(self, low: int, high: int) -> None:
        self.value = (low + high) // 2
        self.left = Tree(low, self.value) if low < self.value else None
        self.right = Tree(self.value + 1, high) if self.value + 1 < high else None

    def __iter__(self) -> Iterator[int]:
        if self.left:
            yield from self.left
        yield self.value
        if self.right:
            yield from self.right


def windows(items: Iterable[int]) -> Iterator[tuple[int, int]]:
    previous = 0
    for item in items:
        yield previous, item
        previous = item


def averager() -> Generator[float, int]:
    total = 0
    for count in itertools.count(1):
        total += yield total / count


tree = Tree(0, 60_000)
print([sum(tree) for _ in range(5)])
print(sum(a ^ b for a, b in windows(n * n for n in range(1_200_000) if n % 3)))
average = averager()
next(average)
print(max(average.send(n % 100) for n in range(800_000)))
