"""Polymorphic calls, isinstance and match: differentiates, simplifies and evaluates expression trees."""

from dataclasses import dataclass


class Node:
    def value(self, x: float) -> float:
        raise NotImplementedError


@dataclass(frozen=True)
class Number(Node):
    number: float

    def value(self, x: float) -> float:
        return self.number


class Variable(Node):
    def value(self, x: float) -> float:
        return x


@dataclass
class Sum(Node):
    left: Node
    right: Node

    def value(self, x: float) -> float:
        return self.left.value(x) + self.right.value(x)


@dataclass
class Product(Node):
    left: Node
    right: Node

    def value(self, x: float) -> float:
        return self.left.value(x) * self.right.value(x)


def derive(node: Node) -> Node:
    if isinstance(node, Number):
        return Number(0)
    if isinstance(node, Sum):
        return Sum(derive(node.left), derive(node.right))
    if isinstance(node, Product):
        return Sum(Product(derive(node.left), node.right), Product(node.left, derive(node.right)))
    return Number(1)


def simplify(node: Node) -> Node:
    if not isinstance(node, (Sum, Product)):
        return node
    match type(node)(simplify(node.left), simplify(node.right)):
        case Product(Number(0), _) | Product(_, Number(0)):
            return Number(0)
        case Product(Number(1), other) | Product(other, Number(1)) | Sum(Number(0), other) | Sum(other, Number(0)):
            return other
        case other:
            return other


polynomial: Node = Number(1)
for root in range(9):
    polynomial = Product(polynomial, Sum(Variable(), Number(-root / 4)))
for _ in range(5):
    polynomial = simplify(derive(polynomial))
    print(round(sum(polynomial.value(n / 10) for n in range(30)), 3))
