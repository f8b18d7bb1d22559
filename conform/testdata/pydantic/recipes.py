"""Combine pydantic's features as its guides advise, and print each outcome. Two cores agree if they print the same."""

import dataclasses
import datetime as dt
import functools
import re
import typing as t
import warnings
from collections import defaultdict, deque
from decimal import Decimal
from typing import Annotated, Any, Literal

import pydantic as p
import pydantic_core as core
from pydantic import BaseModel, Field, TypeAdapter


def show(function, *args, **kwargs):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            text = repr(function(*args, **kwargs))
        except Exception as e:
            text = f"{type(e).__name__}: {e}"
    print(ascii(re.sub(r"0x[0-9a-f.]+", "", f"{text} {[str(w.message) for w in caught]}")))


class Folder(BaseModel):
    name: str = ""
    inside: list[Folder] = []


class PrunedFolder(BaseModel):
    inside: list[PrunedFolder] = []

    @p.field_validator("inside", mode="wrap")
    @classmethod
    def prune(cls, v, handler):
        try:
            return handler(v)
        except p.ValidationError:
            return handler([])

    @p.field_serializer("inside", mode="wrap")
    def cut(self, v, handler):
        try:
            return handler(v)
        except ValueError as e:
            return str(e)


class Box[T](BaseModel):
    item: T


class Swapped(BaseModel):
    a: int = 0

    @p.model_validator(mode="after")
    def swap(self):
        return self.a


class Built(BaseModel, extra="allow", validate_assignment=True):
    a: int = Field(0, validation_alias=p.AliasChoices("a", p.AliasPath("b", 0)))
    _seen: list = p.PrivateAttr(default_factory=list)

    def __init__(self, **data):
        super().__init__(**{"c": 1} | data)

    @p.computed_field
    @functools.cached_property
    def double(self) -> int:
        return 2 * self.a


class Closed(BaseModel, extra="forbid", frozen=True, from_attributes=True, revalidate_instances="always"):
    a: int = Field(0, alias="A", exclude_if=lambda v: v == 1)
    b: int = Field(default_factory=lambda data: len(data))


class Wide(Closed):
    c: p.SecretStr = p.SecretStr("c")


@p.dataclasses.dataclass(slots=True, config={"validate_assignment": True})
class Slotted:
    a: int = 0
    b: dataclasses.InitVar[int] = 0


class Left(BaseModel):
    a: Literal[1, "x"]


class Right(t.TypedDict, total=False):
    a: t.Required[Literal[2]]
    b: list[int]


def or_default(v, handler):
    try:
        return handler(v)
    except p.ValidationError:
        raise core.PydanticUseDefault from None


class Lenient(BaseModel):
    a: Annotated[int, p.WrapValidator(or_default)] = 7
    b: list[p.OnErrorOmit[int]] = []


loop = {}
loop["inside"] = [loop]
ring, pruned_ring = Folder(), PrunedFolder()
ring.inside.append(ring)
pruned_ring.inside.append(pruned_ring)
deep = functools.reduce(lambda inner, _: {"inside": [inner]}, range(20), {})

ANNOTATIONS = [
    *(Folder, PrunedFolder, Box, Box[int], Box[Any], Box[Closed], Swapped, Built, Closed, Slotted, Lenient, Right),
    *(p.SerializeAsAny[Closed], p.SkipValidation[Closed], p.InstanceOf[Closed], p.RootModel[Closed | None]),
    *(Left | Right | Closed | dict[str, int], Annotated[Left | Right, Field(discriminator="a")], p.JsonValue),
    *(t.Sequence[int], deque[int], defaultdict[str, list[int]], t.Counter[str], t.OrderedDict[str, Decimal]),
    *(p.Json[list[int]], Annotated[list[int], p.FailFast()], dict[str, Any], t.Mapping[str, dt.date], p.Secret[int]),
]
VALUES = [
    *(loop, deep, ring, pruned_ring, Box(item="1"), Box[str](item="x"), Box(item=Wide()), Built(a=1), Closed(A=1)),
    *(Wide(), Closed.model_construct(a="x"), Left.model_construct(), Slotted(1), {}, {"a": 1}, {"a": "x", "A": "y"}),
    *({"a": 2, "b": ["3", "x"]}, {"item": {"A": "2"}}, ["1", "x", None], deque([1], 2), defaultdict(list), "[1]", 1),
]
DOCUMENTS = ['{"b": 1}', '{"b": [1]}']
DOCUMENTS += ['{"a": 1}', '{"a": 1.10, "A": 1e2}', '{"a": 2, "b": [1, "', '{"item": NaN}', "[1, 2.0]", '"[1]"']

for annotation in ANNOTATIONS:
    adapter = TypeAdapter(annotation)
    print(re.sub("0x[0-9a-f]+", "", str(annotation)))
    for v in VALUES:
        show(adapter.validate_python, v)
        show(adapter.validate_python, v, strict=True, from_attributes=True)
        show(adapter.dump_python, v)
        show(adapter.dump_python, v, mode="json", exclude_unset=True, by_alias=True)
        show(adapter.dump_json, v, round_trip=True, exclude_defaults=True)
        show(adapter.dump_json, v, serialize_as_any=True, exclude={"b": True, -1: True})
    for document in DOCUMENTS:
        show(adapter.validate_json, document)
        show(adapter.validate_json, document, experimental_allow_partial="trailing-strings")
show(Swapped, a=1)
for target in Built(), Closed(), Slotted():
    for name, v in ("a", "1"), ("a", "x"), ("z", 1), ("double", 1), ("_seen", 1):
        show(setattr, target, name, v)
        show(core.to_json, target)


class Tagger:
    def __call__(self, *args):
        return "other"


class NumberedTagger(Tagger):
    __name__ = 1


def validate_once(schema):
    return core.SchemaValidator(schema).validate_python(1)


for function in Tagger(), NumberedTagger(), functools.partial(str):
    show(validate_once, core.core_schema.tagged_union_schema({"int": {"type": "int"}}, function))
    show(validate_once, core.core_schema.call_schema(core.core_schema.arguments_schema([]), function))
    show(validate_once, core.core_schema.no_info_plain_validator_function(function))


class Query(t.TypedDict, total=False):
    page: int


for strings in {"page": "1", "z": 1}, {"z": [], "page": "x"}, {"page": "x", 1: "1"}:
    show(TypeAdapter(Query).validate_strings, strings, experimental_allow_partial=True)
