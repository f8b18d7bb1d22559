import itertools

from checks import raises

BOUNDS = [-(2**70), -(2**63), -3, 0, 4, 2**63 - 1, 2**63, 2**70]


def short_ranges():
    for start, stop in itertools.product(BOUNDS, repeat=2):
        for step in 1, -2, 2**62, -(2**63), 2**69:
            if not range(start, stop, step)[40:]:
                yield range(start, stop, step)


def items_of(r):
    return list(itertools.takewhile(lambda n: (r.stop - n) * r.step > 0, itertools.count(r.start, r.step)))


def test_a_range_acts_as_the_list_of_its_items():
    for r in short_ranges():
        items = items_of(r)
        assert (list(r), len(r), list(reversed(r))) == (items, len(items), items[::-1])
        assert list(r[-2::-3]) == items[-2::-3]
        for i, item in enumerate(items):
            assert r[i] == r[i - len(r)] == item
            assert r.index(item) == i
            assert (item + 1 in r) == (item + 1 in items)


def test_a_huge_range_needs_no_length():
    r = range(2**100)
    assert (r[-1], r.index(2**99), next(reversed(r)), bool(r)) == (2**100 - 1, 2**99, 2**100 - 1, True)
    with raises(OverflowError):
        len(r)


def test_other_objects_are_searched_for_by_equality():
    assert (range(5).index(2.0), range(5).count(2 + 0j), 2.5 in range(5)) == (2, 1, False)


def test_ranges_of_the_same_items_are_equal():
    assert len({range(0), range(3, 1), range(1, 2), range(1, 0, -5), range(0, 3, 2), range(0, 4, 2)}) == 3


def test_iterators_reduce_to_what_remains():
    for r in short_ranges():
        iterator = iter(r)
        next(iterator, None)
        rebuild, args, _ = iterator.__reduce__()
        assert list(rebuild(*args)) == items_of(r)[1:]
        iterator.__setstate__(1)
        assert list(iterator) == items_of(r)[2:]


def test_a_pickled_iterator_keeps_its_class_near_the_largest_word():
    iterator = iter(range(1, 2, 2**63 - 1))
    function, arguments, _ = iterator.__reduce__()
    assert type(function(*arguments)) is type(iterator)
    assert list(function(*arguments)) == [1]
