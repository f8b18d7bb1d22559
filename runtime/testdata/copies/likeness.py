"""Each case prepares some state in a template, and returns a function that observes it.

That gives the same result in any copy as in the interpreter that was frozen.
"""

import abc
import contextvars
import functools
import gc
import random
import sys
import threading
import time
import traceback
import weakref

observers = {}
log = []


def case(prepare):
    observers[prepare.__name__] = prepare()


def observe(name):
    log.clear()
    return repr(observers[name]())


class Thing:
    pass


class Mortal:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        log.append(self.name)


def padded(**entries):
    """Returns a dict that is large enough to be copied entry by entry."""
    return dict.fromkeys("wxyz", 0) | entries


def caught(action):
    try:
        return action()
    except Exception as error:
        return type(error).__name__


@case
def identity():
    things = [Thing(), [], (1, "a"), ([],), "te" + str(1), 10**30, 1.5, b"ab" * 9, frozenset([1]), range(3)]
    left, right = padded(a=things), padded(a=list(things))
    ids, table = [id(thing) for thing in things], {things[0]: 1, Thing: 2}
    return lambda: (
        [a is b for a, b in zip(left["a"], right["a"], strict=True)],
        [id(thing) for thing in things] == ids,
        table[left["a"][0]] + table[Thing],
        hash(things[0]),
        id(Thing()) in ids,
    )


@case
def interning():
    held = padded(name=sys.intern("un" + str(123)), plain="no" + str(123))
    return lambda: (sys.intern("un" + str(123)) is held["name"], sys.intern("no" + str(123)) is held["plain"])


@case
def weak_references():
    held = padded(thing=Thing())
    refs = padded(
        plain=weakref.ref(held["thing"]),
        all=[weakref.ref(held["thing"], lambda _, i=i: log.append(i)) for i in range(3)],
    )

    def observer():
        late = weakref.ref(held["thing"], lambda _: log.append("late"))
        seen = weakref.getweakrefcount(held["thing"]), weakref.ref(held["thing"]) is refs["plain"]
        del held["thing"]
        gc.collect()
        return seen, log, late(), refs["plain"]()

    return observer


@case
def untouched_objects_end_when_dropped():
    held = padded(inner=padded(a=Mortal("a"), b=Mortal("b"), c=Thing()))
    others = padded(
        ref=weakref.ref(held["inner"]["c"], lambda _: log.append("c")), set=weakref.WeakSet([held["inner"]["a"]])
    )

    def observer():
        del held["inner"]
        gc.collect()
        return log, others["ref"](), len(others["set"])

    return observer


@case
def replaced_and_cleared_entries_end():
    first, second = padded(a=Mortal("a")), padded(b=padded(c=Mortal("c")))

    def observer():
        first["a"] = None
        second.clear()
        gc.collect()
        return log

    return observer


@case
def untouched_objects_end_during_a_wait():
    held = [padded(a=Mortal("a"))]

    def observer():
        held.clear()
        while not log:
            time.sleep(0.01)
        return log

    return observer


@case
def untouched_objects_keep_others_alive():
    near = padded(a=Mortal("a"))
    far = padded(inner=padded(a=near["a"]))

    def observer():
        near["a"].mark = [1]
        ref = weakref.ref(near.pop("a"))
        gc.collect()
        seen = list(log), ref() is far["inner"]["a"], far["inner"]["a"].mark
        del far["inner"]
        gc.collect()
        return seen, log

    return observer


@case
def classes():
    class Meta(type):
        pass

    class Base(metaclass=Meta):
        size = 1

    class Other:
        size = 3

    held = padded(**{name: Meta(name, (Base,), {}) for name in "ABCD"})
    held["instance"] = held["B"]()

    def observer():
        seen = [held["C"].size, Meta("E", (Base,), {}).__name__]
        Base.size, Base.__len__, Meta.__len__ = 2, lambda _: 7, lambda _: 8
        seen += held["C"].size, len(held["instance"]), len(held["D"])
        held["A"].__bases__ = (Other, Base)
        del held["C"]
        gc.collect()
        return seen, held["A"].size, [c.__name__ for c in Base.__subclasses__()]

    return observer


@case
def subclasses_of_built_in_types():
    held = padded(**{name: type(name, (bytearray,), {}) for name in "ABC"})
    return lambda: (held["C"].__name__, [c.__name__ for c in bytearray.__subclasses__()])


@case
def abstract_classes():
    shape = abc.ABCMeta("Shape", (), {})
    held = padded(yes=shape.register(type("Yes", (), {})), no=type("No", (), {}))
    assert issubclass(held["yes"], shape) and not issubclass(held["no"], shape)
    return lambda: (
        [issubclass(c, shape) for c in (held["yes"], held["no"], Thing)],
        issubclass(shape.register(held["no"]), shape),
    )


@case
def suspended_frames():
    def generator():
        items = []
        try:
            raise KeyError(1)
        except KeyError as error:
            items.append((yield error))
            yield items, sys.exception() is error

    class Pause:
        def __await__(self):
            return (yield 1)

    async def coroutine():
        return [1, await Pause()]

    async def stream():
        yield [2, await Pause()]

    g, c, step = generator(), coroutine(), stream().asend(None)
    held = padded(error=next(g), frame=g.gi_frame)
    c.send(None), step.send(None)

    def result(awaitable):
        try:
            awaitable.send(5)
        except StopIteration as stop:
            return stop.value

    return lambda: (
        held["frame"].f_lineno,
        held["error"].__traceback__.tb_frame is g.gi_frame is held["frame"],
        traceback.format_exception(held["error"]),
        g.send(4),
        result(c),
        result(step),
    )


@case
def thread_locals_and_context_variables():
    local, variable = threading.local(), contextvars.ContextVar("v")
    local.items, token = [1], variable.set([2])
    return lambda: (
        local.items,
        variable.get(),
        variable.reset(token),
        variable.get(None),
        threading.current_thread() is threading.main_thread(),
    )


@case
def settings_and_hooks():
    sys.setswitchinterval(0.02)
    sys.set_int_max_str_digits(700)
    sys.addaudithook(lambda event, _: event == "probe" and log.append(event))
    return lambda: (sys.getswitchinterval(), sys.get_int_max_str_digits(), sys.audit("probe"), log)


@case
def views_share_their_buffers():
    held = padded(small=bytearray(9), large=bytearray(100_000))
    views = padded(small=memoryview(held["small"])[2:], large=memoryview(held["large"])[2:])

    def observer():
        held["small"][2] = held["large"][2] = 7
        return views["small"][0], views["large"][0], caught(held["large"].clear)

    return observer


@case
def caches():
    square = functools.lru_cache(2)(lambda n: [n * n])
    first = square(1)
    square(2)
    return lambda: (square(1) is first, square(3), square(2), square.cache_info())


@case
def iterators_in_progress():
    table = padded(a=1, b=2)
    del table["w"]
    iterators = [iter(table), reversed(table.items()), iter([1, 2, 3]), iter("abc"), iter({1, 2, 3})]
    for iterator in iterators:
        next(iterator)
    return lambda: [list(iterator) for iterator in iterators]


KEYS = [*"abcdefghijkl", *range(6), 1.0, True, None, (1, "a"), b"b", 2.5, 10**30, frozenset([1])]


def dict_operations(d, key, other):
    """Returns those that may leave a dict incomplete, and the rest."""
    return [
        lambda: d[key],
        lambda: d.get(key),
        lambda: (key in d, key in d.keys(), (key, [0]) in d.items()),  # noqa: SIM118
        lambda: d.__setitem__(key, [len(d)]),
        lambda: d.__delitem__(key),
        lambda: d.pop(key, None),
        lambda: d.setdefault(key, []).append(1),
        lambda: d.update(other),
        lambda: d.update(list(other.items())),
        lambda: (bool(d), len(d.values())),
    ], [
        d.popitem,
        d.clear,
        d.copy,
        lambda: list(reversed(d.items())),
        lambda: ([0] in d.values(), list(d.values())),
        lambda: (d == other, other == d),
        lambda: d == dict(d),
        lambda: d | other,
        lambda: other | d,
        lambda: {**d},
        lambda: (lambda **keywords: keywords)(**d),
        lambda: sorted(map(repr, d.keys() ^ other.keys())),
        lambda: (len(d.keys() & other), d.keys().isdisjoint(other), d.items() <= other.items()),
        lambda: len(set(d)),
        lambda: dict.fromkeys(d),
        lambda: [d.pop(k) for k in d],
        lambda: [d.__setitem__(k, 0) for k in d],
        lambda: d.update(d),
        lambda: [*d],
        lambda: repr(d),
    ]


@case
def every_dict_operation():
    chance = random.Random(1)
    tables = [
        {key: [0] for key in chance.sample(KEYS[: chance.choice([12, 99])], chance.randrange(4, 13))}
        for _ in range(800)
    ]
    for table in tables[::3]:
        del table[next(iter(table))]

    def observer():
        for d in tables:
            for _ in range(chance.randrange(25)):
                partial, whole = dict_operations(d, chance.choice(KEYS), {key: [1] for key in chance.sample(KEYS, 2)})
                log.append((repr(caught(chance.choice(whole if chance.random() < 0.1 else partial))), len(d)))
        return log, tables

    return observer
