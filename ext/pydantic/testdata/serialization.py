"""The serializers of pydantic's core, given schemas as plain dicts. It passes on the real core of pydantic 2.13 too."""

import dataclasses
import enum
import ipaddress
import pathlib
import pickle
import re
import warnings
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from uuid import UUID

from checks import raises
from pydantic_core._pydantic_core import (
    PydanticSerializationError,
    PydanticSerializationUnexpectedValue,
    SchemaError,
    SchemaSerializer,
    to_json,
    to_jsonable_python,
)

INT, STR, FLOAT, ANY = ({"type": name} for name in ("int", "str", "float", "any"))


def of(kind, **parts):
    return {"type": kind, **parts}


def forms(schema, value, config=None, **options):
    """Returns the value as Python, as objects for JSON, and as JSON."""
    s = SchemaSerializer(schema, config)
    return (
        s.to_python(value, **options),
        s.to_python(value, mode="json", **options),
        s.to_json(value, **options).decode(),
    )


def complaints(schema, value):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        SchemaSerializer(schema).to_json(value)
    return [line.strip() for w in caught for line in str(w.message).splitlines()[1:]]


def custom(kind, function, schema=ANY, **options):
    return schema | {"serialization": of(kind, function=function, **options)}


class Model:
    __slots__ = ("__dict__", "__pydantic_extra__", "__pydantic_fields_set__")

    def __init__(self, extra=None, **values):
        self.__dict__, self.__pydantic_extra__, self.__pydantic_fields_set__ = values, extra, set(values)

    @property
    def pair(self):
        return [self.a, self.a]


def model(cls, options=(), **fields):
    fields = {name: s if s["type"] == "model-field" else of("model-field", schema=s) for name, s in fields.items()}
    options = dict(options)
    return of(
        "model",
        cls=cls,
        schema=of("model-fields", fields=fields, **options),
        extra_behavior=options.get("extra_behavior"),
    )


@dataclasses.dataclass
class Point:
    x: object
    y: object = 0


def test_floats_are_short_and_never_look_like_ints():
    assert (
        to_json([1.0, -0.0, 1e15, 1e16, 1e-5, 1e-6, 0.1 + 0.2])
        == b"[1.0,-0.0,1000000000000000.0,1e+16,0.00001,1e-6,0.30000000000000004]"
    )
    assert forms(FLOAT, 2) == (2, 2.0, "2.0")
    for mode, text in ("null", "null"), ("constants", "-Infinity"), ("strings", '"-Infinity"'):
        assert forms(FLOAT, -1e999, {"ser_json_inf_nan": mode})[2] == text


def test_strings_are_escaped():
    assert to_json('"\\\n\x01é한😀').decode() == '"\\"\\\\\\n\\u0001é한😀"'
    assert to_json("é😀", ensure_ascii=True) == b'"\\u00e9\\ud83d\\ude00"'
    with raises(PydanticSerializationError, "surrogates not allowed"):
        to_json("a\ud800")


def test_indent_leaves_empty_groups_closed():
    assert to_json({"a": [1, [], {}]}, indent=1) == b'{\n "a": [\n  1,\n  [],\n  {}\n ]\n}'


def test_bytes_follow_their_mode():
    assert [to_jsonable_python(b"\xff\xfe", bytes_mode=mode) for mode in ("base64", "hex")] == ["__4=", "fffe"]
    with raises(PydanticSerializationError, "invalid utf-8 sequence of 2 bytes from index 2"):
        to_json(b"ab\xe2\x82a")
    with raises(UnicodeDecodeError):
        to_jsonable_python(b"\xff")


def test_dates_and_durations_follow_their_mode():
    values = [
        date(1970, 1, 2),
        time(1, 2, 3, 400, UTC),
        datetime(1970, 1, 1, tzinfo=timezone(timedelta(hours=-5.5))),
        timedelta(-366, 0.5),
    ]
    assert to_jsonable_python(values) == [
        "1970-01-02",
        "01:02:03.000400Z",
        "1970-01-01T00:00:00-05:30",
        "-P1YT23H59M59.5S",
    ]
    assert to_jsonable_python(values, temporal_mode="milliseconds") == [86400000.0, 3723000.4, 0.0, -31622399500.0]


def test_library_values_are_inferred():
    color = enum.Enum("Color", {"RED": (1, 2)})
    values = [
        color.RED,
        Decimal("1.50"),
        pathlib.Path("a"),
        re.compile("b+"),
        ipaddress.ip_address("::1"),
        1 - 2j,
        Point({3}),
        iter([4]),
    ]
    assert to_json(values) == b'[[1,2],"1.50","a","b+","::1","1-2j",{"x":[3],"y":0},[4]]'
    assert to_jsonable_python(UUID(int=255)) == "00000000-0000-0000-0000-0000000000ff"


def test_unknown_values_need_a_fallback():
    with raises(PydanticSerializationError, "Unable to serialize unknown type: <class 'range'>"):
        to_json(range(2))
    assert to_json(range(2), fallback=list) == b"[0,1]"
    assert to_json(range(2), serialize_unknown=True) == b'"range(0, 2)"'


def test_keys_become_strings():
    assert (
        to_json({None: 0, True: 0, 2**70: 0, 1.5: 0, (1, "a"): 0})
        == b'{"None":0,"true":0,"1180591620717411303424":0,"1.5":0,"1,a":0}'
    )
    with raises(TypeError, "`frozenset` not valid as object key"):
        to_jsonable_python({frozenset(): 0})


def test_cycles_and_depth_are_refused():
    cycle, deep = [], 0
    cycle.append(cycle)
    for _ in range(255):
        deep = [deep]
    tree = of(
        "definitions",
        schema=(ref := of("definition-ref", schema_ref="t")),
        definitions=[of("list", items_schema=ref, ref="t")],
    )
    for serialize in to_jsonable_python, to_json, SchemaSerializer(tree).to_python:
        with raises(ValueError, "id repeated"):
            serialize(cycle)
    with raises(ValueError, "depth exceeded"):
        to_json(deep)


def test_filters_reach_into_parts():
    rows = [[1, 2, 3], [4, 5, 6], [7]]
    assert forms(ANY, rows, exclude={0: {0}, -1: True, "__all__": {1}})[2] == "[[3],[4,6]]"
    assert forms(ANY, {"a": {"b": 1, "c": 2}, "d": 3}, include={"a": {"c"}})[0] == {"a": {"c": 2}}
    assert forms(of("list", serialization=of("include-exclude-sequence", include={0})), rows[0], include={2})[0] == [
        1,
        3,
    ]
    with raises(TypeError, "`exclude` argument must be a set or dict."):
        to_jsonable_python(rows, exclude=1)


def test_a_value_that_does_not_fit_is_inferred_with_a_warning():
    assert complaints(model(Model, a=of("list", items_schema=INT)), Model(a=[None, "x"])) == [
        "PydanticSerializationUnexpectedValue(Expected `int` - serialized value may not be as expected"
        " [field_name='a', input_value='x', input_type=str])"
    ]
    assert forms(INT, b"x", warnings=False) == (b"x", "x", '"x"')
    with raises(PydanticSerializationError, "Pydantic serializer warnings"):
        forms(INT, "x", warnings="error")


def test_options_leave_out_fields():
    computed = [of("computed-field", property_name="pair", return_schema=ANY, alias="P")]
    a = of("model-field", schema=INT, serialization_alias="A")
    schema = model(
        Model, {"computed_fields": computed, "extra_behavior": "allow"}, a=a, b=of("default", schema=INT, default=2)
    )
    s, value = SchemaSerializer(schema), Model({"x": None}, a=1, b=2)
    value.__pydantic_fields_set__ = {"b"}
    assert s.to_json(value, by_alias=True) == b'{"A":1,"b":2,"x":null,"P":[1,1]}'
    assert s.to_python(value, exclude_defaults=True, exclude_none=True, round_trip=True) == {"a": 1}
    assert s.to_python(value, exclude_unset=True, exclude_computed_fields=True) == {"b": 2, "x": None}


def test_dataclasses_and_typed_dicts_output_only_their_fields():
    args = of("dataclass-args", dataclass_name="Point", fields=[of("dataclass-field", name="x", schema=FLOAT)])
    assert forms(of("dataclass", cls=Point, schema=args, fields=["x"]), Point(1))[2] == '{"x":1.0}'
    field = of("typed-dict-field", schema=INT, serialization_exclude_if=lambda v: v < 0)
    assert forms(of("typed-dict", fields={"a": field, "b": field}), {"a": -1, "b": 1, "c": 2})[0] == {"b": 1}


def test_a_union_prefers_the_exact_class():
    class Sub(Model):
        pass

    class SubSub(Sub):
        pass

    schema = of("union", choices=[model(Model, a=INT), model(Sub, a=INT, b=INT)])
    assert forms(schema, Sub(a=1, b=2))[2] == '{"a":1,"b":2}'
    assert forms(schema, SubSub(a=1, b=2))[2] == '{"a":1}'
    assert len(complaints(schema, 1)) == 2


def test_a_tagged_union_goes_by_its_tag():
    schema = of("tagged-union", discriminator=[["k", 0]], choices={1: ANY, 2: custom("function-plain", len)})
    assert forms(schema, {"k": [2]}) == (1, 1, "1")
    assert "failed to get discriminator value" in complaints(schema, {})[0]


def test_functions_get_the_model_a_handler_and_info():
    def wrap(owner, value, handler, info):
        return [owner.a, handler(value), info.field_name, info.mode, info.context]

    schema = model(
        Model, a=custom("function-wrap", wrap, FLOAT, is_field_serializer=True, info_arg=True, when_used="json")
    )
    assert forms(schema, Model(a=1), context=[])[::2] == ({"a": 1}, '{"a":[1,1.0,"a","json",[]]}')


def test_errors_of_functions_are_wrapped():
    def refuse(value):
        raise PydanticSerializationUnexpectedValue("no")

    assert complaints(custom("function-plain", refuse), 1) == ["PydanticSerializationUnexpectedValue(no)"]
    with raises(PydanticSerializationError, "Error calling function `len`: TypeError: "):
        forms(custom("function-plain", len), 1)


def test_format_and_json_schemas_make_strings():
    assert forms(FLOAT | {"serialization": of("format", formatting_string=".1f")}, 0.25) == (0.25, "0.2", '"0.2"')
    assert forms(of("json"), ["a"], round_trip=True) == ('["a"]', '["a"]', '"[\\"a\\"]"')


def test_iterators_are_serialized_lazily():
    source = iter([[1], [2], [3]])
    lazy = SchemaSerializer(of("generator", items_schema=custom("function-plain", str))).to_python(source, exclude={0})
    assert (next(lazy), lazy.index, list(source), list(lazy)) == ("[2]", 2, [[3]], [])


def test_a_lazy_iterator_never_restarts_its_source():
    class Spent(list):
        def __next__(self):
            raise StopIteration

    assert next(SchemaSerializer(ANY).to_python(Spent([1])), None) is None


def test_classes_bring_their_own_serializers():
    class Base(Model):
        __pydantic_complete__ = True

    class Sub(Base):
        pass

    Base.__pydantic_serializer__ = SchemaSerializer(model(Base, a=FLOAT))
    Sub.__pydantic_serializer__ = SchemaSerializer(model(Sub, a=INT, b=INT))
    schema, value = of("list", items_schema=model(Base, a=INT)), [Sub(a=1, b=2)]
    assert forms(schema, value)[2] == '[{"a":1.0}]'
    assert SchemaSerializer(schema, None, False).to_json(value) == b'[{"a":1}]'
    assert (
        forms(schema, value, polymorphic_serialization=True)
        == forms(schema, value, serialize_as_any=True)
        == forms(ANY, value)
    )
    assert to_json(value) == b'[{"a":1,"b":2}]'


def test_serializers_are_pickled_and_shown():
    s = pickle.loads(pickle.dumps(SchemaSerializer(of("nullable", schema=of("bytes")), {"ser_json_bytes": "hex"})))
    assert s.to_json(b"a") == b'"61"'
    assert repr(SchemaSerializer(INT)) == "SchemaSerializer(serializer=Int(\n    IntSerializer,\n), definitions=[])"


def test_bad_schemas_and_arguments_are_named():
    with raises(
        SchemaError, "Error building `list` serializer:\n  SchemaError: Unknown serialization schema type: `x`"
    ):
        SchemaSerializer(of("list", items_schema=of("x")))
    with raises(SchemaError, "definition `t` was never filled"):
        SchemaSerializer(of("definition-ref", schema_ref="t"))
    with raises(TypeError, "argument 'exclude_none': 'int' object is not an instance of 'bool'"):
        to_json(0, exclude_none=1)
