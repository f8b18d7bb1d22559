import copy
from functools import Placeholder, cmp_to_key, lru_cache, partial, reduce

from checks import raises


def capture(*args, **kwargs):
    return args, kwargs


def test_partial_merges_arguments():
    assert partial(capture, 1, a=1, b=1)(2, b=2) == ((1, 2), {"a": 1, "b": 2})
    assert partial(capture)(a=1) == ((), {"a": 1})
    assert repr(partial(max, 1, key=None)) == "functools.partial(<built-in function max>, 1, key=None)"


def test_placeholders_are_filled_first():
    outer = partial(partial(capture, Placeholder, Placeholder, 3), Placeholder, 2)
    assert (outer.func, outer.args) == (capture, (Placeholder, 2, 3))
    assert copy.deepcopy(outer)(1, 4) == ((1, 2, 3, 4), {})
    with raises(TypeError, "expected at least 1, got 0"):
        outer()
    with raises(TypeError, "trailing Placeholders"):
        partial(capture, Placeholder)


def test_reduce():
    assert reduce(lambda a, b: a + b, "bc", initial="a") == "abc"
    assert reduce(None, [1]) == 1
    with raises(TypeError, "empty iterable"):
        reduce(max, [])


def test_cmp_to_key():
    assert sorted([1, 3, 2], key=cmp_to_key(lambda a, b: b - a)) == [3, 2, 1]


def test_lru_cache_forgets_the_least_recently_used():
    computed = []
    cached = lru_cache(2)(computed.append)
    for key in "abacab":
        cached(key)
    assert computed == list("abcb")
    assert cached.cache_info() == (2, 4, 2, 2)


def test_lru_cache_tells_calls_apart():
    cached = lru_cache(typed=True)(capture)
    assert cached("a", 1) != cached(a=1)
    assert repr(cached(1)) != repr(cached(1.0))


def test_lru_cache_hashes_a_key_once_for_each_call():
    class Key:
        hashes = 0

        def __hash__(self):
            Key.hashes += 1
            return 1

    cached, key = lru_cache(1)(capture), Key()
    assert cached(key) is cached(key)
    cached(2)
    assert Key.hashes == 2
