"""Values that only native code refers to must survive a collection that happens in a call back into Python."""

import collections
import copy
import functools
import gc
import heapq
import itertools
import math
import operator
import re


class Mortal:
    """Collects garbage whenever it is used, and fails if it is used after its finalizer has run."""

    dead = False

    def __init__(self, *_):
        gc.collect()

    def __del__(self):
        self.dead = True

    def use(self, *others):
        gc.collect()
        check((self, *others))
        return self

    def __add__(self, other):
        self.use(other)
        return Mortal()

    __radd__ = __mul__ = __rmul__ = __getitem__ = __add__

    def __lt__(self, other):
        return self.use(other) is None

    __gt__ = __eq__ = __lt__

    def __hash__(self):
        return hash(self.use() is None)

    def __bool__(self):
        return self.use() is self

    def __repr__(self):
        return type(self.use()).__name__

    @property
    def fresh(self):
        return Mortal()


class Fickle(Mortal):
    """Answers each comparison with another object, which must itself be asked for its truth."""

    def __lt__(self, other):
        return self + other

    __gt__ = __eq__ = __contains__ = __lt__
    __hash__ = Mortal.__hash__


def fickles():
    return map(Fickle, range(3))


def changed(container, method, *args):
    getattr(container, method)(*args)
    return container


def check(value):
    if isinstance(value, Mortal):
        assert not value.dead, "finalized too soon"
    elif isinstance(value, dict):
        check(list(value.items()))
    elif isinstance(value, (list, tuple, set, frozenset, collections.deque)):
        for item in value:
            check(item)


def mortals():
    """An iterator that keeps none of its items."""
    return map(Mortal, range(3))


def pairs():
    return map(lambda _: (Mortal(), Mortal()), range(3))


def second(_, value):
    return value


def check_each(source):
    failures, namespace = [], globals() | vars(itertools)
    namespace |= {module.__name__: module for module in (copy, functools, heapq, math, operator, re)}
    for expression in source.split(";"):
        try:
            check(eval(expression.strip(), namespace))
        except AssertionError:
            failures.append(expression.strip())
    assert not failures, failures


def test_containers_keep_what_they_are_built_from():
    check_each("""
        list(mortals()); tuple(mortals()); set(mortals()); frozenset(mortals()); [*mortals(), *mortals()];
        dict(pairs()); dict(map(lambda _: islice(mortals(), 2), 'ab')); dict.fromkeys(mortals());
        {*mortals()}; set(mortals()).union(mortals()); set(mortals()).symmetric_difference(mortals());
        set(mortals()).difference(mortals()); set(mortals()).intersection(mortals()); set(mortals()).issubset(mortals());
        dict(pairs()).keys() | mortals(); dict(pairs()).items() ^ dict(pairs()).items(); Mortal() in mortals();
        collections.deque(mortals()); collections.OrderedDict(pairs()); collections.Counter(mortals());
        collections.defaultdict(Mortal)[Mortal()]; (lambda *args: args)(*mortals(), *mortals());
        [(a, b, c) for a, b, c in [mortals()]]; [(a, b) for a, *b in [mortals()]]; copy.copy(list(mortals()))""")


def test_builtins_keep_their_partial_results():
    check_each("""
        sorted(mortals()); sorted(mortals(), key=Mortal); sorted(range(3), key=Mortal, reverse=True);
        min(mortals()); max(mortals(), key=Mortal); max(mortals(), key=lambda _: Mortal() and 0); sum(mortals());
        all(mortals()); list(zip(mortals(), mortals(), strict=True)); list(map(second, mortals(), mortals()));
        list(map(lambda *args: args, mortals(), mortals())); list(filter(None, mortals())); list(filter(Mortal, mortals()));
        list(enumerate(mortals())); list(islice(iter(Mortal, None), 2)); '{0.fresh} {0.fresh.fresh!r}'.format(Mortal());
        '%r %r %r' % tuple(mortals()); re.sub('.', lambda _: repr(Mortal()), 'ab')""")


def test_library_functions_keep_their_partial_results():
    check_each("""
        functools.reduce(operator.add, mortals()); functools.reduce(lambda a, b: (a, b), mortals());
        functools.lru_cache(Mortal)(Mortal()); functools.cache(Mortal)(Mortal());
        sorted(mortals(), key=functools.cmp_to_key(Mortal)); operator.attrgetter('fresh', 'fresh.fresh')(Mortal());
        operator.itemgetter(1, 2)(Mortal()); operator.countOf(mortals(), Mortal()); heapq.nsmallest(2, mortals());
        math.prod(mortals()); math.sumprod(mortals(), mortals())""")


def test_iterator_tools_keep_the_items_in_hand():
    check_each("""
        list(accumulate(mortals())); list(batched(mortals(), 2)); list(chain(mortals(), mortals()));
        list(combinations(mortals(), 2)); list(compress(mortals(), mortals())); list(islice(cycle(mortals()), 5));
        list(dropwhile(lambda _: not Mortal(), mortals())); list(takewhile(Mortal, mortals()));
        list(filterfalse(lambda _: not Mortal(), mortals())); [(key, list(group)) for key, group in groupby(mortals(), Mortal)];
        list(pairwise(mortals())); list(permutations(mortals(), 2)); list(product(mortals(), mortals()));
        list(starmap(second, pairs())); list(map(list, tee(mortals()))); list(zip_longest(mortals(), mortals()))""")


def test_operands_outlive_the_truth_of_their_comparison():
    check_each("""
        sorted(fickles()); min(fickles()); max(fickles()); max(mortals(), key=Fickle); Fickle() in fickles();
        list(fickles()) < list(fickles()); tuple(fickles()) == tuple(fickles()); Fickle() < Fickle() < Fickle();
        list(fickles()).count(Fickle()); set(fickles()); dict.fromkeys(fickles()); list(islice(iter(Fickle, Mortal()), 2));
        [(key, list(group)) for key, group in groupby(fickles())]; operator.indexOf(fickles(), Fickle());
        list(filterfalse(lambda _: [], fickles())); list(dropwhile(Mortal, mortals())); list(filterfalse(Mortal, mortals()))""")


def test_containers_keep_what_they_are_changed_with():
    check_each("""
        changed([], 'extend', mortals()); changed([0], '__setitem__', slice(1), mortals()); changed({}, 'update', pairs());
        changed(set(), 'update', mortals(), mortals()); changed(set(mortals()), 'intersection_update', mortals());
        changed(set(mortals()), 'symmetric_difference_update', mortals()); changed({}, '__ior__', pairs());
        changed(collections.deque(), 'extendleft', mortals()); changed(collections.OrderedDict(), 'update', pairs());
        dict(collections.ChainMap(dict(pairs()))); dict(pairs()).keys() & mortals(); dict(pairs()).items() - pairs();
        dict(pairs()).keys().isdisjoint(mortals()); collections.namedtuple('Three', 'a b c')._make(mortals())""")
