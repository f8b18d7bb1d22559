"""The array module."""

import io
import math
from array import _array_reconstructor, array
from collections.abc import MutableSequence

from checks import raises


def test_initializers():
    assert array("h", b"\1\0\xff\xff").tolist() == [1, -1]
    assert array("d", array("b", [1, 2])).tolist() == [1.0, 2.0]
    assert repr(array("Q", iter([2**64 - 1]))) == "array('Q', [18446744073709551615])"
    assert repr(array("w", "é\U0001f600")) == "array('w', 'é\U0001f600')"
    assert isinstance(array("b"), MutableSequence)
    with raises(TypeError, "cannot use a str"):
        array("b", "a")


def test_items_are_checked_against_their_type():
    with raises(OverflowError, "signed char is greater than maximum"):
        array("b", [128])
    with raises(OverflowError, "negative"):
        array("L", [-1])
    with raises(TypeError):
        array("i", [1.0])
    assert array("f", [1e300])[0] == math.inf


def test_slices_behave_as_those_of_a_list():
    for key in slice(1, 4), slice(None, None, -2), slice(5, 1), slice(1, None, 3):
        items, packed = list(range(7)), array("i", range(7))
        assert packed[key].tolist() == items[key]
        items[key], packed[key] = items[key][::-1], packed[key][::-1]
        assert packed.tolist() == items
        del items[key], packed[key]
        assert packed.tolist() == items


def test_editing():
    a = array("H", [1, 2])
    a += a
    a.insert(-1, 0x100)
    a.remove(1)
    a.reverse()
    assert (a.pop(), a.tolist(), a.index(1), a.count(2)) == (2, [2, 0x100, 1], 2, 1)
    a.byteswap()
    assert a * 2 == array("l", [0x200, 1, 0x100] * 2)


def test_fromlist_adds_all_or_nothing():
    a = array("b", [1])
    with raises(OverflowError):
        a.fromlist([2, 300])
    assert a.tolist() == [1]


def test_comparison_is_by_value():
    assert array("b", [1, 2]) < array("d", [1, 2.5])
    assert array("H", [1]) < array("H", [256])
    nan = array("d", [math.nan])
    assert nan != nan[:]


def test_a_view_holds_the_array_to_its_size():
    a = array("i", [1, 2])
    with memoryview(a) as view:
        view[0] = 7
        assert (view.format, a[0]) == ("i", 7)
        with raises(BufferError):
            a.append(3)
    a.append(3)


def test_conversion_may_shrink_the_array():
    class Clearing:
        def __index__(self):
            a.clear()
            return 0

    a = array("i", [1])
    with raises(IndexError):
        a[0] = Clearing()


def test_files():
    file, a = io.BytesIO(), array("h")
    array("h", [1, 2]).tofile(file)
    file.seek(0)
    with raises(EOFError):
        a.fromfile(file, 3)
    assert a.tolist() == [1, 2]


def test_pickles_from_other_machines():
    rebuild, args, _ = array("l", [-5]).__reduce_ex__(3)
    assert repr(rebuild(*args)) == "array('l', [-5])"
    big_endian_int32, utf16_be = 9, 19
    assert repr(_array_reconstructor(array, "l", big_endian_int32, b"\0\0\1\0")) == "array('i', [256])"
    assert _array_reconstructor(array, "w", utf16_be, b"\0a\0b").tounicode() == "ab"
