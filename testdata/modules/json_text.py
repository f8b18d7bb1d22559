import json

from checks import raises


def test_documents_round_trip():
    document = {"é\n\ud800": [None, True, -0.0, 1e300, -(2**70), "\U0001f600\x7f\\"], "": {}}
    for ascii_only in (True, False):
        assert json.loads(json.dumps(document, ensure_ascii=ascii_only)) == document


def test_indentation_sorting_and_keys():
    assert json.dumps({"b": [1, []], "a": {}}, indent=1, sort_keys=True) == '{\n "a": {},\n "b": [\n  1,\n  []\n ]\n}'
    assert json.dumps({(): 0, 1.5: 1, None: 2}, skipkeys=True) == '{"1.5": 1, "null": 2}'


def test_errors_count_characters():
    for text, message, index in (('["é",]', "Illegal trailing comma", 4), ('"é\\x"', "Invalid", 2), ('["é", ?', "value", 6)):
        with raises(json.JSONDecodeError, message) as caught:
            json.loads(text)
        assert caught.exception.pos == index


def test_hooks_see_members_and_numbers():
    assert json.loads('{"a": 1.50, "a": [2]}', object_pairs_hook=tuple, parse_float=str) == (("a", "1.50"), ("a", [2]))


def test_a_cycle_is_found_at_any_depth():
    for depth in (1, 40):
        outer = inner = []
        for _ in range(depth):
            outer = [outer]
        inner.append(inner)
        with raises(ValueError, "Circular reference"):
            json.dumps(outer)


def test_deep_nesting_fails_cleanly():
    with raises(RecursionError):
        json.loads("[" * 1_000_000)
