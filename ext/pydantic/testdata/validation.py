"""SchemaValidator and its errors, with no package but the core."""

import collections
import enum
import pickle
import types

from checks import raises, subpy_only
from pydantic_core._pydantic_core import (
    ArgsKwargs,
    PydanticCustomError,
    PydanticKnownError,
    PydanticOmit,
    PydanticUseDefault,
    SchemaError,
    SchemaValidator,
    Some,
    ValidationError,
    list_all_errors,
)


def of(kind, **keys):
    return {"type": kind, **keys}


INT, STR, ANY = of("int"), of("str"), of("any")


def fields(kind, **schemas):
    return {name: of(kind, schema=schema) for name, schema in schemas.items()}


def model(cls, **schemas):
    return of("model", cls=cls, schema=of("model-fields", fields=fields("model-field", **schemas)))


def function(kind, call, info="no-info", **keys):
    return of("function-" + kind, function={"type": info, "function": call}, **keys)


def check(schema, value, **options):
    return SchemaValidator(schema).validate_python(value, **options)


def faults(schema, value, **options):
    with raises(ValidationError) as caught:
        check(schema, value, **options)
    return [(line["type"], *line["loc"]) for line in caught.exception.errors()]


def throw(exception):
    raise exception


class Model:
    __slots__ = ("__dict__", "__pydantic_extra__", "__pydantic_fields_set__", "__pydantic_private__")


class Level(enum.IntEnum):
    LOW = 1


def test_scalars_are_converted_unless_strict():
    for schema, value, result in [
        (INT, " 1_0.0 ", 10),
        (INT, "9" * 30, 10**30 - 1),
        (of("float"), b"1e3", 1000.0),
        (of("bool"), "Yes", True),
        (of("str", strip_whitespace=True, to_upper=True), b" a ", "A"),
        (of("bytes"), "é", b"\xc3\xa9"),
        (of("enum", cls=Level, members=[Level.LOW], sub_type="int"), "1", Level.LOW),
    ]:
        assert repr(check(schema, value)) == repr(result)
        assert len(faults(schema, value, strict=True)) == 1
    assert faults(INT, "1" * 4301) == [("int_parsing_size",)]
    assert faults(INT, "\ud800") == [("string_unicode",)]
    assert faults(of("float", multiple_of=0.1), 0.35) == [("multiple_of",)]
    assert check(of("literal", expected=[[1], "a"]), [1]) == [1]


def test_containers_report_each_bad_item_at_its_place():
    assert faults(of("list", items_schema=INT), (c for c in "1xy")) == [("int_parsing", 1), ("int_parsing", 2)]
    assert faults(of("list", items_schema=INT, fail_fast=True), ["x", "y"]) == [("int_parsing", 0)]
    assert faults(of("set"), [[]]) == [("set_item_not_hashable", 0)]
    assert faults(of("list"), (1 / n for n in (1, 0))) == [("iteration_error", 1)]
    assert faults(of("dict", keys_schema=INT, values_schema=STR), {(1,): 2}) == [
        ("int_type", "(1,)", "[key]"),
        ("string_type", "(1,)"),
    ]
    assert check(of("dict", values_schema=of("frozenset")), types.MappingProxyType({1: collections.deque("ab")})) == {
        1: {"a", "b"}
    }
    row = of("tuple", items_schema=[INT, STR, of("list"), of("list")], variadic_item_index=1)
    assert check(row, (x for x in ["1", b"a", b"b", (2,), (3,)])) == (1, "a", "b", [2], [3])


def test_a_generator_is_validated_as_it_is_read():
    items = check(of("generator", items_schema=INT), iter(["1", "x"]))
    assert (next(items), items.index) == (1, 1)
    with raises(ValidationError, "1 validation error for ValidatorIterator\n1\n"):
        next(items)


def test_a_smart_union_takes_the_best_match():
    assert check(of("union", choices=[INT, STR]), "1") == "1"
    assert check(of("union", choices=[INT, STR], mode="left_to_right"), "1") == 1
    assert vars(check(of("union", choices=[model(Model, a=INT), model(Model, a=INT, b=INT)]), {"a": 1, "b": 2})) == {
        "a": 1,
        "b": 2,
    }
    assert faults(of("union", choices=[INT, (STR, "text")]), []) == [("int_type", "int"), ("string_type", "text")]
    tagged = of("tagged-union", discriminator=["kind", 0], choices={"a": model(Model, n=INT)})
    assert faults(tagged, {"kind": ["a"]}) == [("missing", "a", "n")]
    assert faults(tagged, {"kind": [[]]}) == [("union_tag_invalid",)]


def test_a_function_cannot_change_the_json_that_another_choice_sees():
    greedy = function("before", lambda v: v["a"].clear(), schema=INT)
    assert SchemaValidator(of("union", choices=[greedy, of("dict")])).validate_json('{"a": [1]}') == {"a": [1]}


def test_a_model_gets_its_fields_defaults_and_extras():
    schema = model(Model, a=INT, b=of("default", schema=ANY, default=[[]]))
    validator = SchemaValidator(schema)
    first, second = validator.validate_python({"a": "1", "c": 2}, extra="allow"), validator.validate_json('{"a": 1}')
    assert (vars(first), first.__pydantic_extra__, first.__pydantic_fields_set__) == (
        {"a": 1, "b": [[]]},
        {"c": 2},
        {"a", "c"},
    )
    assert first.b[0] is not second.b[0]
    assert validator.validate_assignment(second, "a", "3").a == 3
    assert validator.validate_python(types.SimpleNamespace(a=4), from_attributes=True).a == 4
    assert faults(schema, {"c": 1}, extra="forbid") == [("missing", "a"), ("extra_forbidden", "c")]
    assert vars(check(schema | {"revalidate_instances": "always"}, second)) == vars(second)


def test_each_model_has_a_set_of_fields_of_its_own():
    validate = SchemaValidator(model(Model, a=INT, b=of("default", schema=INT, default=0))).validate_python
    given = [validate(data).__pydantic_fields_set__ for data in [{"a": 1}, {"a": 1}, {"a": 1, "b": 2}, {"a": 1}]]
    given[0].add("c")
    given[1].clear()
    assert given == [{"a", "c"}, set(), {"a", "b"}, {"a"}]


def test_a_model_may_have_many_fields():
    many = {f"f{i}": of("default", schema=INT, default=0) for i in range(70)}
    given = dict.fromkeys(list(many)[1::3], 1)
    assert check(model(Model, **many), given, extra="forbid").__pydantic_fields_set__ == set(given)


def test_arguments_are_bound_to_parameters():
    parameters = [{"name": "a", "schema": INT}, {"name": "b", "mode": "keyword_only", "schema": STR, "alias": "B"}]
    arguments = of("arguments", arguments_schema=parameters, var_args_schema=INT, var_kwargs_schema=INT)
    call = of(
        "call", arguments_schema=arguments, function=lambda *args, **kwargs: [args, kwargs], return_schema=of("list")
    )
    assert check(call, ArgsKwargs(("1", "2"), {"B": b"x", "c": "3"})) == [(1, 2), {"b": "x", "c": 3}]
    assert faults(call, ArgsKwargs((1,), {"a": 1})) == [
        ("multiple_argument_values", "a"),
        ("missing_keyword_only_argument", "B"),
    ]
    signature = of("arguments-v3", arguments_schema=[{"name": "a", "mode": "var_args", "schema": INT}])
    assert check(signature, {"a": ["1"]}) == ((1,), {})


def test_a_dataclass_passes_on_what_only_init_takes():
    class Data:
        def __post_init__(self, b):
            self.total = self.a + b

    parts = [
        of("dataclass-field", name="a", schema=INT, kw_only=False),
        of("dataclass-field", name="b", schema=INT, init_only=True),
    ]
    inner = of("dataclass-args", dataclass_name="Data", fields=parts, collect_init_only=True)
    assert vars(
        check(of("dataclass", cls=Data, schema=inner, fields=["a"], post_init=True), ArgsKwargs(("1",), {"b": 2}))
    ) == {"a": 1, "total": 3}


def test_functions_see_the_validation_and_can_steer_it():
    informed = function(
        "after", lambda v, info: (v, dict(info.data), info.field_name, info.context, info.mode), "with-info", schema=INT
    )
    record = of("typed-dict", fields=fields("typed-dict-field", a=INT, b=informed))
    assert check(record, {"a": "1", "b": "2"}, context=[7])["b"] == (2, {"a": 1}, "b", [7], "python")
    assert faults(function("wrap", lambda v, handler: handler(v, "there"), schema=INT), "x") == [
        ("int_parsing", "there")
    ]
    assert check(of("list", items_schema=function("plain", lambda v: v or throw(PydanticOmit()))), [0, 1]) == [1]
    assert check(of("default", schema=function("plain", throw), default=5), PydanticUseDefault()) == 5
    for exception, kind in (
        (ValueError(), "value_error"),
        (PydanticCustomError("mine", ""), "mine"),
        (PydanticKnownError("missing"), "missing"),
    ):
        assert faults(function("plain", throw), exception) == [(kind,)]
    with raises(KeyError):
        check(function("plain", throw), KeyError())


def test_cyclic_and_bottomless_input_is_an_error():
    ref = of("definition-ref", schema_ref="tree")
    tree = of("definitions", schema=ref, definitions=[of("list", items_schema=ref, ref="tree")])
    cycle, deep = [], []
    cycle.append(cycle)
    for _ in range(300):
        deep = [deep]
    assert faults(tree, cycle) == [("recursion_loop", 0)]
    assert faults(tree, deep) == [("recursion_loop", *[0] * 255)]


def test_partial_input_loses_only_its_last_item():
    validator = SchemaValidator(of("list", items_schema=of("str", min_length=2)))
    assert validator.validate_json('["ab", "cd', allow_partial="trailing-strings") == ["ab", "cd"]
    assert validator.validate_python(iter(["ab", "c"]), allow_partial=True) == ["ab"]
    with raises(ValidationError, "EOF while parsing a string"):
        validator.validate_json('["ab", "cd')


def test_an_error_shows_itself_in_every_form():
    error = ValidationError.from_exception_data(
        "T", [{"type": "greater_than", "loc": ("a.b", 1), "input": "é" * 60, "ctx": {"gt": 1.0}}]
    )
    assert str(error).startswith(
        f"1 validation error for T\n`a.b`.1\n  Input should be greater than 1 "
        f"[type=greater_than, input_value='{'é' * 12}...{'é' * 11}', input_type=str]"
    )
    assert error.json(include_url=False, include_input=False) == (
        '[{"type":"greater_than","loc":["a.b",1],"msg":"Input should be greater than 1","ctx":{"gt":1.0}}]'
    )
    assert pickle.loads(pickle.dumps(error)).errors() == error.errors()
    assert repr(PydanticCustomError("a", "{n} of {m}", {"n": 1})) == "1 of {m} [type=a, context={'n': 1}]"
    with raises(TypeError, "GreaterThan: 'gt' required in context"):
        PydanticKnownError("greater_than")
    for known in list_all_errors():
        assert PydanticKnownError(known["type"], known["example_context"]).message() == known["example_message_python"]
    with raises(ValidationError) as caught:
        SchemaValidator(function("plain", throw), {"validation_error_cause": True}).validate_python(ValueError())
    assert caught.exception.__cause__.exceptions[0].__notes__ == ["\nPydantic: cause of loc: root"]


def test_a_validator_describes_and_pickles_itself():
    validator = pickle.loads(pickle.dumps(SchemaValidator(of("default", schema=INT, default=1))))
    assert (validator.title, repr(validator.get_default_value()), validator.isinstance_python("x")) == (
        "default[int]",
        repr(Some(1)),
        False,
    )
    assert "".join(repr(SchemaValidator(INT)).split()) == (
        'SchemaValidator(title="int",validator=Int(IntValidator{strict:false,},),definitions=[],cache_strings=True)'
    )
    with raises(SchemaError, 'Error building "list" validator:\n  SchemaError: Unknown schema type: "x"'):
        SchemaValidator(of("list", items_schema=of("x")))


@subpy_only
def test_a_default_that_asks_for_itself_raises_recursion_error():
    with raises(RecursionError):
        check(of("default", schema=INT, default="x", validate_default=True, on_error="default"), "y")


def test_json_that_an_alias_path_does_not_match_is_extra():
    field = of("model-field", schema=of("default", schema=INT, default=0), validation_alias=["b", "c"])
    validator = SchemaValidator(of("model-fields", fields={"a": field}, extra_behavior="allow"))
    assert validator.validate_json('{"b": {"c": 1}}')[:2] == ({"a": 1}, {})
    assert validator.validate_json('{"b": {"d": 1}}')[:2] == ({"a": 0}, {"b": {"d": 1}})


def test_a_union_prefers_a_str_to_the_json_in_it():
    either = of("union", choices=[of("json", schema=INT), STR])
    assert (check(either, "1"), check(either, b"1")) == ("1", 1)


def test_a_handler_describes_its_schema_on_one_line():
    handler = check(
        function("wrap", lambda v, handler: handler, schema=of("nullable", schema=of("uuid", version=4))), 0
    )
    assert repr(handler) == (
        "ValidatorCallable(Nullable(NullableValidator { validator: "
        'Uuid(UuidValidator { strict: false, version: Some(4) }), name: "nullable[uuid]" }))'
    )


def test_a_union_leaves_the_key_of_a_json_object_a_str():
    for kind, key in ("int", "1"), ("float", "1.5"), ("bool", "true"), ("date", "2020-01-02"):
        validator = SchemaValidator(of("dict", keys_schema=of("union", choices=[of(kind), STR])))
        assert validator.validate_json(f'{{"{key}": 0}}') == {key: 0}


@subpy_only
def test_a_typed_dict_of_strings_reports_a_field_that_is_no_string():
    validator = SchemaValidator(of("typed-dict", fields=fields("typed-dict-field", a=INT)))
    with raises(ValidationError) as caught:
        validator.validate_strings({"a": 1})
    assert [(line["type"], *line["loc"]) for line in caught.exception.errors()] == [("string_type", "a")]
