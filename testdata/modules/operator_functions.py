import _operator as operator
import pickle

from checks import raises


def test_operators_dispatch_as_syntax_does():
    assert (operator.sub(5, 3), operator.pow(2, 5), operator.lt(1, 2), operator.inv(0)) == (2, 32, True, -1)
    items = [1]
    assert operator.iadd(items, (2,)) is operator.iconcat(items, [3]) is items
    assert operator.call(sorted, items, reverse=True) == [3, 2, 1]
    with raises(TypeError, "can't be concatenated"):
        operator.concat(1, 2)


def test_searching_an_iterable():
    assert (operator.countOf("abab", "b"), operator.indexOf(iter("abab"), "b")) == (2, 1)
    with raises(ValueError, "not in sequence"):
        operator.indexOf("a", "b")


def test_getters():
    assert operator.itemgetter(-1)([1, 2]) == 2
    assert operator.itemgetter(1, slice(1))("ab") == ("b", "a")
    assert operator.attrgetter("__class__.__name__", "real")(3) == ("int", 3)
    assert operator.methodcaller("split", ",", maxsplit=1)("a,b,c") == ["a", "b,c"]
    with raises(TypeError, "expected 1 argument, got 2"):
        operator.itemgetter(0)("a", "b")


def test_getters_survive_repr_and_pickling():
    for text in "operator.itemgetter(1, 2)", "operator.attrgetter('a.b')", "operator.methodcaller('f', 1, x=2)":
        assert repr(pickle.loads(pickle.dumps(eval(text)))) == text


def test_compare_digest():
    assert operator._compare_digest(b"ab", bytearray(b"ab"))
    assert not operator._compare_digest("ab", "abc")
    with raises(TypeError, "non-ASCII"):
        operator._compare_digest("é", "é")
