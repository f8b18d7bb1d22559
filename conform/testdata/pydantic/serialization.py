"""Serializes random values by random schemas under random options, and prints all that comes of it.

usage: serialization.py FIRST_SEED COUNT [-v]
"""

import dataclasses
import enum
import ipaddress
import pathlib
import random
import re
import sys
import warnings
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from uuid import UUID

import pydantic_core
from pydantic_core import MISSING, MultiHostUrl, PydanticSerializationUnexpectedValue, SchemaSerializer, Url
from pydantic_core import core_schema as cs

HAS_POLYMORPHISM = "polymorphic_serialization" in cs.CoreConfig.__annotations__
NAMES = ["a", "b", "c", "é"]
rng = random.Random()


def chance(p):
    return rng.random() < p


def one(*options):
    return rng.choice(options)


def some(p, **options):
    return {key: value for key, value in options.items() if chance(p)}


def several(make, most=3):
    return [make() for _ in range(rng.randint(0, most))]


class Int(int):
    pass


class Float(float):
    pass


class Str(str):
    pass


class List(list):
    pass


class Color(enum.Enum):
    RED = 1
    BLUE = "blue"
    BOTH = (1, 2)


class Level(enum.IntEnum):
    LOW = 1


class Word(enum.StrEnum):
    A = "a"


class Unknown:
    def __repr__(self):
        return "Unknown()"

    def __hash__(self):
        return 7


@dataclasses.dataclass(frozen=True)
class Point:
    a: object
    b: object = None


class Model:
    __slots__ = ("__dict__", "__pydantic_extra__", "__pydantic_fields_set__")

    def __init__(self, values, extra=None):
        self.__dict__.update(values)
        self.__pydantic_fields_set__ = {name for name in values if chance(0.7)}
        self.__pydantic_extra__ = extra

    def __repr__(self):
        return f"{type(self).__name__}({self.__dict__})"

    @property
    def size(self):
        return len(self.__dict__) or None


class Source:
    """An iterator that starts again once it has ended."""

    def __init__(self, items):
        self.items, self.index = items, 0

    def __repr__(self):
        return f"Source({self.items})"

    def __hash__(self):
        return 8

    def __iter__(self):
        return self

    def __next__(self):
        if self.index == len(self.items):
            self.index = 0
            raise StopIteration
        self.index += 1
        return self.items[self.index - 1]


def a_float():
    return one(0.0, -0.0, 1.5, 1e16, 1e-7, float("inf"), float("-inf"), rng.random() * 10.0 ** rng.randint(-8, 22))


def a_zone():
    return one(None, None, UTC, timezone(timedelta(seconds=rng.randint(-80000, 80000))))


def a_time():
    return time(rng.randrange(24), rng.randrange(60), rng.randrange(60), one(0, 500000, rng.randrange(10**6)), a_zone())


def a_date():
    return date.fromordinal(rng.randint(2, 3652000))


def a_timedelta():
    return timedelta(
        one(0, -1, rng.randint(-9999, 9999)), one(0, 60, rng.randrange(86400)), one(0, rng.randrange(10**6))
    )


SCALARS = {
    "none": lambda: None,
    "bool": lambda: chance(0.5),
    "int": lambda: one(0, 1, -7, 2**70, 2, 3, Int(4), True, Level.LOW),
    "float": lambda: one(a_float(), a_float(), a_float(), 2, Float(2.5)),
    "str": lambda: one("", "a", "b", 'é"\n\x01', "😀" * 20, Str("s"), Word.A),
    "bytes": lambda: one(b"", b"ab", b"ab", "é".encode(), b"a\xff\xfe"),
    "complex": lambda: complex(one(0, 1.5, -2), one(0, 1e20, -2)),
    "decimal": lambda: Decimal(one("1.50", "-1E+3", "Infinity")),
    "date": a_date,
    "time": a_time,
    "datetime": lambda: datetime.combine(a_date(), a_time()),
    "timedelta": a_timedelta,
    "uuid": lambda: UUID(int=rng.getrandbits(one(8, 128))),
    "url": lambda: Url("https://example.com/a?b"),
    "multi-host-url": lambda: MultiHostUrl("redis://a,b/0"),
}
ODDITIES = [*Color, Unknown(), pathlib.Path("p"), re.compile("a+"), ipaddress.ip_address("::1"), Point(1)]


def a_key():
    return one(SCALARS[one(*SCALARS)](), one(*NAMES), one(*NAMES), one(*ODDITIES), (1, "a"))


def anything(depth=2):
    if depth == 0 or chance(0.6):
        return a_key()
    items = several(lambda: anything(depth - 1))
    keyed = {a_key(): item for item in items}
    return one(
        items,
        List(items),
        tuple(items),
        keyed,
        keyed,
        {1, 2},
        frozenset([3]),
        bytearray(b"x"),
        Source(items),
        Point(items),
    )


def a_config():
    return some(
        0.2,
        ser_json_timedelta=one("iso8601", "float"),
        ser_json_temporal=one("iso8601", "seconds", "milliseconds"),
        ser_json_bytes=one("utf8", "base64", "hex"),
        ser_json_inf_nan=one("null", "constants", "strings"),
        serialize_by_alias=chance(0.7),
        polymorphic_serialization=True,
    )


# Each function below returns a schema, and a function that makes values for it.


def scalar(depth):
    name = one("int", "str", one(*SCALARS), one(*SCALARS))
    return {"type": name}, SCALARS[name]


def untyped(depth):
    options = [cs.any_schema(), cs.callable_schema(), cs.is_instance_schema(Unknown), cs.is_subclass_schema(int)]
    return one(*options, cs.no_info_plain_validator_function(repr)), anything


def constant(depth):
    if chance(0.5):
        expected = rng.sample([1, 2, "a", "b", None, True, b"ab", Color.RED, Level.LOW], 2)
        return cs.literal_schema(expected), lambda: one(*expected)
    if chance(0.1):
        return cs.missing_sentinel_schema(), lambda: MISSING
    cls, sub_type = one((Color, None), (Level, "int"), (Word, "str"))
    return cs.enum_schema(cls, list(cls), sub_type=sub_type), lambda: one(*cls)


def fixed_filter(make, *keys):
    return (
        {"serialization": make(**some(0.6, include={one(*keys), one(*keys)}, exclude={one(*keys)}))}
        if chance(0.15)
        else {}
    )


def sequence(depth):
    item, make = generate(depth)
    build, cls = one((cs.list_schema, list), (cs.list_schema, list), (cs.generator_schema, Source))
    return build(item, **fixed_filter(cs.filter_seq_schema, 0, 1, 2)), lambda: cls(several(make))


def a_set(depth):
    build, cls = one((cs.set_schema, set), (cs.frozenset_schema, frozenset))
    return build(generate(depth)[0]), lambda: cls(several(lambda: rng.randrange(5)))


def a_tuple(depth):
    parts = several(lambda: generate(depth))
    variadic = rng.randrange(len(parts)) if parts and chance(0.4) else None

    def make():
        counts = [rng.randrange(3) if i == variadic else one(0, 2, *[1] * 12) for i in range(len(parts))]
        return tuple(part() for (_, part), count in zip(parts, counts, strict=True) for _ in range(count))

    return cs.tuple_schema(
        [s for s, _ in parts], variadic_item_index=variadic, **fixed_filter(cs.filter_seq_schema, 0, 1, 2)
    ), make


def a_dict(depth):
    (key, make_key), (value, make_value) = generate(one(0, depth)), generate(depth)

    def hashable():
        try:
            hash(k := make_key())
        except TypeError:
            return one(*NAMES)
        return k

    schema = cs.dict_schema(key, value, **fixed_filter(cs.filter_dict_schema, *NAMES, 1))
    return schema, lambda: dict(several(lambda: (hashable(), make_value())))


def wrapper(depth):
    inner, make = generate(depth)
    other = scalar(0)[0]
    if chance(0.3):
        return cs.nullable_schema(inner), lambda: one(None, make())
    return one(
        cs.with_default_schema(inner, default=1),
        cs.json_schema(inner),
        cs.json_or_python_schema(*one((inner, other), (other, inner))),
        cs.lax_or_strict_schema(other, inner),
        cs.chain_schema([other, inner]),
        cs.custom_error_schema(inner, "int_type"),
        cs.call_schema(cs.arguments_schema([]), repr, return_schema=inner),
        one(
            cs.no_info_before_validator_function,
            cs.no_info_after_validator_function,
            cs.no_info_wrap_validator_function,
        )(repr, inner),
    ), make


def union(depth):
    parts = [generate(depth) for _ in range(rng.randint(1, 3))]
    return cs.union_schema([one(s, (s, "label")) for s, _ in parts]), lambda: one(*parts)[1]()


def tagged_union(depth):
    parts = {tag: one(model, typed_dict, dataclass, scalar)(depth) for tag in ("a", 1, "b")}
    discriminator = one("a", ["a"], [["b", 0], ["a"]], lambda v: ["a", 1, "b", None][len(repr(v)) % 4])
    return cs.tagged_union_schema({tag: s for tag, (s, _) in parts.items()}, discriminator), lambda: one(
        *parts.values()
    )[1]()


def is_falsy(value):
    return not value


def fields(depth, build):
    """Returns the fields of a class, the options of their schema, and functions that make its values and its extras."""
    specs, makers = {}, {}
    for name in rng.sample(NAMES, rng.randint(0, 3)):
        schema, makers[name] = custom(depth, is_field=True) if chance(0.15) else generate(depth)
        if chance(0.2):
            schema = cs.with_default_schema(schema, **one({"default": 1}, {"default": None}, {"default_factory": str}))
        options = some(0.3, serialization_alias=name.upper()) | some(
            0.08, serialization_exclude=True, serialization_exclude_if=is_falsy
        )
        specs[name] = build(name, schema, options)
    options = some(0.3, extra_behavior=one("allow", "allow", "forbid", "ignore"))
    extra, make_extra = generate(0)
    if options.get("extra_behavior") == "allow":
        options |= some(0.5, extras_schema=extra)

    def make():
        values = {name: MISSING if chance(0.03) else make() for name, make in makers.items() if chance(0.95)}
        return values | some(0.1, x=make_extra())

    return specs, options, make, lambda: one(None, some(0.6, x=make_extra(), y=None))


def computed():
    field = cs.computed_field("size", one(cs.int_schema(), generate(0)[0]), **some(0.5, alias="SIZE"))
    return some(0.3, computed_fields=[field | some(0.2 * HAS_POLYMORPHISM, serialization_exclude_if=is_falsy)])


def typed_dict(depth):
    specs, options, make, _ = fields(
        depth, lambda _, schema, options: cs.typed_dict_field(schema, **options, **some(0.2, required=False))
    )
    return cs.typed_dict_schema(specs, **options, **some(0.2, total=False, config=a_config())), make


def adopt(cls, schema, config):
    """Perhaps gives a class a serializer of its own."""
    if chance(0.6):
        cls.__pydantic_serializer__ = SchemaSerializer(schema, config)
        cls.__pydantic_complete__ = chance(0.5)


def model(depth, base=Model):
    cls, config = type(one("M", "N"), (base,), {}), a_config()
    if chance(0.15):
        root, make_root = custom(depth, is_field=True) if chance(0.2) else generate(depth)
        schema, make = cs.model_schema(cls, root, root_model=True, config=config), lambda: cls({"root": make_root()})
    else:
        specs, options, values, extras = fields(depth, lambda _, schema, options: cs.model_field(schema, **options))
        inner = cs.model_fields_schema(specs, **options, **computed())
        schema = cs.model_schema(cls, inner, config=config, extra_behavior=options.get("extra_behavior"))
        make = lambda: cls(values(), extras())  # noqa: E731
    if base is not Model:
        # Pydantic's own core crashes on a subclass that only inherits its serializer.
        cls.__pydantic_serializer__ = SchemaSerializer(schema, config)
        return schema, make
    adopt(cls, schema, config)
    if chance(0.3):
        make_sub = model(0, cls)[1]
        return schema, lambda: one(make, make_sub)()
    return schema, make


def dataclass(depth):
    specs, options, values, _ = fields(depth, lambda name, schema, options: cs.dataclass_field(name, schema, **options))
    cls = dataclasses.make_dataclass("D", [(name, object, None) for name in specs], namespace={"size": 3})
    inner = cs.dataclass_args_schema(
        "D", list(specs.values()), extra_behavior=options.get("extra_behavior"), **computed()
    )
    schema = cs.dataclass_schema(cls, inner, list(specs), config=(config := a_config()))
    adopt(cls, schema, config)
    return schema, lambda: cls(**{name: value for name, value in values().items() if name in specs})


def recursive(depth):
    leaf, make_leaf = generate(depth)
    name = f"tree{rng.getrandbits(40)}"
    ref = cs.definition_reference_schema(name)
    tree = cs.union_schema([cs.list_schema(ref), leaf], ref=name)

    def make(levels=2):
        return several(lambda: make(levels - 1), 2) if levels and chance(0.6) else make_leaf()

    return cs.definitions_schema(ref, [tree]), make


def custom(depth, is_field=False):
    schema, make = generate(depth)
    options = some(0.4, when_used=one("always", "unless-none", "json", "json-unless-none"))
    if not is_field and chance(0.25):
        simple = cs.simple_ser_schema(one("int", "str", "list", "any", "dict"))
        return schema | {
            "serialization": one(
                cs.to_string_ser_schema(**options), cs.format_ser_schema(one("", ">4"), **options), simple
            )
        }, make
    wraps, has_info, key = chance(0.5), chance(0.3), one(None, None, None, 0, "a")
    ending = one(*["same"] * 4, "list", "repr", "unexpected", "error")

    def function(*args):
        value = args[is_field]
        if wraps:
            value = args[is_field + 1](value, key)
        if ending == "unexpected":
            raise PydanticSerializationUnexpectedValue("no")
        if ending == "error":
            raise KeyError(1)
        if has_info:
            # Pydantic's own core gives a field's serializer the value of exclude_none as exclude_computed_fields.
            info = re.sub(r"exclude_computed_fields=\w+", "", str(args[-1])) if is_field else args[-1]
            return f"{info} {getattr(args[-1], 'field_name', None)} {type(args[0]).__name__}"
        return {"same": value, "list": [value, 1], "repr": repr(value)}[ending]

    options |= some(0.2, return_schema=generate(0)[0]) | some(0.2 * wraps, schema=generate(0)[0])
    build = cs.wrap_serializer_function_ser_schema if wraps else cs.plain_serializer_function_ser_schema
    return schema | {"serialization": build(function, is_field_serializer=is_field, info_arg=has_info, **options)}, make


LEAVES = [scalar, scalar, scalar, scalar, untyped, constant]
BRANCHES = [
    sequence,
    a_set,
    a_tuple,
    a_dict,
    wrapper,
    union,
    union,
    tagged_union,
    typed_dict,
    model,
    model,
    dataclass,
    recursive,
    custom,
]


def generate(depth):
    schema, make = one(*BRANCHES)(depth - 1) if depth > 0 and chance(0.8) else one(*LEAVES)(0)
    return schema, lambda: anything() if chance(0.07) else make()


def a_filter(depth=2):
    keys = several(lambda: one(0, 1, -1, 2, "a", "b", "x", "size", "__all__"))
    if depth == 0 or chance(0.4):
        return Keys(keys)
    return {key: one(True, ..., a_filter(depth - 1), a_filter(depth - 1)) for key in keys}


class Keys(set):
    """A set whose repr does not depend on hashes."""

    def __repr__(self):
        return str(sorted(self, key=str))


def show(value):
    """Is like repr, but drains iterators and names subclasses."""
    name = type(value).__name__
    if name == "SerializationIterator":
        return f"lazy {[show(item) for item in value]}"
    if type(value) is dict:
        return "{" + ", ".join(f"{show(k)}: {show(v)}" for k, v in value.items()) + "}"
    if type(value) in (list, tuple, set, frozenset):
        items = [show(item) for item in value]
        return f"{name}({', '.join(sorted(items) if 'set' in name else items)})"
    return f"{name}:{value!r}" if isinstance(value, Int | Float | Str) else repr(value)


def outcome(function, value, options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            text = show(function(value, **options))
        except Exception as e:
            text = f"{type(e).__name__}: {e} from {type(e.__cause__).__name__}"
    return ascii(text + "".join(f" {w.category.__name__}: {w.message}" for w in caught))


def run(seed, is_verbose):
    rng.seed(seed)
    schema, make = generate(one(1, 1, 2, 2, 3))
    config = a_config()
    serializer = SchemaSerializer(schema, config)
    for _ in range(3):
        value = make()
        common = some(
            0.15, include=a_filter(), exclude=a_filter(), by_alias=chance(0.7), exclude_none=True, round_trip=True
        )
        common |= some(0.07, serialize_as_any=True, fallback=repr, context=[1])
        common |= some(0.2 * HAS_POLYMORPHISM, polymorphic_serialization=chance(0.7))
        typed = common | some(
            0.12, exclude_unset=True, exclude_defaults=True, exclude_computed_fields=True, warnings=one(False, "error")
        )
        layout = some(0.15, indent=one(0, 2), ensure_ascii=True)
        modes = some(
            0.2,
            bytes_mode="hex",
            inf_nan_mode="null",
            temporal_mode="seconds",
            timedelta_mode="float",
            serialize_unknown=True,
        )
        calls = [
            (serializer.to_python, typed),
            (serializer.to_python, typed | {"mode": "json"}),
            (serializer.to_json, typed | layout),
        ]
        calls.append(
            one((pydantic_core.to_json, common | modes | layout), (pydantic_core.to_jsonable_python, common | modes))
        )
        for function, options in calls:
            line = f"{seed} {function.__name__} {outcome(function, value, options)}"
            print(line + (f"\t{schema!a} {config} {value!a} {options!a}" if is_verbose else ""))


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:3])
    for seed in range(first, first + count):
        run(seed, "-v" in sys.argv)
