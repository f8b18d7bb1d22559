"""typing at run time, as a validator uses it: hints, generic aliases, unions and protocols."""

import types
from typing import Annotated, Any, Literal, Protocol, TypedDict, get_args, get_origin, get_type_hints, runtime_checkable


@runtime_checkable
class Sized(Protocol):
    def __len__(self) -> int: ...


class Address(TypedDict):
    street: str
    floor: int | None


class Page[T]:
    items: list[T]
    following: Page[T] | None


class Person(TypedDict):
    name: Annotated[str, "not empty"]
    kind: Literal["staff", "guest"]
    addresses: list[Address]
    scores: dict[str, float | int]


def conforms(value: Any, hint: Any) -> bool:
    origin, args = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return conforms(value, args[0]) and isinstance(value, Sized) and len(value) > 0
    if origin is Literal:
        return value in args
    if origin is types.UnionType:
        return any(conforms(value, arg) for arg in args)
    if origin is list:
        return all(conforms(item, args[0]) for item in value)
    if origin is dict:
        return all(conforms(k, args[0]) and conforms(v, args[1]) for k, v in value.items())
    if issubclass(hint, dict):
        return all(conforms(value[k], h) for k, h in get_type_hints(hint, include_extras=True).items())
    return isinstance(value, hint)


valid = length = 0
for n in range(3000):
    addresses = [{"street": "High Street", "floor": k or None} for k in range(n % 3)]
    person = {"name": "x" * (n % 10), "kind": "staff", "addresses": addresses, "scores": {"a": 1, "b": 2.5}}
    valid += conforms(person, Person)
    length += len(repr(get_type_hints(Page)["following"][Address])) + len(repr(Page[int]().__class__))
print(valid, length)
