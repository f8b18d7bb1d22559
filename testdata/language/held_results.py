"""Native code calls back into Python while it builds a result. Under -X walkalways, these fail if it did not hold that result."""

import abc
import array
import ast
import bisect
import collections
import copy
import csv
import datetime
import functools
import io
import itertools
import json
import marshal
import math
import operator
import pickle
import types
import typing
import weakref


class Chatty:
    """Answers every question in Python, and with new objects."""

    def __init__(self, n=1):
        self.n = n

    def __index__(self):
        return self.n

    def __float__(self):
        return float(self.n)

    def __hash__(self):
        return self.n

    def __eq__(self, other):
        return self.n == getattr(other, "n", other)

    def __lt__(self, other):
        return self.n < getattr(other, "n", other)

    def __repr__(self):
        return f"Chatty({self.n})"

    def __format__(self, spec):
        return repr(self) + spec

    def __iter__(self):
        for n in range(self.n):
            yield Chatty(n)

    def __call__(self, *args, **kwargs):
        return Chatty(len(args) + len(kwargs))

    def __reduce__(self):
        return Chatty, (self.n,), {"extra": [self.n]}

    def keys(self):
        return (f"key{n}" for n in range(self.n))

    def __getitem__(self, key):
        return Chatty(2)

    @property
    def part(self):
        return Chatty(self.n + 1)


class Bound:
    """A descriptor that gives a new callable each time."""

    def __init__(self, function):
        self.function = function

    def __get__(self, instance, owner):
        return lambda *args: self.function(*args)


def lazily(*items):
    yield from items


def test_displays_and_calls():
    assert len({Chatty(1): 1, Chatty(2): 2}) == len({Chatty(1), Chatty(2)}) == 2
    assert (lambda *args, **kwargs: (args, kwargs))(*Chatty(2), **Chatty(1)) == ((0, 1), {"key0": 2})
    assert (lambda *args, **kwargs: len(args) + len(kwargs))(*Chatty(2), **Chatty(2), last=0) == 5
    assert type("C", (), {"__add__": Bound(lambda other: [other])})() + Chatty() == [1]
    assert "{0.part!r:>{1}}{0[key]}".format(Chatty(), 10) == " Chatty(2)Chatty(2)"


def test_patterns():
    class Pair(Chatty):
        __match_args__ = "part", "n"

    class Lookup(dict):
        def get(self, key, default):
            return Chatty()

    match Pair(1), Lookup(a=0, b=0):
        case Pair(first, second), {"a": a, "b": b}:
            assert [first, second, a, b] == [2, 1, 1, 1]
        case _:
            raise AssertionError


def test_classes():
    class Meta(abc.ABCMeta):
        @classmethod
        def __prepare__(cls, name, bases, **keywords):
            return {"prepared": Chatty()}

        def mro(cls):
            return list(super().mro())

        def __dir__(cls):
            return lazily("b", "a")

    class Entry:
        def __mro_entries__(self, bases):
            return (Chatty,)

    class Abstract:
        __isabstractmethod__ = property(lambda self: True)

    class Base(Entry(), metaclass=Meta):
        first, second = Abstract(), Abstract()

    class Child(Base):
        pass

    Base.__bases__ = (type("Other", (Chatty,), {}),)
    assert Child.__abstractmethods__ == {"first", "second"} and dir(Child) == ["a", "b"]
    assert "part" in dir(Chatty()) and not issubclass(int, Base)


def test_exception_groups():
    class Group(ExceptionGroup):
        def derive(self, exceptions):
            return Group(self.message, exceptions)

    group = Group("outer", [KeyError(), Group("inner", [KeyError(), OSError()]), OSError()])
    matched, rest = group.split(lambda error: isinstance(error, KeyError))
    assert len(matched.exceptions) == len(rest.exceptions) == 2


def test_built_in_containers():
    assert dict.fromkeys(Chatty(2), Chatty()) == {0: 1, 1: 1}
    assert set(Chatty(3)).intersection(Chatty(2), Chatty(1)) == {0} and set(Chatty(3)) - set(Chatty(1)) == {1, 2}
    assert repr(set(Chatty(2))) == "{Chatty(0), Chatty(1)}" and bytes(iter(Chatty(2))) == b"\0\1"
    assert repr(types.SimpleNamespace(a=Chatty(), b=Chatty())) == "namespace(a=Chatty(1), b=Chatty(1))"
    assert repr(list[Chatty(), Chatty()]) == "list[Chatty(1), Chatty(1)]"
    assert dict[typing.AnyStr, list[typing.AnyStr]][str] == dict[str, list[str]]
    first, second = Chatty(), Chatty()
    assert weakref.ref(first) == weakref.ref(second) and weakref.proxy(first) == weakref.proxy(second)


def test_library_containers():
    assert collections.deque(Chatty(2)) + collections.deque(Chatty(1)) == collections.deque([0, 1, 0])
    assert repr(collections.deque(Chatty(1))) == "deque([Chatty(0)])"
    ordered = collections.OrderedDict(Chatty(2), last=Chatty())
    assert ordered.copy() == ordered and repr(ordered).count("Chatty") == 3
    assert array.array("i", Chatty(3)).tolist() == [0, 1, 2]
    assert bisect.bisect(list(Chatty(4)), Chatty(3), key=lambda item: item.part) == 3


def test_function_tools():
    assert functools.partial(Chatty(), *Chatty(2), key=Chatty())() == 3
    assert repr(functools.partial(Chatty(), Chatty(), key=Chatty())).count("Chatty") == 3
    cached = functools.lru_cache(1)(Chatty())
    assert [cached(item) for item in Chatty(3)] == [1, 1, 1]
    assert operator.methodcaller("part", Chatty())(Chatty()) == 1
    assert [list(part) for part in itertools.tee(Chatty(2), Chatty(2))] == [[0, 1], [0, 1]]
    assert list(itertools.compress(Chatty(2), Chatty(2))) == list(itertools.islice(Chatty(3), Chatty(2))) == [0, 1]
    assert list(itertools.zip_longest(Chatty(1), Chatty(2))) == [(0, 0), (None, 1)]
    assert math.dist(Chatty(2), Chatty(2)) == 0 and math.fsum(Chatty(3)) == 3


def test_serialisers():
    class Slotted:
        __slots__ = "a", "b"

        def __getattr__(self, name):
            if name in self.__slots__:
                return Chatty()
            raise AttributeError(name)

    class Members(dict):
        def items(self):
            return [("a", Chatty()), ("b", Chatty())]

    assert copy.copy(Slotted()).a == 1
    nested = [Chatty(), {Chatty(): Chatty()}, {Chatty(2)}, collections.deque(Chatty(2)), collections.OrderedDict(Chatty(2))]
    assert pickle.loads(pickle.dumps(nested)) == nested
    assert marshal.loads(marshal.dumps([{1: [2]}, {3}])) == [{1: [2]}, {3}]
    assert json.dumps([Members(x=0), Chatty()], default=lambda item: [item.n]) == '[{"a": [1], "b": [1]}, [1]]'
    assert json.loads('[{"a": [1, {}]}, 2]', object_hook=lambda d: [d], parse_int=lambda text: Chatty(int(text)))[1] == 2
    assert ast.dump(copy.replace(ast.Constant(Chatty()), kind=Chatty())) == "Constant(value=Chatty(1), kind=Chatty(1))"


def test_streams():
    class Lines(io.IOBase):
        left = 3

        def readline(self, size=-1):
            self.left -= 1
            return "a,b\n" * (self.left > 0)

    assert Lines().readlines(100) == ["a,b\n"] * 2 and list(csv.reader(Lines())) == [["a", "b"]] * 2
    text = io.StringIO()
    csv.writer(text).writerow(Chatty(2))
    print(*Chatty(2), file=text)
    assert text.getvalue() == "Chatty(0),Chatty(1)\r\nChatty(0) Chatty(1)\n"


def test_time_zones():
    class Zone(datetime.tzinfo):
        def utcoffset(self, moment):
            return datetime.timedelta(hours=2)

        def dst(self, moment):
            return datetime.timedelta(hours=1)

    moment = datetime.datetime.fromtimestamp(0, Zone())
    assert moment.hour == 2 and moment.astimezone(Zone()) == moment
