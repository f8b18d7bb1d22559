"""Use each kind of thing that pydantic documents, and print the outcome. Two cores agree if they print the same."""

import abc
import collections
import copy
import dataclasses
import datetime as dt
import enum
import functools
import gc
import inspect
import ipaddress
import pathlib
import pickle
import re
import typing as t
import warnings
import weakref
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Any, Literal

import annotated_types
import pydantic as p
import pydantic_core as core
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter
from pydantic.alias_generators import to_camel
from pydantic.experimental.arguments_schema import generate_arguments_schema
from pydantic.experimental.missing_sentinel import MISSING
from pydantic.experimental.pipeline import validate_as

warnings.simplefilter("ignore")


def show(function, *args, **kwargs):
    try:
        text = repr(function(*args, **kwargs))
    except p.ValidationError as e:
        text = f"{e}\n{e.errors(include_url=False)}\n{e.__cause__!r}"
    except Exception as e:
        text = f"{type(e).__name__}: {e}"
    print(inspect.currentframe().f_back.f_lineno, re.sub(r"0x[0-9a-f.]+|\.\.\.[ xat0-9a-f]+>", "", text))


class Point(t.NamedTuple):
    x: int
    y: int = 0


class Movie(t.TypedDict, total=False):
    title: t.Required[str]
    year: t.ReadOnly[int]


class Permission(enum.IntFlag):
    READ = 1
    WRITE = 2


class Loose(enum.Enum):
    A = "a"

    @classmethod
    def _missing_(cls, value):
        return cls.A if value == "A" else None


type Tree = int | list[Tree] | dict[str, Tree]

ANNOTATIONS = [
    *(
        Point,
        Movie,
        Permission,
        Loose,
        Tree,
        Fraction,
        Decimal,
        complex,
        pathlib.PurePosixPath,
        ipaddress.IPv4Address,
        re.Pattern,
    ),
    *(
        collections.deque[int],
        collections.OrderedDict[str, int],
        collections.defaultdict[str, list],
        collections.Counter[str],
    ),
    *(
        t.Sequence[int],
        t.Mapping[str, int],
        t.Hashable,
        t.Callable,
        type[int],
        tuple[int, ...],
        tuple[()],
        frozenset[int],
        Literal[1, "a", None],
    ),
    *(
        int | str,
        float | int,
        bool | float,
        dt.date | str,
        bytes | str,
        list[int] | tuple[str, ...],
        Movie | dict,
        Point | list,
    ),
    *(
        p.StrictInt,
        p.PositiveFloat,
        p.FiniteFloat,
        p.SecretStr,
        p.Secret[int],
        p.ByteSize,
        p.Base64Str,
        p.Json[list[int]],
        p.JsonValue,
    ),
    *(
        p.ImportString,
        p.HttpUrl,
        p.UUID4,
        p.PastDate,
        p.AwareDatetime,
        p.InstanceOf[int],
        p.SkipValidation[int],
        list[p.OnErrorOmit[int]],
    ),
    Annotated[list[int], p.FailFast(), annotated_types.Len(1, 2)],
    Annotated[str, p.StringConstraints(strip_whitespace=True, to_upper=True, pattern="^[a-z]+$")],
    Annotated[int, annotated_types.Predicate(bool), p.AfterValidator(abs), Field(lt=2)],
    Annotated[str | int, Field(union_mode="left_to_right")],
    Annotated[int, validate_as(str).str_strip().validate_as(int).gt(0)],
]
VALUES = [
    1,
    3,
    1.0,
    "1",
    "A",
    "a",
    "[1]",
    "MQ==",
    "math.pi",
    True,
    None,
    b"1",
    [1, "2"],
    ["x", "y", 1, 2],
    (1,),
    {"title": "a", "year": "1"},
    {"x": 1},
    int,
]
for annotation in ANNOTATIONS:
    adapter = TypeAdapter(annotation)
    for value in VALUES:
        for strict in None, True:
            show(adapter.validate_python, value, strict=strict)
            if value is not int:
                show(adapter.validate_json, core.to_json(value), strict=strict)


class User(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, validate_assignment=True, extra="allow")
    __pydantic_extra__: dict[str, int]
    user_id: int = Field(frozen=True)
    first: str = Field("?", validation_alias=p.AliasChoices("first", p.AliasPath("names", 0)))
    email: str = Field(default_factory=lambda data: f"{data['first']}@example.com")
    friends: list[User] = []
    nickname: str | MISSING = MISSING
    _seen: int = p.PrivateAttr(3)

    @p.field_validator("first")
    @classmethod
    def titled(cls, v, info):
        return v.title() + (info.context or "") + str(info.data)[:14]

    @p.model_validator(mode="after")
    def lonely(self):
        assert len(self.friends) < 2, "too many"
        return self


class Team(BaseModel):
    lead: User
    rest: list[User] = []


user = User(userId="1", names=["ada"], age="3")
cyclic = {"userId": 1, "friends": []}
cyclic["friends"].append(cyclic)
show(
    lambda: (
        user,
        sorted(user.model_fields_set),
        user.model_extra,
        user._seen,
        pickle.loads(pickle.dumps(user)),
        copy.deepcopy(user),
    )
)
for name, value in (
    ("user_id", 2),
    ("first", "bo"),
    ("first", 1),
    ("other", "4"),
    ("other", "x"),
    ("friends", [user, user]),
):
    show(lambda name=name, value=value: (setattr(user, name, value), user))
user.friends = []
show(User.model_validate, cyclic)
show(User.model_validate, {"user_id": "x", "first": 1})
show(User.model_validate_json, '{"user_id": 1, "first": "a", "z": "1"}', context="!")
show(User.model_validate_strings, {"user_id": "1"}, strict=True)
show(User.model_validate, {"user_id": 1}, by_name=False)
show(Team, lead=user, rest=[{"userId": 2, "friends": [{"userId": 3}]}])
show(pickle.loads(pickle.dumps(TypeAdapter(Point).validator)).validate_python, ["1"])


class Box[T](
    BaseModel, revalidate_instances="subclass-instances", validation_error_cause=True, hide_input_in_errors=True
):
    item: T

    @p.model_validator(mode="wrap")
    @classmethod
    def logged(cls, data, handler):
        print("wrap", data)
        return handler(data)

    @p.model_validator(mode="before")
    @classmethod
    def unpacked(cls, data):
        if data == 0:
            raise ValueError("zero")
        return {"item": data} if isinstance(data, str) else data


class Shelf(BaseModel):
    box: Box[int]


for value in "1", 0, Box(item="2"), Box[str](item="x"), {"item": []}:
    show(Shelf, box=value)


class Cat(BaseModel, from_attributes=True, frozen=True):
    kind: Literal["cat"] = "cat"
    lives: int = 9


class Dog(BaseModel):
    kind: Literal["dog"]

    def __init__(self, **data):
        print("init", data)
        super().__init__(**data)

    def model_post_init(self, context):
        print("post", context)


by_function = p.Discriminator(
    lambda v: "cat" if isinstance(v, dict) else "n", custom_error_type="pet", custom_error_message="No pet"
)
for annotation in (
    Annotated[Cat | Dog, Field(discriminator="kind")],
    Annotated[Annotated[Cat, p.Tag("cat")] | Annotated[int, p.Tag("m")], by_function],
    Cat | Dog | dict,
    Cat | Movie,
):
    for value in {"kind": "dog"}, {"kind": "cow"}, {"lives": "1"}, {}, Cat(), 1, {"title": "a"}:
        show(TypeAdapter(annotation).validate_python, value)
show(setattr, Cat(), "lives", 1)
show(Cat.model_validate, Point(1))


class Abstract(BaseModel, abc.ABC):
    @abc.abstractmethod
    def method(self): ...


class Pets(p.RootModel[list[str]], validate_assignment=True):
    root: list[str] = ["none"]


show(Abstract.model_validate, {})
show(
    lambda: (
        Pets(),
        Pets().model_fields_set,
        Pets(["a"]).model_fields_set,
        Pets.model_validate_json('["b"]').__pydantic_private__,
    )
)
show(setattr, Pets(), "root", [1])


@p.dataclasses.dataclass(config=ConfigDict(validate_assignment=True, extra="forbid"))
class Birth:
    year: int
    offset: dataclasses.InitVar[int] = 0
    tags: list[str] = dataclasses.field(default_factory=list)
    age: int = dataclasses.field(init=False, default=0)

    def __post_init__(self, offset):
        self.age = 2000 - self.year + offset


@dataclasses.dataclass(slots=True, frozen=True)
class Plain:
    n: int


show(Birth, "1990", "1", tags=("a",))
show(Birth, "x", 1, [], 4, z=1)
show(setattr, Birth(1), "year", "x")
for value in {"n": "1"}, Plain("x"), [1]:
    show(TypeAdapter(Plain, config=None).validate_python, value)


@p.validate_call(validate_return=True)
def repeat(
    text: str,
    /,
    count: Annotated[int, Field(gt=0, alias="n")] = 1,
    *rest: int,
    end: bytes = b"",
    **more: t.Unpack[Movie],
) -> int:
    return len(text) * count + sum(rest) + len(more) + 0.5 * len(end)


show(repeat, "ab", "2", "3", title="x")
show(repeat, 1, n=0)
show(repeat, "a", end="x", title="")
show(p.validate_call(functools.partial(repeat.raw_function, "a", title="")), "x")
show(
    core.SchemaValidator(generate_arguments_schema(lambda a, *b, c=1, **d: 0)).validate_json,
    '{"a": 1, "b": [2], "d": {"e": 3}}',
)
for text in '[{"title": "a", "year": 1}, {"title": "b', '[{"title": "a", "year": "x"', '[{"year": 1}, {':
    for mode in True, "trailing-strings":
        show(TypeAdapter(list[Movie]).validate_json, text, experimental_allow_partial=mode)
show(lambda: list(TypeAdapter(t.Iterable[int]).validate_python(iter(["1", "x"]))))

try:
    Shelf(box=0)
except p.ValidationError as error:
    show(error.json, indent=2)
    show(lambda e=error: (pickle.loads(pickle.dumps(e)).errors(), e.title, e.__cause__.exceptions[0].__notes__))

reference = weakref.ref(p.create_model("Temporary", x=(Any, 1), other=(Cat, None)))
gc.collect()
show(reference)
