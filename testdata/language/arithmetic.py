"""The loop's own arithmetic must agree with the methods of the types."""

import operator

from checks import raises

EDGES = [0, 1, -1, 7, -7, 2**31, -(2**31), 2**32 + 1, 2**62, 2**63 - 1, -(2**63), 2**63, True, 0.5, -0.0, 1e308]


def outcome(function, *args):
    try:
        return repr(function(*args))
    except (ArithmeticError, TypeError, ValueError) as error:
        return type(error)


def test_operators_agree_with_their_functions():
    symbols = "+ - * / // % & | ^ < <= == != > >=".split()
    functions = "add sub mul truediv floordiv mod and_ or_ xor lt le eq ne gt ge".split()
    for symbol, name in zip(symbols, functions, strict=True):
        function = getattr(operator, name)
        general = eval(f"lambda a, b: a {symbol} b")
        branch = eval(f"lambda a, b: 1 if a {symbol} b else 0")
        for b in EDGES:
            literal = eval(f"lambda a: a {symbol} {b!r}")
            for a in EDGES:
                want = outcome(function, a, b)
                assert outcome(general, a, b) == outcome(literal, a) == want, (a, symbol, b)
                if isinstance(want, str):
                    assert branch(a, b) == bool(function(a, b)), (a, symbol, b)


def test_a_nan_is_unordered_and_keeps_its_identity():
    infinity = float("inf")
    a, b = infinity - infinity, infinity - infinity
    assert a is not b and a in [a] and a not in [b]
    assert [1 if a < 1.0 else 0, 1 if not a >= 1.0 else 0, 1 if a != a else 0] == [0, 1, 1]


def test_unpacking_counts_its_items():
    first, *middle, last = iter(range(5))
    assert (first, middle, last) == (0, [1, 2, 3], 4)
    with raises(ValueError, "too many values to unpack (expected 2, got 3)"):
        _, _ = [1, 2, 3]
    with raises(ValueError, "not enough values to unpack (expected at least 2, got 1)"):
        _, _, *_ = "a"
    with raises(TypeError, "cannot unpack non-iterable int object"):
        _, _ = 1


def test_slices_clamp_their_bounds():
    for sequence in "héllo", list("héllo"), tuple("héllo"):
        for start in None, -9, -2, 0, 3, 9:
            for stop in None, -9, -2, 0, 3, 9:
                assert sequence[start:stop] == sequence.__getitem__(slice(start, stop))
