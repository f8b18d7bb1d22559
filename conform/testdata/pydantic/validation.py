"""Validate seeded inputs with seeded schemas of every type, and print each outcome on a line.

    validation.py FIRST COUNT [--verbose]

Two cores agree if they print the same. With --verbose, each line also has the schema.
"""

import collections
import collections.abc
import datetime as dt
import enum
import json
import random
import re
import sys
import types
import uuid
from decimal import Decimal
from fractions import Fraction

import pydantic_core as core
from pydantic_core import ArgsKwargs, PydanticUndefined, SchemaError, SchemaValidator, ValidationError


class Text(str):
    pass


class Items(list):
    pass


class Color(enum.Enum):
    RED = 1
    BLUE = "a"
    PAIR = (1, 2)


class Level(enum.IntEnum):
    LOW = 1
    HIGH = 2


class Letter(str, enum.Enum):  # noqa: UP042 (its str is not its value)
    A = "a"
    ONE = "1"


class Ratio(float, enum.Enum):
    ONE = 1.0
    MORE = 1.5


class Bag:
    def __init__(self, **attributes):
        vars(self).update(attributes)

    def __repr__(self):
        return f"{type(self).__name__}({show(vars(self))})"

    def __hash__(self):
        return 1


class Data(Bag):
    def __post_init__(self, *init_only):
        self.init_only = init_only


class Model(Bag):
    __slots__ = ("__pydantic_extra__", "__pydantic_fields_set__", "__pydantic_private__")

    def __repr__(self):
        return super().__repr__() + show([getattr(self, name, "unset") for name in Model.__slots__])

    def check(self, context):
        if vars(self).get("a") == 1:
            raise ValueError(f"a is 1 in {context}")


class SubModel(Model):
    pass


def same(v):
    return v


def listed(v):
    return [v]


def changed(v):
    if type(v) is dict:
        v.pop("b", None)
    return v


def refuse(v):
    raise ValueError("no")


def fussy(v):
    if v is None:
        raise core.PydanticUseDefault
    if type(v) is str:
        raise core.PydanticCustomError("fussy", "not {v}", {"v": v})
    if type(v) is float:
        raise core.PydanticKnownError("greater_than", {"gt": 2.0})
    if type(v) is bool:
        raise core.PydanticOmit
    if type(v) is list:
        raise AssertionError("a list")
    return v


def informed(v, info):
    return v, info.mode, info.field_name, show(info.data), info.context, info.config


def through(v, handler):
    return handler(v)


def placed(v, handler):
    return handler(v, "there")


def forgiving(v, handler):
    try:
        return handler(v)
    except ValidationError as e:
        return e.title, [line["msg"] for line in e.errors()]


def echo(*args, **kwargs):
    return args, kwargs


def tag_of(v):
    return v.get("a") if isinstance(v, dict) else None


NAMES = ["a", "b", "c", "d"]
INTS = [
    0,
    1,
    2,
    -1,
    3,
    10,
    2**63,
    -(10**30),
    "1",
    " 2 ",
    "1_0",
    "1.0",
    "-03",
    "+1",
    1.0,
    True,
    b"1",
    Level.LOW,
    Decimal(2),
    Fraction(2),
]
FLOATS = [
    0.0,
    1.0,
    1.5,
    -2.5,
    0.3,
    1e22,
    float("inf"),
    float("nan"),
    1,
    2,
    "1.5",
    " 1e3",
    "1_0.5",
    "inf",
    Decimal("1.5"),
    Ratio.MORE,
]
STRS = [
    "",
    "a",
    "b",
    "ab",
    " aB ",
    "é",
    "İß",
    "1",
    "abcdef",
    b"a",
    b"\xff",
    bytearray(b"a"),
    Text("a"),
    Letter.A,
    "YQ==",
    "6162",
]
BOOLS = [True, False, 0, 1, "true", "No", "off", 1.0, b"y"]
MOMENT = dt.datetime(2020, 1, 2, 3, 4, 5)
LEAVES = {
    "date": [MOMENT.date(), "2020-01-02", "2020-13-01", 86400, "2020-01-02T00:00:00", MOMENT],
    "time": [MOMENT.time(), "03:04", "03:04:05.1Z", 3600, "25:00"],
    "datetime": [
        MOMENT,
        MOMENT.replace(tzinfo=dt.UTC),
        "2020-01-02T03:04:05+01:00",
        "2020-01-02",
        1.5e9,
        MOMENT.date(),
    ],
    "timedelta": [dt.timedelta(1), "P1DT2H", "01:02:03", 1.5, "-P1W"],
    "uuid": [uuid.UUID(int=5), str(uuid.UUID(int=5)), "0" * 32, b"0123456789abcdef"],
    "decimal": [Decimal("1.50"), "1.5", 1, 0.1, "NaN"],
    "complex": [1j, "1+2j", 1, 1.5],
    "url": ["http://example.com", "https://u:p@example.com:1/a b?q#f", "a:b", core.Url("ftp://example.com")],
    "multi-host-url": ["db://a:1,b:2/c", "http://example.com"],
}
ODDITIES = [None, Color.RED, Color.BLUE, (), (1, 2), int, PydanticUndefined, core.MISSING, "[1]"]
SCALARS = INTS + FLOATS + STRS + BOOLS + ODDITIES + [values[0] for values in LEAVES.values()]


class Maker:
    """Makes a schema together with a function that makes inputs that nearly suit it."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.is_plain = False  # inputs are to be written as JSON
        self.may_iterate = True  # inputs may be iterators
        self.refs = 0

    def pick(self, *choices):
        return self.random.choice(choices)

    def chance(self, p):
        return self.random.random() < p

    def some(self, **options):
        return {key: self.pick(*values) for key, values in options.items() if self.chance(0.22)}

    def among(self, values):
        return lambda: self.pick(*values)

    def anything(self):
        if self.chance(0.75):
            return self.pick(*SCALARS)
        return self.pick([], {}, [self.pick(*SCALARS)], {"a": self.pick(*SCALARS)})

    def schema(self, depth, kind=None):
        kind = kind or self.pick(*(SIMPLE if depth <= 0 or self.chance(0.15) else COMPOUND))
        maker = getattr(self, "make_" + kind.replace("-", "_"), None)
        schema, make = maker(depth - 1) if maker else (self.some(strict=[True]), self.among(LEAVES[kind]))
        return {"type": kind, **schema}, lambda: self.anything() if self.chance(0.07) else make()

    def config(self):
        flags = "strict from_attributes validate_default str_to_upper coerce_numbers_to_str"
        flags += " validate_by_name hide_input_in_errors"
        options = {name: [True] for name in flags.split()} | {
            "extra_fields_behavior": ["allow", "forbid"],
            "loc_by_alias": [False],
            "allow_inf_nan": [False],
            "str_max_length": [2],
            "val_json_bytes": ["base64", "hex"],
            "revalidate_instances": ["always", "subclass-instances"],
        }
        return {key: value for key, value in self.some(**options).items() if self.chance(0.4)}

    def make_any(self, depth):
        return {}, self.anything

    def make_none(self, depth):
        return {}, lambda: None

    def make_bool(self, depth):
        return self.some(strict=[True]), self.among(BOOLS)

    def make_int(self, depth):
        return self.some(
            strict=[True], **self.pick({}, {"gt": [0], "le": [2, 10**20], "multiple_of": [2]})
        ), self.among(INTS)

    def make_float(self, depth):
        bounds = self.pick({}, {"ge": [0, 1.5], "lt": [2], "multiple_of": [0.5, 0.1]})
        return self.some(strict=[True], allow_inf_nan=[False], **bounds), self.among(FLOATS)

    def make_str(self, depth):
        rules = {
            "min_length": [1],
            "max_length": [2],
            "pattern": ["^a", re.compile("b$")],
            "strip_whitespace": [True],
            "to_lower": [True],
        }
        return self.some(strict=[True], coerce_numbers_to_str=[True], **self.pick({}, rules)), self.among(STRS)

    def make_bytes(self, depth):
        return self.some(strict=[True], min_length=[1], max_length=[2]), self.among(STRS)

    def make_literal(self, depth):
        values = self.random.sample(
            [1, 2, "a", "1", True, None, 1.5, b"a", Level.LOW, Letter.A, []], self.pick(1, 2, 3)
        )
        return {"expected": values}, self.among([*values, *values, 1.0, 1, True, "a", Text("a")])

    def make_enum(self, depth):
        cls, sub_type = self.pick((Color, None), (Level, "int"), (Letter, "str"), (Ratio, "float"))
        schema = {
            "cls": cls,
            "members": list(cls),
            **self.some(strict=[True]),
            **({"sub_type": sub_type} if sub_type else {}),
        }
        return schema, self.among([*cls, *(member.value for member in cls), "1", 1.0, True, b"a"])

    def make_missing_sentinel(self, depth):
        return {}, lambda: core.MISSING

    def make_callable(self, depth):
        return {}, lambda: int

    def make_is_instance(self, depth):
        return {"cls": self.pick(int, (str, bytes))}, self.anything

    def make_is_subclass(self, depth):
        return {"cls": int}, self.among([int, bool, str])

    def limits(self):
        return self.some(strict=[True], min_length=[1, 2], max_length=[1, 2, 3], fail_fast=[True])

    def sequence(self, items):
        kinds = list, list, list, tuple, tuple, Items, collections.deque, iter if self.may_iterate else list
        return items if self.is_plain else self.pick(*kinds)(items)

    def make_list(self, depth):
        item, make = self.schema(depth)
        return {"items_schema": item, **self.limits()}, lambda: self.sequence(
            [make() for _ in range(self.pick(0, 1, 2, 3))]
        )

    def make_generator(self, depth):
        schema, make = self.make_list(depth)
        if schema["items_schema"]["type"] == "any":
            schema.pop("max_length", None)  # the compiled core forgets to check it
        return schema, make

    def make_set(self, depth):
        schema, make = self.make_list(min(depth, 0))
        return schema, lambda: self.pick({1}, frozenset({1, 2})) if self.chance(0.2) else make()

    make_frozenset = make_set

    def make_tuple(self, depth):
        parts = [self.defaulted(depth) for _ in range(self.pick(0, 1, 2, 3))]
        schema = {"items_schema": [item for item, _ in parts], **self.limits()}
        if parts and self.chance(0.5):
            schema["variadic_item_index"] = self.random.randrange(len(parts))
        return schema, lambda: self.sequence([make() for _, make in parts for _ in range(self.pick(1, 1, 1, 1, 0, 2))])

    def mapping(self, entries):
        if self.is_plain or self.chance(0.75):
            return entries
        return self.pick(collections.OrderedDict, types.MappingProxyType, lambda d: collections.defaultdict(int, d))(
            entries
        )

    def make_dict(self, depth):
        key, make_key = self.schema(
            0, self.pick("str", "int", "bool", "float", "date", "any", "literal", "enum", "bytes")
        )
        value, make_value = self.schema(depth)

        def make():
            keys = [make_key() for _ in range(self.pick(0, 1, 2, 3))]
            return self.mapping({k: make_value() for k in keys if type(k).__hash__})

        return {"keys_schema": key, "values_schema": value, **self.limits()}, make

    def function(self, *choices):
        function = self.pick(*choices)
        return {"type": "with-info" if function is informed else "no-info", "function": function}

    def make_function_before(self, depth):
        inner, make = self.schema(depth)
        return {"schema": inner, "function": self.function(same, same, changed, listed, fussy, refuse, informed)}, make

    make_function_after = make_function_before

    def make_function_wrap(self, depth):
        inner, make = self.schema(depth)
        return {"schema": inner, "function": self.function(through, placed, forgiving)}, make

    def make_function_plain(self, depth):
        return {"function": self.function(same, fussy, informed)}, self.anything

    def make_default(self, depth):
        inner, make = self.schema(depth)
        default = self.pick({"default": self.pick(1, "a", None, [1])}, {"default_factory": list})
        if self.chance(0.15):
            default = {"default_factory": show, "default_factory_takes_data": True}
        schema = {
            "schema": inner,
            **default,
            **self.some(on_error=["omit", "default", "default"], validate_default=[True]),
        }
        if schema.get("on_error") == "default" or "fussy" in str(inner):
            schema["validate_default"] = False  # the compiled core overflows its stack if a default asks for itself
        return schema, make

    def defaulted(self, depth):
        return self.schema(depth + 1, "default") if self.chance(0.3) else self.schema(depth)

    def make_nullable(self, depth):
        inner, make = self.schema(depth)
        return {"schema": inner}, lambda: None if self.chance(0.3) else make()

    def replacement(self):
        custom = {"custom_error_type": "mine", "custom_error_message": "{x}!", "custom_error_context": {"x": 1}}
        return self.pick(custom, {"custom_error_type": "int_type"})

    def make_union(self, depth):
        kinds = self.pick([None], ["model", "typed-dict", "dataclass"], SIMPLE)
        parts = [self.schema(depth, self.pick(*kinds)) for _ in range(self.pick(1, 2, 2, 3))]
        schema = {"choices": [(choice, "label") if self.chance(0.1) else choice for choice, _ in parts]}
        schema |= self.some(mode=["left_to_right"]) | (self.replacement() if self.chance(0.1) else {})
        return schema, lambda: self.pick(*parts)[1]()

    def make_tagged_union(self, depth):
        parts = {
            tag: self.schema(depth, self.pick("model", "typed-dict")) for tag in self.pick(["a", "b"], [1, Letter.A])
        }
        schema = {
            "choices": {tag: part[0] for tag, part in parts.items()},
            "discriminator": self.pick("a", tag_of, [["z", 0], ["a"]]),
        }

        def make():
            tag = self.pick(*parts)
            v = parts[tag][1]()
            return v | {"a": self.pick(tag, tag, tag, "a", None)} if type(v) is dict else v

        return schema | self.some(from_attributes=[False]) | (self.replacement() if self.chance(0.1) else {}), make

    def make_chain(self, depth):
        first, make = self.schema(depth)
        return {"steps": [first, self.pick(first, self.schema(0)[0])]}, make

    def alternatives(self, depth, *keys):
        parts = [self.schema(depth) for _ in keys]
        return {key: part[0] for key, part in zip(keys, parts, strict=True)}, lambda: self.pick(*parts)[1]()

    def make_lax_or_strict(self, depth):
        return self.alternatives(depth, "lax_schema", "strict_schema")

    def make_json_or_python(self, depth):
        return self.alternatives(depth, "json_schema", "python_schema")

    def make_custom_error(self, depth):
        inner, make = self.schema(depth)
        return {"schema": inner, **self.replacement()}, make

    def make_json(self, depth):
        inner, make = self.schema(depth)
        return {"schema": inner}, lambda: to_json(make())

    def fields(self, depth, alias_key="validation_alias"):
        """Return the schemas of some fields, and a function that makes a dict for them."""
        fields, makers = {}, {}
        for name in NAMES[: self.pick(0, 1, 2, 2, 3)]:
            inner, makers[name] = self.defaulted(depth)
            aliases = [name.upper(), [name.upper(), -1], [[name.upper(), "x"], [name * 2]]]
            fields[name] = {"schema": inner, **self.some(**{alias_key: aliases})}

        def make():
            entries = {}
            for name in self.random.sample(list(fields), len(fields)):
                alias = fields[name].get(alias_key)
                if self.chance(0.9 if alias is None else 0.3):
                    entries[name] = makers[name]()
                if alias and self.chance(0.8):
                    v = makers[name]()
                    if isinstance(alias, str):
                        entries[alias] = v
                    else:
                        entries |= (
                            {alias[0]: [0, v]} if alias[1] == -1 else self.pick({name.upper(): {"x": v}}, {name * 2: v})
                        )
            extra = {self.pick("x", "x", "y", 1): self.pick(1, "2", "z")} if self.chance(0.3) else {}
            return self.pick(entries | extra, extra | entries)

        return fields, make

    def extras(self):
        if self.chance(0.1):
            return {"extra_behavior": "allow", "extras_schema": {"type": "int"}}
        return self.some(extra_behavior=["allow", "forbid", "ignore"])

    def make_typed_dict(self, depth):
        fields, make = self.fields(depth)
        fields = {name: {"type": "typed-dict-field", **f, **self.some(required=[False])} for name, f in fields.items()}
        schema = {"fields": fields, "config": self.config(), **self.extras(), **self.some(total=[False], strict=[True])}
        return schema, lambda: self.mapping(make())

    def make_model_fields(self, depth):
        fields, make = self.fields(depth)
        fields = {name: {"type": "model-field", **f, **self.some(frozen=[True])} for name, f in fields.items()}
        schema = {"fields": fields, **self.extras(), **self.some(from_attributes=[True], strict=[True])}
        if schema.get("extra_behavior") == "allow":
            keys = {"type": "str", "pattern": "x", "to_upper": True}  # the core of 2.13 forgets to check those of JSON
            schema |= self.some(
                extras_keys_schema=[{"type": "json-or-python", "python_schema": keys, "json_schema": {"type": "any"}}]
            )
        return schema, lambda: self.mapping(make()) if self.is_plain or self.chance(0.85) else instance(Bag, make())

    def make_model(self, depth):
        schema = {"cls": Model, "config": self.config(), **self.some(post_init=["check"], strict=[True])}
        if self.chance(0.15):
            inner, make = self.defaulted(depth)
            return schema | {"schema": inner, "root_model": True}, make
        inner, make = self.schema(depth + 1, "model-fields")
        if self.chance(0.15):
            inner = {"type": "function-before", "schema": inner, "function": self.function(same, changed)}
        schema |= {"schema": inner, **({"custom_init": True} if self.chance(0.05) else {})}
        return (
            schema,
            lambda: make() if self.is_plain or self.chance(0.85) else instance(self.pick(Model, SubModel), make()),
        )

    def as_arguments(self, entries):
        args = tuple(entries.pop(name) for name in NAMES[: self.pick(0, 1, 2)] if name in entries) + self.pick(
            (), (), (), (1,)
        )
        return list(args) if self.is_plain else self.pick(ArgsKwargs(args, entries), ArgsKwargs(args, entries), args)

    def make_dataclass_args(self, depth):
        fields, make = self.fields(depth)
        positional = self.pick(0, 1, 3)
        fields = [
            {
                "type": "dataclass-field",
                "name": name,
                "kw_only": i >= positional,
                **f,
                **self.some(init_only=[True], init=[False, True]),
            }
            for i, (name, f) in enumerate(fields.items())
        ]
        schema = {"dataclass_name": "Data", "fields": fields, "collect_init_only": True, **self.extras()}
        return schema, lambda: make() if self.chance(0.7) else self.as_arguments(make())

    def make_dataclass(self, depth):
        inner, make = self.schema(depth + 1, "dataclass-args")
        schema = {"cls": Data, "schema": inner, "fields": [f["name"] for f in inner["fields"]], "config": self.config()}
        schema |= self.some(post_init=[True], strict=[True], slots=[True])
        return schema, lambda: make() if self.is_plain or self.chance(0.85) else instance(Data, make())

    def parameters(self, depth, *modes):
        fields, make = self.fields(depth, "alias")
        chosen = sorted((self.pick(*modes) for _ in fields), key=modes.index)
        parameters = [{"name": name, "mode": mode, **f} for (name, f), mode in zip(fields.items(), chosen, strict=True)]
        schema = {"arguments_schema": parameters, **self.some(validate_by_name=[True])}
        return schema, lambda: make() if self.chance(0.4) else self.as_arguments(make())

    def make_arguments(self, depth):
        schema, make = self.parameters(depth, "positional_only", "positional_or_keyword", "keyword_only")
        if self.chance(0.15):
            schema |= {"var_kwargs_mode": "unpacked-typed-dict", "var_kwargs_schema": self.schema(1, "typed-dict")[0]}
        return self.some(
            var_args_schema=[{"type": "str"}, {"type": "int"}], var_kwargs_schema=[{"type": "int"}]
        ) | schema, make

    def make_arguments_v3(self, depth):
        schema, make = self.parameters(
            depth, "positional_only", "positional_or_keyword", "var_args", "keyword_only", "var_kwargs_uniform"
        )
        if self.chance(0.15) and "var_kwargs_uniform" not in str(schema):
            schema["arguments_schema"] += [
                {"name": "y", "mode": "var_kwargs_unpacked_typed_dict", "schema": self.schema(1, "typed-dict")[0]}
            ]
        return schema | self.some(extra_behavior=["ignore"]), make

    def make_call(self, depth):
        inner, make = self.schema(depth + 1, self.pick("arguments", "arguments-v3"))
        return {
            "arguments_schema": inner,
            "function": echo,
            **self.some(return_schema=[{"type": "list"}, {"type": "int"}]),
        }, make

    def make_definitions(self, depth):
        self.refs += 1
        name = f"tree{self.refs}"
        ref = {"type": "definition-ref", "schema_ref": name}
        leaf, make_leaf = self.schema(min(depth, 0))
        branch = self.pick({"type": "list", "items_schema": ref}, {"type": "dict", "values_schema": ref})

        def make():
            if self.chance(0.5):
                return make_leaf()
            node = [make()] if branch["type"] == "list" else {"a": make()}
            if not self.is_plain and self.chance(0.1):
                node[0] = node
            return node

        return {"schema": ref, "definitions": [{"type": "union", "choices": [branch, leaf], "ref": name}]}, make


SIMPLE = "int int int str str float bool bytes any none literal enum function-plain".split() * 2
SIMPLE += ["missing-sentinel", "callable", "is-instance", "is-subclass", *LEAVES]
COMPOUND = """
    list set frozenset tuple generator dict function-before function-after function-wrap default nullable union
    union union tagged-union chain lax-or-strict json-or-python custom-error json typed-dict typed-dict model-fields
    model model dataclass-args dataclass arguments arguments-v3 call definitions
""".split()


def instance(cls, entries):
    if type(entries) is not dict:
        return entries
    made = cls(**{str(key): value for key, value in entries.items()})
    if isinstance(made, Model):
        made.__pydantic_extra__, made.__pydantic_fields_set__ = None, {"a"}
    return made


def plain(v, leaf, depth=0):
    """Turn v into lists, dicts by str, and what the function leaf makes of the rest."""
    if isinstance(v, enum.Enum):
        v = v.value
    if isinstance(v, collections.abc.Mapping) and depth < 9:
        return {str(key): plain(item, leaf, depth + 1) for key, item in v.items()}
    if isinstance(v, list | tuple) and leaf is not str and depth < 9:
        return [plain(item, leaf, depth + 1) for item in v]
    return leaf(v)


def to_json(v):
    return json.dumps(plain(v, lambda v: v if isinstance(v, str | int | float | None) else ADDRESS.sub("", str(v))))


def show(v, depth=0):
    """Like repr, but it tells the exact types, sorts sets and drains iterators."""
    name = type(v).__name__
    if depth > 12:
        return "..."
    if isinstance(v, ValidationError):
        lines = [show(list(line.values())[:5], depth + 1)[4:] for line in v.errors(include_url=False)]
        return f"{v.title} failed: {' '.join(lines)}"
    if isinstance(v, dict):
        return (
            name + "{" + ", ".join(f"{show(key, depth + 1)}: {show(item, depth + 1)}" for key, item in v.items()) + "}"
        )
    if isinstance(v, list | tuple | set | frozenset):
        items = [show(item, depth + 1) for item in v]
        return f"{name}[{', '.join(items if isinstance(v, list | tuple) else sorted(items))}]"
    if name == "ValidatorIterator":
        return f"{name}({outcome(list, v)})"
    return f"Text({v!r})" if isinstance(v, Text) else repr(v)


def outcome(function, *args, **kwargs):
    try:
        return show(function(*args, **kwargs))
    except BaseException as e:  # a panic of the compiled core is one
        return show(e)


ADDRESS = re.compile(r" at 0x[0-9a-f]+|(?<=ValidatorIterator\(index=).*")


def outline(validator):
    """Return the repr on one line, without addresses and what depends on hashes or on the order of work."""
    text = re.sub(r"0x[0-9a-f]+", "", repr(validator))
    text = re.sub(r"(?s)\n( +)(lookup: LookupTree|expected_(int|str): Some|name: OnceLock).*?(?=\n\1\w)", "", text)
    text = re.sub(r'definition: ".*', "", text)
    return re.sub(r"\s+", " ", text.partition(", definitions=")[0])


def trials(maker, schema, validator, make):
    """Yield a method, its arguments and its options."""
    text = str(schema)
    maker.may_iterate = "union'" not in text  # the compiled core takes an item too many before it tries the next choice
    for method in ["python"] * 5 + ["json"] * 3 + ["strings"]:
        maker.is_plain = method != "python"
        v = make()
        options = maker.some(strict=[True, True, False], context=[7])
        if maker.chance(0.3):
            options |= maker.some(
                extra=["allow", "forbid", "ignore"], by_name=[True], allow_partial=[True, "trailing-strings"]
            )
            options |= maker.some(by_alias=[False]) if "by_name" in options else {}
            options |= maker.some(from_attributes=[True, False]) if method == "python" else {}
        if "'function-wrap'" in text or "'generator'" in text:  # the compiled core forgets these in a handler
            options.pop("by_name", None)
            options.pop("by_alias", None)
        if "'union'" in text and "'typed-dict'" in text:  # and this after some typed dicts
            options.pop("allow_partial", None)
        if method == "json":
            v = to_json(v)
            v = v[: -maker.pick(1, 2, 3)] if "allow_partial" in options else v
        elif method == "strings":
            v = plain(v, str)
        yield getattr(validator, "validate_" + method), [v], options
    maker.is_plain = False
    change = [maker.pick("a", "b", "x", "root"), maker.anything()]
    if schema["type"] == "dataclass":  # the compiled core drops any attribute that is no field
        yield validator.validate_assignment, [Data(**dict.fromkeys(schema["fields"], 1)), *change], {}
    elif "'dataclass'" not in str(schema):
        target = instance(Model, {"a": 1, "b": "2"})
        yield validator.validate_assignment, [maker.pick(target, target, vars(target)), *change], {}
    yield validator.get_default_value, [], {}


def main(first, count, is_verbose):
    for seed in range(first, first + count):
        maker = Maker(seed)
        schema, make = maker.schema(maker.pick(0, 1, 1, 1, 2, 2, 3))
        config = maker.config()
        detail = ADDRESS.sub("", f" <= {schema} {config}") if is_verbose else ""
        if "'generator'" in str(schema) and re.search("informed|takes_data", str(schema)):
            continue  # to show the data would drain an iterator from within itself
        try:
            validator = SchemaValidator(schema, config)
        except SchemaError as e:
            print(seed, ADDRESS.sub("", repr(e)) + detail)
            continue
        print(seed, outline(validator) + detail)
        for method, args, options in trials(maker, schema, validator, make):
            call = ADDRESS.sub("", f"{method.__name__} {show(args)[4:]} {options}")
            print(seed, call, "=>", ADDRESS.sub("", outcome(method, *args, **options)) + detail)


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), "--verbose" in sys.argv)
