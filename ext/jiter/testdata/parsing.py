import json
from decimal import Decimal

import jiter
from checks import raises
from jiter import LosslessFloat, from_json


def complaint(document, **options):
    try:
        from_json(document, **options)
    except ValueError as e:
        return str(e)
    raise AssertionError(document)


def test_values_are_those_of_module_json():
    value = {"a": [1, -0.1, 1e300, 10**30, True, None, {}], "é\n": "😀" * 40, "wide": list(range(300))}
    for is_ascii in True, False:
        assert from_json(json.dumps(value, ensure_ascii=is_ascii, indent=1).encode()) == value


def test_faults_have_a_line_and_a_column():
    assert complaint(b"") == "EOF while parsing a value at line 1 column 0"
    assert complaint(b"[1\n\n x") == "expected `,` or `]` at line 3 column 2"
    assert complaint(b'"\\udc00"') == "lone leading surrogate in hex escape at line 1 column 7"
    assert complaint(b'"ab\xffcd"') == "invalid unicode code point at line 1 column 5"
    assert complaint(b"NaN", allow_inf_nan=False) == "expected value at line 1 column 1"
    assert complaint(b'{"a":1,"a":2}', catch_duplicate_keys=True) == 'Detected duplicate key "a" at line 1 column 12'


def test_depth_and_digits_are_bounded():
    assert from_json(b"[" * 201 + b"]" * 201)
    assert complaint(b"[" * 100_000) == "recursion limit exceeded at line 1 column 202"
    assert complaint(b"1" * 5000) == "number out of range at line 1 column 4302"


def test_a_partial_document_loses_only_its_last_value():
    document = b'{"a": [1, {"b": "caf\xc3'
    assert from_json(document, partial_mode=True) == {"a": [1, {}]}
    assert from_json(document, partial_mode="trailing-strings") == {"a": [1, {"b": "caf"}]}
    assert complaint(b"[1,]", partial_mode=True) == "trailing comma at line 1 column 4"


def test_floats_can_keep_their_digits():
    assert from_json(b"[1, 1.10]", float_mode="decimal") == [1, Decimal("1.10")]
    [number] = from_json(b"[1.10]", float_mode="lossless-float")
    assert (repr(number), bytes(number), float(number), number.as_decimal()) == (
        "LosslessFloat(1.10)",
        b"1.10",
        1.1,
        Decimal("1.10"),
    )
    with raises(ValueError):
        LosslessFloat(b"1.5x")


def test_the_cache_keeps_what_it_is_asked_to():
    for mode, usage in ("all", 3), ("keys", 2), ("none", 0):
        jiter.cache_clear()
        from_json(b'{"foo": "bar", "spam": 3}', cache_mode=mode)
        assert jiter.cache_usage() == usage
    assert from_json(b'"word"') is from_json(b'"word"')


def test_arguments_are_checked():
    with raises(TypeError):
        from_json("1")
    with raises(TypeError):
        from_json(b"1", partial_mode=1)
    with raises(ValueError):
        from_json(b"1", float_mode="exact")
