"""Calls native functions, methods and descriptors with awkward arguments, for sweep_test.go."""

import _ast
import array
import collections
import copy
import functools
import io
import itertools
import operator
import random
import re
import sys
import types
import weakref

# These wait for ever, would spoil the sweep itself, or have a target outside the interpreter.
LEFT_OUT = re.compile(
    r"kill|^exec[vl]|spawn|fork|system|settime|priority|rlimit|connect|sendto|sendmsg|^bind|gethost|getaddr|nameinfo"
    r"|sleep|pause|sigwait|settrace|setprofile|alltrace|allthreads|setrecursionlimit|audithook|^_?exit$|abort|^_sig|^help$"
    r"|^enable$"
)


class Plain:
    pass


class Text(str):
    pass


class Meddler:
    """Empties or grows the other arguments whenever native code asks it something."""

    def meddle(self, result):
        for victim in arguments:
            if type(victim) in (list, dict, set, bytearray, array.array, collections.deque, collections.OrderedDict):
                victim.clear()
            elif isinstance(victim, io.IOBase):
                victim.close()
        return result

    def __index__(self):
        return self.meddle(2)

    def __eq__(self, other):
        return self.meddle(False)

    __lt__ = __gt__ = __eq__

    def __hash__(self):
        return self.meddle(1)

    def __bool__(self):
        return self.meddle(True)

    def __repr__(self):
        return self.meddle("\xe9")

    def __iter__(self):
        return self.meddle(iter([1, 2]))

    def __call__(self, *args, **kwargs):
        return self.meddle(awkward())


class Liar:
    """Has every ordinary method, and answers each with nonsense."""

    def __getattr__(self, name):
        return lambda *args, **kwargs: awkward()

    def __len__(self):
        return 3

    def __getitem__(self, key):
        if not rng.randrange(6):
            raise IndexError(key)
        return awkward()


def generator():
    yield 1


def raised():
    try:
        raise KeyError(1)
    except KeyError as error:
        return error


def unicode_error():
    span = rng.choice(NUMBERS[:12]), rng.choice(NUMBERS[:12]), "why"
    return rng.choice(
        [
            UnicodeEncodeError("utf-8", rng.choice(TEXTS), *span),
            UnicodeDecodeError("utf-8", rng.choice(BYTES), *span),
            UnicodeTranslateError(rng.choice(TEXTS), *span),
        ]
    )


NUMBERS = [
    0,
    1,
    2,
    3,
    4,
    5,
    8,
    40,
    -1,
    -2,
    -100,
    255,
    256,
    0xD800,
    0x110000,
    2**31 - 1,
    2**31,
    -(2**31),
    2**32,
    2**62,
    2**63 - 1,
    -(2**63),
    2**63,
    2**64,
    -(10**30),
    True,
    0.5,
    -0.0,
    1e308,
    float("inf"),
    float("nan"),
    1j,
]
TEXTS = [
    "",
    "a",
    "\xe9",
    "caf\xe9",
    "\u20ac\U0001f600",
    "\ud800",
    "a\udc80b",
    "\0",
    "\xe9" * 200,
    '"\xe9\\',
    "\u0663\u0664",
    "\u0130\xdf\u03a3",
    "%\xe9",
    "{\xe9!\xe9:\xe9}",
    "\xe9>9",
    "\xe9\r\n\xe9\r",
    "1e5",
    "utf-8",
    "utf-16",
    "replace",
    "surrogateescape",
    "NFC",
    "exec",
    "i",
    "w",
    "B",
    "r",
    "2020-01-01\xe900:00",
    "<a \xe9='1'>\xe9</a>",
    Text("\xe9x"),
]
BYTES = [
    b"",
    b"a",
    b"\xff",
    b"\xe2\x82",
    b"caf\xc3\xa9",
    b"\0" * 4,
    b"\xff" * 6,
    b"\xff" * 10,
    b"\x80" * 64,
    b"\\",
    b"=",
    b"12",
]
MAKERS = [
    lambda: None,
    lambda: None,
    lambda: (),
    list,
    dict,
    lambda: [3, 1, 2],
    lambda: {"a": 1, "\xe9": 2},
    lambda: {1, 2, 3},
    lambda: bytearray(b"abc\xff" * 3),
    lambda: memoryview(bytearray(8)),
    lambda: memoryview(b"abcdef")[::-2],
    lambda: memoryview(bytes(8)).cast("B", (2, 4)),
    lambda: array.array("i", [1, 2, 3]),
    lambda: array.array("w", "\xe9\u20ac"),
    lambda: range(5),
    lambda: range(-(2**63), 2**63, 2**62),
    lambda: slice(number(), number(), number()),
    lambda: tuple(awkward() for _ in range(rng.randrange(5))),
    lambda: tuple(number() for _ in range(rng.randrange(10))),
    lambda: [awkward() for _ in range(rng.randrange(4))],
    lambda: {rng.choice(TEXTS): awkward()},
    lambda: collections.deque([1, 2, 3]),
    lambda: collections.OrderedDict(a=1, b=2),
    lambda: io.BytesIO(b"caf\xc3\xa9\n\xff"),
    lambda: io.StringIO("caf\xe9\n\u20ac"),
    lambda: io.TextIOWrapper(io.BufferedRandom(io.BytesIO(b"\xc3\xa9\r\nx")), "utf-8"),
    lambda: re.compile("(\xe9)|(?P<a>.)?"),
    lambda: re.search("(\xe9)(x)?", "caf\xe9s"),
    lambda: functools.partial(max, 1),
    lambda: rng.choice([int, str, list, tuple, dict, type, object, Plain, Text, ValueError, list[int], int | str]),
    lambda: len,
    lambda: generator,
    lambda: generator.__code__,
    lambda: raised().__traceback__,
    lambda: generator().gi_frame,
    lambda: ExceptionGroup("g", [raised()]),
    lambda: types.ModuleType("m"),
    lambda: weakref.proxy(Plain),
    lambda: iter(rng.choice(["caf\xe9", b"ab", [1, 2], (1, 2), range(3), {1: 2}, {1}])),
    lambda: reversed([1, 2]),
    lambda: itertools.count(),
    generator,
    raised,
    unicode_error,
    Plain,
    Meddler,
    Meddler,
    Liar,
]
NATIVE = (
    types.BuiltinFunctionType,
    types.MethodDescriptorType,
    types.WrapperDescriptorType,
    types.ClassMethodDescriptorType,
)
DESCRIPTORS = (types.GetSetDescriptorType, types.MemberDescriptorType)

rng = random.Random()
arguments = []  # of the call in progress
found = {}  # by type, some objects that calls have returned
targets = []
swept = set()  # the classes of results whose members have been called


def number():
    return rng.choice(NUMBERS)


def awkward():
    kind = rng.randrange(10)
    if kind < 3:
        return number()
    if kind < 5:
        return rng.choice(TEXTS)
    if kind < 6:
        return rng.choice(BYTES)
    if kind < 7 and found:
        return rng.choice(rng.choice(list(found.values())))
    return rng.choice(MAKERS)()


def is_small(value):
    try:
        return sys.getsizeof(value) < 2000
    except Exception:
        return True


def attempt(function, /, *args, **kwargs):
    """Make a call, keep its result, and report whether the types of the arguments were accepted."""
    arguments[:] = args
    try:
        result = function(*args, **kwargs)
    except BaseException as error:
        return not isinstance(error, TypeError)
    if type(result) not in (int, types.ModuleType, type) and is_small(result) and result is not globals():
        kept = found.setdefault(type(result), [])
        kept.append(result)
        del kept[:-8]
    return True


def instance(cls):
    kind = rng.randrange(8)
    if kind == 0 or cls not in found:
        attempt(lambda: cls.__new__(cls))
    if kind == 1:
        attempt(lambda: found[cls].append(cls.__new__(type("Sub", (cls,), {}))))
    if kind < 5:
        for value in (awkward() for _ in range(30)):
            if type(value) is cls:
                return value
    return rng.choice(found.get(cls) or [None])


def use(value):
    """Find out whether a call has left an object in a state that breaks it."""
    for operation in repr, next, next, len, hash, copy.copy, operator.call:
        if not isinstance(value, (type, *NATIVE)):
            attempt(operation, value)


def exercise(cls, function, rounds):
    """Call with random arguments, and then mostly with variations of those whose types were accepted."""
    signature = getattr(function, "__text_signature__", None) or ""
    keywords, accepted = re.findall(r"(\w+)=", signature), []
    for _ in range(rounds):
        if accepted and rng.randrange(4):
            args = [copy.copy(a) if type(a) in (list, bytearray) else a for a in rng.choice(accepted)]
            at = rng.randrange(len(args) + 1)
            args[at : at + 1] = [awkward()]
        else:
            args = [awkward() for _ in range(rng.randrange(signature.count(",") + 2 if signature else 4))]
        kwargs = {rng.choice(keywords): awkward()} if keywords and not rng.randrange(4) else {}
        receiver = [] if cls is None else [instance(cls)]
        if attempt(function, *receiver, *args, **kwargs):
            accepted.append(args)
            if receiver and not rng.randrange(4):
                use(receiver[0])


def node(cls, depth):
    """Build a syntax tree that is mostly, but not always, of the right shape."""
    if not rng.randrange(40):
        return awkward()
    if isinstance(cls, types.GenericAlias):
        return [node(cls.__args__[0], depth) for _ in range(rng.randrange(3 if depth > 0 else 2))]
    if isinstance(cls, types.UnionType):
        return node(cls.__args__[0], depth) if rng.randrange(2) else None
    if not issubclass(cls, _ast.AST):
        return rng.choice(
            {str: ["a", "b", "\xe9", "*", "_", "__class__", ""], int: [0, 1, -1, 114, 7]}.get(cls, NUMBERS + TEXTS)
        )
    if cls.__subclasses__() and not cls._fields:
        leaves = {_ast.expr: _ast.Name, _ast.stmt: _ast.Pass, _ast.pattern: _ast.MatchAs}
        kinds = [kind for kind in cls.__subclasses__() if kind.__module__ == cls.__module__]
        cls = leaves[cls] if depth <= 0 and cls in leaves else rng.choice(kinds)
    fields = {name: node(kind, depth - 1) for name, kind in cls._field_types.items()}
    if "ctx" in fields and rng.randrange(4):
        fields["ctx"] = _ast.Load()
    for name in "target", "optional_vars", "name":
        if hasattr(fields.get(name), "ctx"):
            fields[name].ctx = _ast.Store()
    position = rng.choice([1, 1, 1, 0, -1, 2**31 - 1])
    return cls(**fields, **dict.fromkeys(cls._attributes, position))


def compile_tree():
    statement = node(_ast.stmt, 3) if rng.randrange(2) else _ast.Expr(node(_ast.expr, 3), lineno=1, col_offset=0)
    exec(compile(_ast.Module([statement], []), "<tree>", "exec"), {"a": awkward(), "b": awkward()})


def members_of(cls):
    yield cls.__name__, None, cls
    for name, member in list(vars(cls).items()):
        label = f"{cls.__name__}.{name}"
        if LEFT_OUT.search(name):
            continue
        if isinstance(member, DESCRIPTORS):
            yield from ((label, cls, access) for access in (member.__get__, member.__set__, member.__delete__))
        elif isinstance(member, (types.MethodDescriptorType, types.WrapperDescriptorType)):
            yield label, cls, member
        elif isinstance(member, (*NATIVE, staticmethod)):
            yield label, None, getattr(cls, name)


def prepare(module):
    """List what the module defines, with the classes that importing it adds, and return the names."""

    def classes(cls):
        return {cls}.union(*map(classes, type.__subclasses__(cls)))

    before = set() if module == "builtins" else classes(object)
    loaded = __import__(module)
    members = [(name, value) for name, value in vars(loaded).items() if not LEFT_OUT.search(name)]
    targets.extend((name, None, value) for name, value in members if isinstance(value, NATIVE))
    for _ in range(300):
        attempt(awkward)
    candidates = classes(object) - before | {value for _, value in members if isinstance(value, type)}
    for cls in sorted(candidates, key=repr):
        if any(isinstance(member, NATIVE) for member in vars(cls).values()):
            targets.extend(members_of(cls))
            swept.add(cls)
    if module == "_ast":
        targets.extend([("hand-built trees", None, compile_tree)] * 200)
    return [name for name, _, _ in targets]


def sweep(index, seed, rounds):
    rng.seed(seed * len(targets) + index)
    _, cls, function = targets[index]
    for stale in list(found)[:-60]:
        if stale is not cls:
            del found[stale]
    known = set(found)
    exercise(cls, function, rounds)
    for new in [new for new in list(found) if new not in known and new.__name__ != "Sub" and new not in swept]:
        swept.add(new)  # it may have no public name
        for _, receiver, method in members_of(new):
            exercise(receiver, method, rounds // 4)
