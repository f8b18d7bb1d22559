"""Allocation with a large live heap: builds and walks trees beside one that stays."""


class Node:
    def __init__(self, left: Node | None = None, right: Node | None = None) -> None:
        self.left = left
        self.right = right


def grow(depth: int) -> Node:
    return Node(grow(depth - 1), grow(depth - 1)) if depth else Node()


def size(node: Node | None) -> int:
    return 1 + size(node.left) + size(node.right) if node else 0


lasting = grow(17)
print([sum(size(grow(depth)) for _ in range(2 ** (17 - depth))) for depth in (4, 8, 12, 16)], size(lasting))
