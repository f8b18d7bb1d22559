"""Time validation and serialization through pydantic, on CPython with the compiled core and on subpy.

    PYTHONPATH=PACKAGES python3.14 bench/cores/pydantic_core_times.py SUBPY [CASE...]

Without SUBPY, it prints this interpreter's microseconds for each case as JSON.
"""

import datetime as dt
import enum
import json
import subprocess
import sys
import time
import uuid
from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError, field_validator


class Status(enum.Enum):
    OPEN = "open"
    PAID = "paid"


class Line(BaseModel):
    sku: str = Field(min_length=3, max_length=20)
    quantity: int = Field(gt=0)
    price: float
    note: str | None = None


class Customer(BaseModel):
    id: uuid.UUID
    name: str
    email: str = Field(pattern=r"^\S+@\S+$")
    tags: list[str] = []

    @field_validator("name")
    @classmethod
    def tidy(cls, name: str) -> str:
        return name.strip()


class Order(BaseModel):
    id: int
    status: Status
    placed: dt.datetime
    customer: Customer
    lines: list[Line]
    totals: dict[str, float]


class Cat(BaseModel):
    kind: Literal["cat"]
    lives: int


class Dog(BaseModel):
    kind: Literal["dog"]
    tricks: list[str]


class Tree(BaseModel):
    value: int
    children: list[Tree] = []


def tree(depth: int) -> dict[str, Any]:
    return {"value": depth, "children": [tree(depth - 1) for _ in range(3 if depth else 0)]}


def cases() -> dict[str, Callable[[], object]]:
    line: dict[str, Any] = {"sku": "A-100", "quantity": 2, "price": 9.5}
    customer = {"id": str(uuid.UUID(int=7)), "name": " Ada ", "email": "ada@example.com", "tags": ["new", "eu"]}
    data = {
        "id": 1,
        "status": "paid",
        "placed": "2024-05-06T07:08:09Z",
        "customer": customer,
        "lines": [line] * 10,
        "totals": {"net": 190.0},
    }
    text, order, nested = json.dumps(data), Order.model_validate(data), tree(4)
    bad = data | {"id": "x", "lines": [line | {"quantity": 0}] * 3}
    numbers, integers = list(range(1000)), TypeAdapter(list[int])
    pets = [{"kind": "cat", "lives": 9}, {"kind": "dog", "tricks": ["sit"]}] * 25
    smart, tagged = TypeAdapter(list[Cat | Dog]), TypeAdapter(list[Annotated[Cat | Dog, Field(discriminator="kind")]])

    def errors() -> object:
        try:
            return Order.model_validate(bad)
        except ValidationError as e:
            return e.errors()

    return {
        "construct": lambda: Line(**line),
        "validate": lambda: Order.model_validate(data),
        "validate_json": lambda: Order.model_validate_json(text),
        "errors": errors,
        "integers": lambda: integers.validate_python(numbers),
        "smart_union": lambda: smart.validate_python(pets),
        "tagged_union": lambda: tagged.validate_python(pets),
        "recursive": lambda: Tree.model_validate(nested),
        "dump": order.model_dump,
        "dump_json": order.model_dump_json,
    }


def microseconds(case: Callable[[], object]) -> float:
    """Return the best of several rounds, each long enough to include the collector's work."""
    rounds = []
    for _ in range(5):
        calls, start = 0, time.perf_counter()
        while (elapsed := time.perf_counter() - start) < 0.1:
            for _ in range(50):
                case()
            calls += 50
        rounds.append(elapsed / calls * 1e6)
    return min(rounds)


def main(arguments: list[str]) -> None:
    known = cases()
    chosen = [name for name in arguments if name in known]
    times = {name: microseconds(known[name]) for name in chosen or known}
    if chosen == arguments:
        print(json.dumps(times))
        return
    ours = json.loads(subprocess.run([arguments[0], __file__, *chosen], check=True, stdout=subprocess.PIPE).stdout)
    print("| Case | CPython, µs | subpy, µs | Ratio |\n|---|---|---|---|")
    for name, theirs in times.items():
        print(f"| {name} | {theirs:.1f} | {ours[name]:.1f} | {ours[name] / theirs:.2f} |")


if __name__ == "__main__":
    main(sys.argv[1:])
