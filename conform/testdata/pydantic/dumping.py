"""Dumps models in each way that pydantic's documentation describes, and prints the results."""

import collections
import copy
import dataclasses
import enum
import fractions
import functools
import ipaddress
import pathlib
import pickle
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import Annotated, Any, Literal, NamedTuple, NotRequired, TypedDict
from uuid import UUID
from zoneinfo import ZoneInfo

import pydantic
import pydantic_core
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PlainSerializer,
    RootModel,
    SerializeAsAny,
    TypeAdapter,
    WrapSerializer,
    computed_field,
    field_serializer,
    model_serializer,
)
from pydantic.alias_generators import to_camel

HAS_POLYMORPHISM = pydantic.VERSION >= "2.13"
FLAGS = [
    "by_alias",
    "exclude_unset",
    "exclude_defaults",
    "exclude_none",
    "exclude_computed_fields",
    "round_trip",
    "serialize_as_any",
]
FLAGS += ["polymorphic_serialization"] * HAS_POLYMORPHISM


def show(value, annotation=None, **options):
    adapter = TypeAdapter(annotation or type(value))
    for dump in adapter.dump_python, functools.partial(adapter.dump_python, mode="json"), adapter.dump_json:
        for flags in {}, *({flag: True} for flag in FLAGS):
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                try:
                    result = dump(value, **options | flags)
                except Exception as e:
                    result = e
            print(
                re.sub(
                    r" at 0x\w+", "", ascii([type(value).__name__, *flags, result, *(str(w.message) for w in caught)])
                )
            )


class Point(NamedTuple):
    x: int
    y: float


class Movie(TypedDict):
    title: Annotated[str, Field(serialization_alias="Title")]
    year: NotRequired[int]


class Color(enum.Enum):
    RED = "red"


for annotation, given in [
    (Point, (1, 2)),
    (Movie, {"title": "a"}),
    (collections.deque[date], ["2020-01-01"]),
    (collections.OrderedDict[int, Decimal], {1: "1.0"}),
    (collections.defaultdict[str, list[int]], {"a": [1]}),
    (collections.Counter[str], {"a": 1}),
    (Sequence[timedelta], (1, 2)),
    (Mapping[Color, UUID], {"red": "0" * 32}),
    (fractions.Fraction, "1/3"),
    (complex, "1+2j"),
    (pathlib.PurePosixPath, "a/b"),
    (re.Pattern, "a+"),
    (ipaddress.IPv4Interface, "10.0.0.1/8"),
    (pydantic.IPvAnyNetwork, "::/64"),
    (ZoneInfo, "UTC"),
    (type[int], int),
    (pydantic.HttpUrl, "https://example.com"),
    (pydantic.PostgresDsn, "postgres://a,b/db"),
    (pydantic.SecretStr, "hidden"),
    (pydantic.Secret[date], "2020-01-01"),
    (pydantic.Base64Bytes, b"YQ=="),
    (pydantic.ByteSize, "1KiB"),
    (pydantic.ImportString, "math.cos"),
    (pydantic.Json[list[int]], "[1]"),
    (pydantic.JsonValue, {"a": [1, None]}),
    (pydantic.AwareDatetime, "2020-01-01T00:00:00+02:00"),
    (float | int | Literal["a"] | None, 1),
]:
    show(TypeAdapter(annotation).validate_python(given), annotation)
print(TypeAdapter(Iterable[int]).dump_json(TypeAdapter(Iterable[int]).validate_python(["1", 2])))


class Hobby(BaseModel):
    name: str
    info: str | None = None


class User(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, extra="allow")
    first_name: str
    hobbies: list[Hobby] = []
    password: str = Field("x", exclude=True)
    score: int = Field(0, exclude_if=lambda v: v == 0)
    timeout: int | pydantic_core.MISSING = pydantic_core.MISSING

    @computed_field(alias="Initial")
    @functools.cached_property
    def initial(self) -> str:
        return self.first_name[0]


user = User(first_name="Zoë", hobbies=[Hobby(name="a", info="b"), Hobby(name="c")], seen=date(2020, 1, 1))
show(user)
show(user, include={"first_name": True, "hobbies": {0: True, -1: {"name"}}})
show(user, exclude={"hobbies": {"__all__": {"info"}}, "initial": ...})
print(dict(user), user.model_dump_json(indent=2, ensure_ascii=True))
print(pickle.loads(pickle.dumps(user)).model_dump() == copy.deepcopy(user).model_dump())
print(pickle.loads(pickle.dumps(User.__pydantic_serializer__.__class__({"type": "int"}))).to_json(1))
show(User.model_construct(first_name=["x"], hobbies=[1]))
show(User.model_construct(first_name="x", hobbies=1), warnings="error")


class Custom(BaseModel):
    plain: Annotated[int, PlainSerializer(lambda v: f"{v:,}", return_type=str, when_used="json")] = 1234
    wrapped: list[Annotated[int, WrapSerializer(lambda v, handler: handler(v) + 1)]] = [1]
    when: datetime = datetime(2032, 6, 1, tzinfo=UTC)
    text: str = "a b"

    @field_serializer("when")
    def stamp(self, value):
        return value.timestamp()

    @field_serializer("text", mode="wrap")
    @classmethod
    def censor(cls, value, handler, info):
        return [word for word in handler(value).split() if word not in (info.context or ())] + [
            info.field_name,
            info.mode,
        ]


class Whole(BaseModel):
    custom: Custom = Custom()

    @model_serializer(mode="wrap")
    def add_keys(self, handler, info):
        return (fields := handler(self)) | {"keys": list(fields), "by_alias": info.by_alias}


class Flat(BaseModel):
    a: int = 1

    @model_serializer
    def flatten(self) -> str:
        return f"a={self.a}"


show(Custom(), context=["a"])
show([Whole(), Flat()], list[Whole | Flat], exclude={0: {"custom": {"when"}}})


class Pet(BaseModel):
    kind: Literal["pet"] = "pet"


class Dog(Pet):
    tricks: int = 1


class Cat(BaseModel):
    kind: Literal["cat"] = "cat"


class Open(BaseModel):
    model_config = ConfigDict(polymorphic_serialization=True)


class Wider(Open):
    more: int = 1


class Home[T, B: Pet](BaseModel):
    declared: Pet = Dog()
    duck: SerializeAsAny[Pet] = Dog()
    untyped: Any = Dog()
    generic: T = Dog()
    bound: B = Dog()
    open: Open = Wider()
    tagged: Pet | Cat = Field(Cat(), discriminator="kind")
    called: Annotated[
        Annotated[int, pydantic.Tag("int")] | Annotated[Cat, pydantic.Tag("Cat")],
        pydantic.Discriminator(lambda v: type(v).__name__),
    ] = 1
    root: RootModel[list[Pet]] = RootModel[list[Pet]]([Dog()])


show(Home())
show(Home[Pet, Dog](tagged=Dog(), called=Cat()))


@dataclasses.dataclass
class Plain:
    a: bytes
    b: dataclasses.InitVar[int] = 0


@pydantic.dataclasses.dataclass(
    slots=True, config=ConfigDict(ser_json_bytes="base64", ser_json_temporal="seconds", ser_json_inf_nan="strings")
)
class Configured:
    plain: Plain
    span: timedelta = timedelta(minutes=1)
    size: float = Field(float("inf"), serialization_alias="Size")

    @computed_field
    def double(self) -> timedelta:
        return 2 * self.span


show(Configured(Plain(b"ab")))
show([Configured(Plain(b"ab")), Plain(b"c"), pydantic.AnyUrl("a://b")], Any)
show(range(2), Any, fallback=list)

with warnings.catch_warnings(action="ignore"):

    class Encoded(BaseModel):
        model_config = ConfigDict(json_encoders={date: date.toordinal})
        day: date = date(1, 1, 2)


class Node(BaseModel):
    children: list[Node] = []


node = Node(children=[Node()])
show(Encoded())
show(node)
node.children[0].children.append(node)
show(node)
