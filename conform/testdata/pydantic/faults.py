"""Spoil each key of each kind of schema, and print what building it says. Two cores agree if they print the same."""

import enum
import re
import typing

from pydantic_core import SchemaSerializer, SchemaValidator
from pydantic_core import core_schema as cs

Kind = enum.Enum("Kind", "A")
INT = cs.int_schema()
FIELD = {"name": "a", "schema": INT}
FUNCTION = {"type": "no-info", "function": len}
NEEDED = {
    **dict.fromkeys("schema lax_schema strict_schema json_schema python_schema".split(), INT),
    "cls": Kind,
    "members": [Kind.A],
    "expected": [1],
    "function": FUNCTION,
    "steps": [INT, INT],
    "discriminator": "a",
    "custom_error_type": "int_type",
    "dataclass_name": "a",
    "definitions": [],
    "schema_ref": "a",
}
SPECIAL = {
    "tuple": {"items_schema": [INT]},
    "union": {"choices": [INT, INT]},
    "tagged-union": {"choices": {"a": INT, "b": INT}},
    "typed-dict": {"fields": {"a": FIELD}},
    "model-fields": {"fields": {"a": FIELD}},
    "dataclass-args": {"fields": [FIELD]},
    "dataclass": {"fields": ["a"]},
    "arguments": {"arguments_schema": [FIELD]},
    "arguments-v3": {"arguments_schema": [FIELD]},
    "call": {"arguments_schema": INT, "function": len},
}
WRONG = [None, "bad", -1, 1.5, [], {}, [1], [[]], [["a", None]], {"type": "bad"}]


# Here a schema that is wrong anyway is refused in other words, or by only one of the cores.
SKIPPED = re.compile(
    r"alias=None|^dataclass fields=[^[]|config (typed_dict_total|strict)|version=-1|^arguments field mode=bad"
)


def report(label, schema, config=None):
    if SKIPPED.search(label):
        return
    for cls in SchemaValidator, SchemaSerializer:
        try:
            text = type(cls(schema, config)).__name__
        except BaseException as e:
            text = f"{type(e).__name__}: {e}"
        print(label, cls.__name__, ascii(re.sub("0x[0-9a-f]+", "", text)))


def spoiled(part, keys):
    for key in sorted(set(keys) - {"metadata", "ref"}):
        yield f"no {key}", {name: v for name, v in part.items() if name != key}
        for v in WRONG:
            yield f"{key}={v}", part | {key: v}


def whole(kind):
    name = typing.get_args(typing.get_type_hints(kind)["type"])[0]
    needed = {key: v for key, v in NEEDED.items() if "Required[" in str(kind.__annotations__.get(key))}
    return {"type": name, **needed, **SPECIAL.get(name, {})}


for kind in typing.get_args(cs.CoreSchema):
    schema = whole(kind)
    for label, bad in spoiled(schema, set(kind.__annotations__) - {"type", "serialization"}):
        report(f"{schema['type']} {label}", bad)
    for key in cs.CoreConfig.__annotations__:
        report(f"{schema['type']} config {key}", schema, {key: "bad"})
for kind in typing.get_args(cs.SerSchema):
    part = whole(kind) | ({"function": len} if "function" in kind.__annotations__ else {})
    for label, bad in spoiled(part, kind.__annotations__):
        report(f"serialization {part['type']} {label}", INT | {"serialization": bad})
for name, key, kind in [
    ("typed-dict", "fields", cs.TypedDictField),
    ("model-fields", "fields", cs.ModelField),
    ("dataclass-args", "fields", cs.DataclassField),
    ("arguments", "arguments_schema", cs.ArgumentsParameter),
    ("arguments-v3", "arguments_schema", cs.ArgumentsV3Parameter),
]:
    for label, bad in spoiled(FIELD, kind.__annotations__):
        fields = [bad] if isinstance(SPECIAL[name][key], list) else {"a": bad}
        report(f"{name} field {label}", {"type": name, "dataclass_name": "a", key: fields})
for v in WRONG:
    report(f"schema {v}", v)
    report(f"config {v}", INT, v)
    report(f"serialization {v}", INT | {"serialization": v})
