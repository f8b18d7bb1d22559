import _bisect
import _heapq

from checks import raises

NUMBERS = [i * 37 % 101 for i in range(150)]


def test_heaps_pop_in_order():
    for suffix, reverse in (("", False), ("_max", True)):
        push, pop, heapify = (getattr(_heapq, name + suffix) for name in ("heappush", "heappop", "heapify"))
        heap = NUMBERS[:70]
        heapify(heap)
        for n in NUMBERS[70:]:
            push(heap, n)
        assert [pop(heap) for _ in NUMBERS] == sorted(NUMBERS, reverse=reverse)
        with raises(IndexError):
            pop(heap)


def test_pushpop_pushes_first_and_replace_pops_first():
    assert (_heapq.heappushpop([2], 1), _heapq.heapreplace([2], 1)) == (1, 2)
    assert (_heapq.heappushpop_max([2], 3), _heapq.heapreplace_max([2], 3)) == (3, 2)


def test_a_comparison_may_not_resize_the_heap():
    class Clearing:
        def __lt__(self, other):
            heap.clear()
            return True

    heap = [Clearing() for _ in range(5)]
    with raises(RuntimeError, "changed size"):
        _heapq.heappop(heap)


def test_bisection_takes_a_side_of_equal_items():
    assert (_bisect.bisect_left([1, 2, 2, 3], 2), _bisect.bisect_right([1, 2, 2, 3], 2)) == (1, 3)
    assert _bisect.bisect_left(range(2**63 - 1), 2**63 - 3) == 2**63 - 3
    words = ["a", "bb", "ccc"]
    _bisect.insort_left(words, "xx", key=len)
    assert words == ["a", "xx", "bb", "ccc"]
    with raises(IndexError):
        _bisect.bisect_right([1], 5, 0, 9)
