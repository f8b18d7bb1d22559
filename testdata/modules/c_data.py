"""The data types of ctypes."""

import ctypes as c

from checks import raises, subpy_only


def test_simple_values_wrap():
    assert (c.c_byte(200).value, c.c_uint64(-1).value, c.c_float(0.5).value) == (-56, 2**64 - 1, 0.5)
    assert (c.sizeof(c.c_void_p), c.alignment(c.c_short), repr(c.c_int(3))) == (8, 2, "c_int(3)")


def test_arrays_and_strings():
    assert list((c.c_int * 3)(1, 2)) == [1, 2, 0] and 2 * c.c_int is c.c_int * 2
    text = c.create_string_buffer(b"abc", 5)
    assert (text.value, text.raw, text[1:3]) == (b"abc", b"abc\0\0", b"bc")
    assert c.create_unicode_buffer("é").value == "é"
    with raises(IndexError):
        text[5]


def test_structures_share_a_buffer():
    class Header(c.BigEndianStructure):
        _fields_ = (("a", c.c_uint16, 4), ("b", c.c_int16, 12), ("n", c.c_uint32))

    memory = bytearray(8)
    header = Header.from_buffer(memory)
    header.a, header.b, header.n = 1, -2, 3
    assert memory.hex() == "1ffe000000000003" and header.b == -2
    with raises(ValueError, "too small"):
        Header.from_buffer(memory, 1)


def test_union_members_overlap():
    class Word(c.Union):
        _fields_ = (("whole", c.c_uint32), ("parts", c.c_ubyte * 4))

    assert Word(0x0201).parts[:] == [1, 2, 0, 0]


@subpy_only
def test_nothing_foreign_is_reached():
    with raises(OSError, "cannot load"):
        c.CDLL("libc.so.6")
    assert not hasattr(c.pythonapi, "Py_IncRef")
    with raises(NotImplementedError):
        c.string_at(1, 1)
