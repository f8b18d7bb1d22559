"""Very long chains and cycles of native objects, and all that can be done to one, for chain_test.go."""

import ast
import collections
import contextlib
import copy
import functools
import gc
import io
import itertools
import json
import marshal
import operator
import pickle
import sys
import types
import typing
import weakref

kept = []


def keep(value):
    kept.append(value)
    return value


def function():
    return lambda: 0


def delegate(inner):
    yield from inner


async def awaiting(inner):
    await inner


def linked(link):
    def wrap(inner):
        error = ValueError()
        setattr(error, link, inner)
        return error

    return wrap


def wrapping_function(inner):
    def outer():
        pass

    outer.__wrapped__ = inner
    return outer


def with_attribute(instance):
    setattr(instance, keep(f"a{len(kept)}"), 0)
    return instance


def unflattened(inner):
    outer = functools.partial(len)
    outer.__setstate__((inner, (), None, None))
    return outer


class Plain:
    pass


class Exporter:
    def __init__(self, inner):
        self.inner = inner

    def __buffer__(self, flags):
        return self.inner


class Ahead:
    def __init__(self, awaitable):
        self.awaitable = awaitable

    def __anext__(self):
        return self.awaitable


class Based:
    def __init__(self, base):
        self.__bases__ = (base,)


class Raw(io.RawIOBase):
    def readable(self):
        return True

    writable = readable


def restacked(cls):
    def wrap(inner):
        outer = cls(base := Raw(), 8)
        base.__dict__.update(close=inner.close, flush=inner.flush, readinto=inner.readinto, write=inner.write)
        return outer

    return wrap


# Each is the innermost object, and a function that wraps an object once more.
CALLABLES = {
    "method wrapper": (len, lambda x: x.__call__),
    "wrapper of __repr__": (len, lambda x: x.__repr__),
    "wrapper of __next__": (iter(()), lambda x: iter(x.__next__, 0)),
    "method": (len, lambda x: types.MethodType(x, 1)),
    "receiver": (1, lambda x: types.MethodType(len, x)),
    "built-in method": (1, lambda x: x.__sizeof__),
    "staticmethod": (len, staticmethod),
    "classmethod": (len, classmethod),
    "property": (len, property),
    "getter of a property": (len, lambda x: property(x).__get__),
    "partial": (len, unflattened),
    "lru_cache": (len, lambda x: functools._lru_cache_wrapper(x, 1, False, tuple)),
}
CHAINS = CALLABLES | {
    "cmp_to_key": (1, functools.cmp_to_key(operator.sub)),
    "itemgetter": (1, operator.itemgetter),
    "methodcaller": (1, lambda x: operator.methodcaller("f", x)),
    "wrapped function": (len, wrapping_function),
    "mappingproxy": ({1: 2}, types.MappingProxyType),
    "weak proxy": (len, lambda x: weakref.proxy(keep(unflattened(x)))),
    "weak reference": (Plain, lambda x: weakref.ref(keep(types.MethodType(x, 1)))),
    "super": (1, lambda x: super(object, x)),
    "alias": (int, lambda x: list[x]),
    "origin of an alias": (list, lambda x: types.GenericAlias(x, ())),
    "alias of lists": (typing.TypeVar("T"), lambda x: list[[x]]),
    "type alias": (int, lambda x: typing.TypeAliasType("A", x)),
    "args of a ParamSpec": (int, typing.ParamSpecArgs),
    "tuple": (int, lambda x: (x,)),
    "list": (1, lambda x: [x]),
    "dict": (1, lambda x: {"a": x}),
    "frozenset": (1, lambda x: frozenset([x])),
    "view": (1, lambda x: {1: x}.values()),
    "slice": (1, slice),
    "cell": (1, types.CellType),
    "namespace": (1, lambda x: types.SimpleNamespace(a=x)),
    "deque": (1, lambda x: collections.deque([x])),
    "defaultdict": (int, lambda x: collections.defaultdict(x).__copy__),
    "OrderedDict": (1, lambda x: collections.OrderedDict(a=x)),
    "attributes": (Plain(), with_attribute),
    "bases": (object, Based),
    "argument of an exception": (1, KeyError),
    "cause": (None, linked("__cause__")),
    "context": (None, linked("__context__")),
    "exception group": (ValueError(), lambda x: ExceptionGroup("", [x])),
    "traceback": (None, lambda x: types.TracebackType(x, sys._getframe(1), 0, 1)),
    "memoryview": (b"a", memoryview),
    "exporter": (memoryview(b"a"), lambda x: memoryview(Exporter(x))),
    "PickleBuffer": (b"a", pickle.PickleBuffer),
    "view of a PickleBuffer": (b"a", lambda x: memoryview(pickle.PickleBuffer(x))),
    "buffered reader": (Raw(), restacked(io.BufferedReader)),
    "buffered writer": (Raw(), restacked(io.BufferedWriter)),
    "newline decoder": (None, lambda x: io.IncrementalNewlineDecoder(x, True)),
    "enumerate": ([1], enumerate),
    "zip": ([1], zip),
    "map": ([1], lambda x: map(id, x)),
    "filter": ([1], lambda x: filter(None, x)),
    "chain": ([1], itertools.chain),
    "chain of iterables": ([], itertools.chain.from_iterable),
    "islice": ([1], lambda x: itertools.islice(x, 2)),
    "tee": ([1], lambda x: itertools.tee(itertools.chain(x), 1)[0]),
    "groupby": ([1], itertools.groupby),
    "pairwise": ([1], itertools.pairwise),
    "zip_longest": ([1], itertools.zip_longest),
    "repeat": (1, itertools.repeat),
    "generator": ([1], delegate),
    "generator expression": ([1], lambda x: (item for item in x)),
    "coroutine": (None, awaiting),
    "anext": (None, lambda x: anext(Ahead(x), 0)),
    "expression": (ast.Constant(1), lambda x: ast.UnaryOp(ast.Not(), x, lineno=1, col_offset=0)),
    "code": (function.__code__, lambda x: function.__code__.replace(co_consts=(x, x.co_name))),
}


def throw(value):
    raise value


def catch_part(value):
    try:
        raise value
    except* ValueError:
        raise


def as_attribute(value):
    holder = type("Holder", (), {"a": value, "__call__": value, "__get__": value})()
    for use in (lambda: holder.a), holder, (lambda: setattr(holder, "a", 1)), (lambda: type("H", (), {"a": holder}).a):
        attempt(use)


def as_constant(value):
    code = function.__code__.replace(co_consts=(value,))
    for use in hash, marshal.dumps, eval, code.replace().__eq__:
        attempt(use, code)


def unpack(value):
    for _, _ in value:
        break


OPERATIONS = [
    repr,
    str,
    hash,
    len,
    bool,
    int,
    float,
    abs,
    dir,
    bytes,
    memoryview,
    format,
    iter,
    reversed,
    next,
    list,
    unpack,
    copy.copy,
    operator.call,
    operator.index,
    operator.length_hint,
    json.dumps,
    marshal.dumps,
    pickle.dumps,
    throw,
    catch_part,
    as_attribute,
    as_constant,
    sys.getsizeof,
    lambda x: x(x),
    lambda x: x == copy.copy(x),
    lambda x: x < x,
    lambda x: x | x,
    lambda x: x + 1,
    lambda x: x[int],
    lambda x: 1 in x,
    lambda x: x.missing,
    lambda x: setattr(x, "a", 1),
    lambda x: x.__doc__,
    lambda x: x.__isabstractmethod__,
    lambda x: x.__annotations__,
    lambda x: x.__parameters__,
    lambda x: x.__name__,
    lambda x: isinstance(1, x),
    lambda x: issubclass(x, Based(int)),
    lambda x: type("C", (x,), {}),
    lambda x: "a".startswith(x),
    lambda x: x.split(KeyError),
    lambda x: x.send(None),
    lambda x: x.throw(KeyError),
    lambda x: x.decode(b""),
    lambda x: x.read(1),
    lambda x: x.write(b"a"),
    lambda x: x.closed,
    lambda x: x.flush(),
    lambda x: x.close(),
    lambda x: x.release(),
    lambda x: compile(ast.Expression(x), "", "eval"),
    lambda x: compile(ast.Expression(ast.Constant(x, lineno=1, col_offset=0)), "", "eval"),
    lambda x: sys.modules["_imp"]._fix_co_filename(x, "other"),
    lambda x: gc.collect(),
]


def attempt(operation, *args):
    with contextlib.suppress(Exception):
        operation(*args)


def build(name, length):
    global chain
    chain, wrap = CHAINS[name]
    try:
        for _ in range(length):
            chain = wrap(chain)
    except RecursionError:
        pass


def operate(index):
    attempt(OPERATIONS[index], chain)


def close_cycles():
    """Make each special method of a class an object that leads straight back to that method."""
    special = {
        name
        for cls in (int, list, type, property, bytes, types.GeneratorType)
        for name in dir(cls)
        if name.startswith("__")
    }
    for name in sorted(special | {"__getattr__", "__missing__", "__length_hint__"}):
        for make in (lambda x: x), weakref.proxy, staticmethod, classmethod, property, type, types.MappingProxyType:
            cls = type("Cyclic", (), {"__getitem__": None})
            instance = cls()
            with contextlib.suppress(Exception):
                setattr(cls, name, make(instance))
            for operation in OPERATIONS[:-1]:
                attempt(operation, instance)
            attempt(delattr, cls, name)
