"""Recursive generators: walking a tree, flattening lists, and listing partitions."""

from collections.abc import Iterator

type Nested = int | list[Nested]


class Tree:
    def __init__(self, keys: range) -> None:
        middle = len(keys) // 2
        self.key = keys[middle]
        self.left = Tree(keys[:middle]) if middle else None
        self.right = Tree(keys[middle + 1 :]) if middle + 1 < len(keys) else None

    def __iter__(self) -> Iterator[int]:
        if self.left:
            yield from self.left
        yield self.key
        if self.right:
            yield from self.right


def flatten(item: Nested) -> Iterator[int]:
    if isinstance(item, list):
        for part in item:
            yield from flatten(part)
    else:
        yield item


def partitions(n: int, largest: int) -> Iterator[tuple[int, ...]]:
    if n == 0:
        yield ()
    for first in range(min(n, largest), 0, -1):
        for rest in partitions(n - first, first):
            yield first, *rest


nested: Nested = 1
for depth in range(11):
    nested = [nested, depth, [nested, nested]]
tree = Tree(range(30_000))
print(sum(sum(tree) for _ in range(20)), sum(flatten(nested)), sum(map(len, partitions(38, 38))))
