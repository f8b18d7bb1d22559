"""Give every kind of schema unusual inputs, and print each outcome. Two cores agree if they print the same."""

# ruff: noqa: F401 (the inputs, which are source text, use the imports)

import array
import collections
import dataclasses
import datetime as dt
import enum
import functools
import json
import pathlib
import re
import uuid
import warnings
import zoneinfo
from decimal import Decimal
from fractions import Fraction

import pydantic_core as core
from pydantic_core import core_schema as cs

ADDRESS = re.compile(r"0x[0-9a-f.]+|\.\.\.[ xat0-9a-f]+>|(?<=Iterator\(index=).*")


def outcome(function, *args, **kwargs):
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            v = function(*args, **kwargs)
            text = f"{type(v).__name__} {v!r} {any(v is arg for arg in args) and not isinstance(v, int | float | str)}"
            text += "".join(str(w.message) for w in caught)
    except core.ValidationError as e:
        text = f"{e} {[line.get('ctx') for line in e.errors()]}"
    except BaseException as e:  # a panic of the compiled core is one
        text = f"{type(e).__name__}: {e}"
    return ascii(ADDRESS.sub("", re.sub(r"\s+For further.*", "", text)))


def fail(*args):
    raise RuntimeError("broken")


def sub(base, *args, **members):
    return type("Sub", (base,), members)(*args)


def having(**members):
    return sub(object, **{"__repr__": lambda self: f"<{' '.join(members)}>"} | members)


def failing():
    yield 1
    fail()


class Zone(dt.tzinfo):
    def __repr__(self):
        return "Zone"


class Shelf(collections.UserDict):
    pass


@dataclasses.dataclass
class Pair:
    a: int = 1


Plain = enum.Enum("Plain", {"ONE": 1, "TEXT": "a", "HALF": 0.5, "LIST": [1], "EXACT": Decimal(2), "DATA": b"a"})
Bits = enum.IntFlag("Bits", "A B")
Big = enum.IntEnum("Big", {"HUGE": 2**64, "ONE": 1})
Word = enum.StrEnum("Word", "a b")
Row = collections.namedtuple("Row", "a b")

INPUTS = """
    sub(int,1) sub(int,2**70) sub(float,1) sub(float,1.5) sub(str,'1') sub(str,'a',__str__=fail) sub(bytes,b'1')
    sub(bytearray,b'1') sub(complex,1) sub(Decimal,'1.50') sub(Fraction,1,2) sub(dt.date,2020,1,2) sub(dt.time,1,2)
    sub(dt.datetime,2020,1,2) sub(dt.timedelta,1) sub(uuid.UUID,'1'*32) sub(list,[1],__iter__=giving(iter([2])))
    sub(tuple,[1],__iter__=giving(iter([2]))) sub(set,[1]) sub(frozenset,[1]) sub(dict,{'a':1},get=fail)
    sub(dict,{'a':1},items=giving([('a',2)])) sub(Shelf,{'a':1},items=fail) sub(Shelf,{'a':1},items=giving([1]))
    sub(Shelf,{'a':1},items=giving(1)) sub(Shelf,{'a':1},__getitem__=fail) sub(core.Url,'http://a.b') Shelf(a='1')
    having(__int__=giving(1)) having(__index__=giving(1)) having(__float__=giving(1.0)) having(__float__=fail)
    having(__complex__=giving(1j)) having(__bool__=giving(True)) having(__bytes__=giving(b'a')) having(__iter__=fail)
    having(__iter__=giving(iter([1]))) having(__getitem__=[1].__getitem__) having(__repr__=fail) having(__hash__=fail)
    having(__eq__=giving(True)) having(__eq__=fail,__hash__=giving(1)) having(a=property(fail)) having(a=len)
    having(a=1) having(__getattr__=fail) failing() range(2) {1:2}.keys() {1:2}.values() {1:2}.items() memoryview(b'1')
    array.array('b',[1]) collections.deque([1],3) collections.Counter('a') collections.ChainMap({'a':1}) Row(1,2) Pair()
    Pair [[1]] [{}] {1:1} {None:1} {(1,'a'):1} {1.5:1,True:2} {2**70:'x'} {'\\ud800':1} {b'a':1} {Word.a:1}
    {Plain.ONE:1} {frozenset():1} Plain.ONE Plain.TEXT Plain.HALF Plain.LIST Plain.EXACT Plain.DATA Bits(3) Big.HUGE
    Word.a pathlib.PurePath('a') re.compile('a') '\\ud800' 'a\\0' '\\x1c1' '\\u0661' '1'*4301 '1'*4301+'x' '0'*4400 '1.'
    '1._0' '0_0' '-_1' '1e400' '+-1' '-nan' '00.0' '0x1' 'x'*200 'é'*200 b'\\xff' bytearray(b'\\xff')
    bytearray(b'2020-01-02') 2**63 2**64 -2**63 10**400 2.0**63 -0.0 1e-7 1e16 1e300 1+0j Decimal('sNaN') Decimal('Inf')
    Decimal('1e30') Decimal('-0') Decimal('0.000') Fraction(3,2) (0,(1,),0) dt.datetime(2020,1,2,tzinfo=Zone())
    dt.time(1,tzinfo=Zone()) dt.datetime.min dt.timedelta.min dt.timedelta.max
    dt.datetime(2020,1,2,fold=1,tzinfo=zoneinfo.ZoneInfo('UTC')) dt.time(1,tzinfo=dt.timezone(dt.timedelta(0,90,5)))
    core.MultiHostUrl('a://b,c') core.ArgsKwargs((1,)) core.PydanticUndefined core.MISSING ... ValueError('a') list[int]
""".split()

# These are tried from JSON and as strings too.
DOCUMENTS = """
    1 0 1.0 1.5 true null "1" "a" "1.5" "true" "2020-01-02" "2020-01-02T00:00:00" "01:02" "P1D" "a://b" "[1]" [] [1]
    ["1"] {} {"a":1} {"a":"1"} "11111111111111111111111111111111" 100000000000000000000 86400
""".split()

INT = cs.int_schema()
FIELDS = {"a": cs.model_field(INT)}
SCHEMAS = [
    *({"type": kind} for kind in "any bool int float str bytes date time datetime timedelta uuid decimal".split()),
    *({"type": kind} for kind in "complex url multi-host-url list set frozenset dict json".split()),
    cs.int_schema(gt=0, multiple_of=2**64),
    cs.float_schema(multiple_of=0.5, le=1),
    cs.str_schema(coerce_numbers_to_str=True, strip_whitespace=True),
    cs.bytes_schema(max_length=5),
    cs.decimal_schema(max_digits=2, decimal_places=1, multiple_of=Decimal("0.5")),
    cs.decimal_schema(allow_inf_nan=True, gt=0),
    cs.datetime_schema(tz_constraint="aware", gt=dt.datetime(2000, 1, 1)),
    cs.time_schema(tz_constraint="naive"),
    cs.timedelta_schema(le=dt.timedelta(0)),
    cs.literal_schema([1, "a", b"1"]),
    cs.literal_schema([Plain.ONE, Word.a, [[1]], True]),
    cs.enum_schema(Plain, list(Plain)),
    cs.enum_schema(Big, list(Big), sub_type="int"),
    cs.enum_schema(Bits, list(Bits), sub_type="int", missing=Bits._missing_),
    cs.enum_schema(Word, list(Word), sub_type="str"),
    cs.list_schema(INT, max_length=1),
    cs.list_schema(max_length=1),
    cs.set_schema(INT),
    cs.tuple_schema([INT]),
    cs.tuple_schema([cs.any_schema()], variadic_item_index=0),
    cs.dict_schema(cs.str_schema(), INT),
    cs.typed_dict_schema({"a": cs.typed_dict_field(INT)}, extra_behavior="allow"),
    cs.model_fields_schema(FIELDS, extra_behavior="forbid"),
    cs.model_fields_schema(FIELDS, from_attributes=True),
    cs.dataclass_schema(Pair, cs.dataclass_args_schema("Pair", [cs.dataclass_field("a", INT)]), ["a"]),
    cs.tagged_union_schema({1: cs.any_schema(), "1": INT}, "a"),
    cs.union_schema([{"type": kind} for kind in "bool float int decimal bytes str date list dict".split()]),
    cs.is_subclass_schema(Pair),
]

# The compiled core overflows, refuses a valid member or loses text.
SKIPPED = {
    "timedelta": ["-2**63"],
    "float": ["10**400"],
    "enum": ["2**64", "Big.HUGE", "sub(int,2**70)"],
    "dict": ["{'\\ud800':1}"],
    "typed-dict": ["{'\\ud800':1}"],
}


def giving(result):
    return lambda *args: result


def as_key(schema):
    return cs.no_info_after_validator_function(lambda d: next(iter(d)), cs.dict_schema(schema))


def ranker(schema, place=lambda schema: schema):
    """Return a function that tells whether a smart union prefers the schema to a lax match, and to a strict one."""
    anything = cs.no_info_after_validator_function(giving(len), cs.any_schema())
    rivals = cs.chain_schema([anything, cs.callable_schema()]), anything
    if schema["type"] in ("bool", "int", "float", "str", "bytes"):
        schema = cs.with_default_schema(schema, default=None, on_error="default")
    unions = [core.SchemaValidator(place(cs.union_schema([rival, schema]))) for rival in rivals]

    def is_preferred(validate, v):
        return validate(v) is not len

    return lambda method, make: [outcome(is_preferred, getattr(union, method), make()) for union in unions]


for number, schema in enumerate(SCHEMAS):
    validator, serializer, rank = core.SchemaValidator(schema), core.SchemaSerializer(schema), ranker(schema)
    for document in DOCUMENTS:
        for method, v in ("json", document), ("python", json.loads(document)), ("strings", json.loads(document)):
            result = outcome(getattr(validator, "validate_" + method), v)
            print(number, schema["type"], document, method, rank("validate_" + method, giving(v)), result)
    for source in INPUTS:
        if source in SKIPPED.get(schema["type"], ()):
            continue
        code = compile(source, "input", "eval")
        print(number, schema["type"], ascii(source), rank("validate_python", functools.partial(eval, code, globals())))
        for label, method, options in [
            ("lax", validator.validate_python, {}),
            ("strict", validator.validate_python, {"strict": True}),
            ("python", serializer.to_python, {}),
            ("jsonable", serializer.to_python, {"mode": "json"}),
            ("json", serializer.to_json, {}),
        ]:
            print(number, schema["type"], ascii(source), label, outcome(method, eval(code), **options))

for number, schema in enumerate([*SCHEMAS, cs.no_info_after_validator_function(tuple, cs.generator_schema(INT))]):
    validator, rank = core.SchemaValidator(as_key(schema)), ranker(schema, as_key)
    for key in DOCUMENTS:
        if key.startswith('"'):
            document = f"{{{key}: 0}}"
            results = [outcome(validator.validate_json, document, strict=strict) for strict in (None, True)]
            print(number, schema["type"], document, rank("validate_json", giving(document)), *results)
