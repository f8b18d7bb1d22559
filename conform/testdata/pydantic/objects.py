"""Use the core's own classes, rightly and wrongly, and print each outcome. Two cores agree if they print the same."""

import copy
import datetime as dt
import gc
import pickle
import re
import weakref
from concurrent.futures import ThreadPoolExecutor

import pydantic_core as core
from pydantic_core import SchemaSerializer, SchemaValidator, ValidationError
from pydantic_core import core_schema as cs

INT = cs.int_schema()


class Problem(ValidationError):
    def errors(self, **options):
        return ["own", *super().errors(**options)]


class Complaint(core.PydanticCustomError):
    pass


class Link(core.Url):
    pass


class Unprintable:
    def __repr__(self):
        raise TypeError("no repr")


def caught(function, *args, **kwargs):
    try:
        return function(*args, **kwargs)
    except BaseException as e:
        return e


def check(schema, v, config=None, **options):
    return caught(SchemaValidator(schema, config).validate_python, v, **options)


def raising(error):
    def validator(v):
        raise error

    return cs.no_info_plain_validator_function(validator)


def made(kind, **details):
    return ValidationError.from_exception_data("T", [{"type": kind, "input": 1, **details}])


def handed(schema_of):
    """Return the handler and the info that a function gets."""
    got = []
    schema = schema_of(lambda v, *rest: got.extend(rest))
    SchemaValidator(schema).validate_python(1)
    SchemaSerializer(schema).to_python(1, warnings=False)
    return got


def is_collected(hold):
    cls = type("Node", (), {})
    cls.held = hold(cls)
    ref = weakref.ref(cls)
    del cls
    gc.collect()
    return ref() is None


def in_threads():
    validator = SchemaValidator(cs.no_info_wrap_validator_function(lambda v, handler: handler(v), INT))
    with ThreadPoolExecutor(4) as pool:
        return pool.map(validator.validate_json, map(str, range(999)))


def model(cls):
    return cs.model_schema(cls, cs.model_fields_schema({}))


def describe(v):
    if isinstance(v, ValidationError):
        views = [caught(view) for view in (v.__str__, v.errors, v.json, lambda: v.args[:1], lambda: v.__cause__)]
        return f"{type(v).__name__} {[str(view) if isinstance(view, Exception) else view for view in views]}"
    if isinstance(v, BaseException):
        return f"{type(v).__name__} {v} {v!r} {v.args}"
    return f"{type(v).__name__} {v!r}"


def show(label, function, *args):
    text = caught(lambda: describe(caught(function, *args)))
    print(ascii(label), ascii(re.sub(r"0x[0-9a-f]+", "", str(text))))


V, S, E = SchemaValidator(INT), SchemaSerializer(INT), check(INT, "x")
U, M, Z = core.Url("https://u:p@é.example:8/a?b=1&b=2#c"), core.MultiHostUrl("db://u@a:1,b/c?d"), core.TzInfo(-90)
MOMENTS = [(dt.timedelta(0, n, n**3), dt.datetime(1969, 12, 31, 18, n, 0, n**3)) for n in range(60)]
VALUES = """
    V; S; E; U; M; Z; Link('a:b'); core.Some([1]); core.ArgsKwargs((1,), {'a': 2}); core.PydanticUndefined
    core.SchemaError('a'); core.PydanticOmit(); core.PydanticUseDefault(); Complaint('a', '{b}', {'b': 1.0})
    core.PydanticCustomError('a', '{b} {c} {d}', {'b': True, 'c': 2**70, 'd': [1]}); core.PydanticKnownError('int_type')
    core.PydanticKnownError('greater_than', {'gt': 1.5}); core.PydanticSerializationError('a')
    core.PydanticSerializationUnexpectedValue(); core.PydanticSerializationUnexpectedValue('a', 'b', 'c', [1] * 99)
    Problem.from_exception_data('T', [{'type': 'missing', 'loc': ['a', 0], 'input': 1}], 'json', True)
    check(raising(Complaint('a', '{b}', {'b': 1})), 1)
    check(raising(ValueError('a')), 1, {'validation_error_cause': True}); check(raising(E), 1)
    check(raising(AssertionError()), 1); check(INT, 'x', {'hide_input_in_errors': True, 'title': 'T'})
    check(cs.dict_schema(INT, INT), {'a.b': 'x', (1, 2): None, -1: '', 2**70: '', '': ''}); check(INT, b'\\xff')
    check(INT, float('nan')); check(INT, {1j: {dt.timedelta(1)}}); check(INT, 'é' * 60); check(INT, '\\ud800')
    made('value_error', ctx={'error': 'a'}); made('value_error', ctx={'error': ValueError('a'), 'b': 1})
    made('too_long', ctx={'field_type': 'a', 'max_length': 1, 'actual_length': None}); made('int_type', ctx={'a': 1})
    made(Complaint('a', 'b'), ctx={'a': 1}, loc=(1.5, None)); ValidationError.from_exception_data('T', [])
    dt.datetime(2020, 1, 2, tzinfo=Z); check(cs.generator_schema(cs.str_schema(min_length=1)), [])
"""
CALLS = """
    made('nothing'); made('greater_than'); made('greater_than', ctx={}); made('greater_than', ctx={'gt': []}); made(1)
    made('too_short', ctx={'field_type': 1}); made('string_too_long', ctx={'max_length': -1}); made('missing', loc='a')
    made('missing', loc=None); made('missing', ctx=None); made('missing', ctx=1); made('value_error')
    made('enum', ctx={1: 1}); ValidationError.from_exception_data('T', [1])
    ValidationError.from_exception_data('T', [{}]); ValidationError('T', [])
    ValidationError.from_exception_data('T', [{'type': 'missing'}]); ValidationError.from_exception_data('T', [], 'a')
    ValidationError.from_exception_data(1, []); E.json(indent=2, include_url=False); E.json(indent=0); E.json(indent=-1)
    E.errors(include_input=False, include_context=False); check(INT, Unprintable()).json()
    str(check(INT, Unprintable())); core.PydanticCustomError('a', '{b}', {1: 1}).message()
    core.PydanticCustomError('a', '{a}{b}', {'a': '{b}', 'b': 1}); core.PydanticCustomError('a', 'b', [1])
    core.PydanticCustomError(1, 'b'); core.PydanticCustomError('a', 1); core.PydanticKnownError(1)
    core.PydanticKnownError('a'); core.PydanticKnownError('enum'); core.SchemaError(1)
    core.PydanticKnownError('multiple_of', {'multiple_of': 1e30}); V.validate_python(1, strict=1)
    V.validate_python(1, extra='a'); V.validate_python(1, allow_partial='a'); V.validate_python(1, allow_partial=None)
    V.validate_python(input=1); V.validate_json(memoryview(b'1')); V.validate_json(bytearray(b'1')); V.validate_json(1)
    V.validate_json('\\ud800'); V.validate_strings(1); V.validate_assignment(1, 1, 1); V.validate_assignment(1, 'a', 1)
    V.isinstance_python('x'); V.title; V.__reduce__(); SchemaValidator(INT, {'cache_strings': 'a'})
    SchemaValidator(INT, {'cache_strings': 'keys'}); S.__reduce__(); S.to_python(1, mode='a'); S.to_python(1, mode=1)
    S.to_python('a', warnings='error'); S.to_json(1, by_alias=1); S.to_json(1, exclude_none=None)
    core.to_json([1], include=1); core.to_json([1], exclude='a'); core.to_json({1: [2]}, exclude={1: 1})
    core.to_json(1, bytes_mode='a'); core.to_json(1, timedelta_mode='a'); core.to_json(1, inf_nan_mode='a')
    core.to_json(E, serialize_unknown=True); core.to_json(Unprintable(), serialize_unknown=True); core.to_json(Z)
    core.to_json(Z, fallback=lambda v: v); core.to_json(Z, fallback=1); core.to_jsonable_python(Z, fallback=str)
    core.to_json(MOMENTS, temporal_mode='seconds'); core.from_json(1); core.from_json('1', cache_strings=1)
    core.from_json('NaN', allow_inf_nan=False); core.from_json('\\ud800'); core.from_json('[' * 300)
    core.from_json(data='1'); core._pydantic_core.list_all_errors(); sorted(core._pydantic_core.__all__); core.Url(1)
    core.Url(U); core.Url(''); core.Url('a'); core.MultiHostUrl(U); U.query_params(); U.unicode_host()
    U < core.Url('z:z'); U == str(U); U < 1; U == M; bool(U); hash(U) == hash(Link(str(U))); M.hosts(); M.query_params()
    M.unicode_string(); M >= M; Link.build(scheme='a', host='b', port=1, path='/c')
    core.Url.build(scheme='a', host='b', port=70000); core.Url.build(scheme='a', host='b', password='p@', query='?')
    core.MultiHostUrl.build(scheme='a'); core.MultiHostUrl.build(scheme='a', hosts=[{}])
    core.Url('http://a', preserve_empty_path=True); core.MultiHostUrl.build(scheme='a', host='b', hosts=[])
    core.MultiHostUrl.build(scheme='a', hosts=[{'host': 'b', 'port': 1}]); core.TzInfo(86400); core.TzInfo(1.9)
    core.TzInfo(); str(Z); Z.tzname(None); Z.dst(1); Z.fromutc(1); Z.fromutc(dt.datetime(2020, 1, 2))
    Z == dt.timezone(dt.timedelta(0, -90)); Z < core.TzInfo(0); Z < 1; Z == dt.tzinfo()
    hash(Z) == hash(dt.timedelta(0, -90)); core.Some(1) == core.Some(1); core.Some[int]; core.ArgsKwargs([], {})
    core.ArgsKwargs((), {}).kwargs; core.ArgsKwargs(()) != core.ArgsKwargs((), {}); type(core.PydanticUndefined)()
    handed(lambda f: cs.with_info_wrap_validator_function(f, cs.set_schema(cs.date_schema(gt=dt.date.min))))
    handed(lambda f: cs.int_schema(serialization=cs.wrap_serializer_function_ser_schema(f, info_arg=True)))
    is_collected(lambda cls: SchemaValidator(model(cls))); is_collected(lambda cls: SchemaSerializer(model(cls)))
    is_collected(lambda cls: check(cs.generator_schema(model(cls)), [cls]))
    is_collected(lambda cls: check(INT, 'x', {'a': cls}))
    is_collected(lambda cls: SchemaValidator(cs.with_default_schema(INT, default=cls))); sum(in_threads())
"""


def sources(table):
    return [source.strip() for line in table.strip().splitlines() for source in line.split(";")]


for source in sources(VALUES):
    show(source, eval, source)
    for duplicate in copy.copy, copy.deepcopy, lambda v: pickle.loads(pickle.dumps(v)):
        show(f"{duplicate.__name__} of {source}", duplicate, eval(source))
for source in sources(CALLS):
    show(source, eval, source)
