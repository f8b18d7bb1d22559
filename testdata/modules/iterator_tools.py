import copy
import sys
from itertools import (
    accumulate,
    batched,
    chain,
    combinations,
    combinations_with_replacement,
    compress,
    count,
    cycle,
    dropwhile,
    filterfalse,
    groupby,
    islice,
    pairwise,
    permutations,
    product,
    repeat,
    starmap,
    takewhile,
    tee,
    zip_longest,
)

from checks import raises, subpy_only


def test_count_goes_past_the_machine_word():
    assert list(islice(count(sys.maxsize - 1), 3)) == [2**63 - 2, 2**63 - 1, 2**63]
    assert [repr(count(True)), repr(count(1, 1.0))] == ["count(1)", "count(1, 1.0)"]
    with raises(TypeError, "a number is required"):
        count("a")


def test_cycle_and_repeat():
    assert "".join(islice(cycle("abc"), 7)) == "abcabca"
    assert list(cycle("")) == list(repeat(1, -1)) == []
    assert repr(repeat("a", 2)) == "repeat('a', 2)"


def test_selecting_items():
    numbers = [1, 2, 0, 3, 0]
    assert list(takewhile(bool, numbers)) == [1, 2]
    assert list(dropwhile(bool, numbers)) == [0, 3, 0]
    assert list(filterfalse(None, numbers)) == [0, 0]
    assert "".join(compress("abcde", numbers)) == "abd"


def test_islice_agrees_with_slicing_and_consumes_up_to_its_stop():
    for start, stop, step in product([None, 0, 3, 12], [None, 0, 5, 20], [None, 3, 2**40]):
        assert list(islice(range(10), start, stop, step)) == list(range(10))[start:stop:step]
    source = count()
    assert list(islice(source, 3, 9, 50)) == [3]
    assert next(source) == 9


def test_combining_iterables():
    assert list(accumulate([1, 2, 3], initial=10)) == [10, 11, 13, 16]
    assert list(accumulate([2, 1, 3], max)) == [2, 2, 3]
    assert list(starmap(pow, [(2, 3), iter([3, 2])])) == [8, 9]
    assert "".join(chain("ab", "", "c")) == "".join(chain.from_iterable(["a", "bc"]))
    assert list(zip_longest("ab", "c", fillvalue="-")) == [("a", "c"), ("b", "-")]


def test_batches_and_pairs():
    assert list(batched("abc", 2)) == [("a", "b"), ("c",)]
    assert list(pairwise("abc")) == [("a", "b"), ("b", "c")]
    with raises(ValueError, "incomplete batch"):
        list(batched("abc", 2, strict=True))


def test_a_group_ends_when_the_next_begins():
    assert [(key, "".join(run)) for key, run in groupby("aAbca", str.lower)] == [
        ("a", "aA"), ("b", "b"), ("c", "c"), ("a", "a"),
    ]
    assert [list(run) for _, run in list(groupby("aba"))] == [[], [], []]


def test_tees_are_independent():
    first, second = tee(range(200))
    assert list(islice(first, 100)) == list(range(100))
    assert list(copy.copy(first)) == list(first) == list(range(100, 200))
    assert list(second) == list(range(200))


def test_arrangements_come_in_lexicographic_order():
    for n, r in product(range(5), repeat=2):
        rows = list(product(range(n), repeat=r))
        assert len(rows) == n**r and rows == sorted(set(rows))
        distinct = [row for row in rows if len(set(row)) == r]
        assert list(permutations(range(n), r)) == distinct
        assert list(combinations(range(n), r)) == [row for row in distinct if list(row) == sorted(row)]
        assert list(combinations_with_replacement(range(n), r)) == [row for row in rows if list(row) == sorted(row)]


def test_only_a_subclass_with_init_takes_keywords():
    class Labelled(cycle):
        def __init__(self, iterable, label):
            self.label = label

    assert Labelled("a", label=1).label == 1
    with raises(TypeError, "takes no keyword arguments"):
        cycle("a", label=1)


@subpy_only
def test_deeply_nested_iterators_raise_recursion_error():
    nested = iter([1])
    for _ in range(100_000):
        nested = chain(nested)
    with raises(RecursionError):
        next(nested)
