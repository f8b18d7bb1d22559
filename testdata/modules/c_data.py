"""The data types of ctypes."""

import ctypes as c
import gc
import threading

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


def test_addresses_reach_the_memory_of_objects():
    text = c.create_string_buffer(8)
    assert c.memset(text, 120, 3) == c.addressof(text)
    c.memmove(c.byref(text, 3), b"abc", 2)
    assert (text.value, c.string_at(c.addressof(text) + 1), c.string_at(text, 2)) == (b"xxxab", b"xxab", b"xx")
    c.memoryview_at(c.byref(text, 1), 2)[:] = b"yz"
    assert c.c_char.from_address(c.addressof(text) + 2).value == b"z"


def test_pointers_keep_what_they_point_to():
    class Node(c.Structure):
        _fields_ = (("tag", c.c_int), ("next", c.POINTER(c.c_int)), ("payload", c.py_object))

    node = Node(1, c.pointer(c.c_int(5)), ["kept"])
    gc.collect()
    node.next[0] += 1
    assert (node.next.contents.value, node.payload) == (6, ["kept"])
    numbers = (c.c_short * 3)(1, 2, 3)
    assert c.cast(numbers, c.POINTER(c.c_short))[2] == 3
    with raises(ValueError, "NULL"):
        Node().next[0]


def test_an_exception_can_be_raised_in_a_thread():
    send, seen, gate = c.pythonapi.PyThreadState_SetAsyncExc, [], threading.Lock()

    def work():
        try:
            seen.append("began")
            gate.acquire()
            for _ in range(1000):
                pass
            seen.append("ended")
        except KeyError:
            seen.append("raised")

    for last, want in (c.py_object(KeyError), "raised"), (None, "ended"):
        seen.clear()
        gate = threading.Lock()
        gate.acquire()
        worker = threading.Thread(target=work)
        worker.start()
        while not seen:
            pass
        assert send(c.c_ulong(worker.ident), last) == 1
        gate.release()
        worker.join()
        assert seen == ["began", want]
    assert send(c.c_ulong(0), None) == 0


@subpy_only
def test_nothing_foreign_is_reached():
    with raises(OSError, "cannot load"):
        c.CDLL("libc.so.6")
    assert not hasattr(c.pythonapi, "Py_IncRef")
    with raises(NotImplementedError):
        c.CFUNCTYPE(None)(4096)()


@subpy_only
def test_a_wrong_address_is_an_error():
    text = c.create_string_buffer(4)
    for address, size in (1, 1), (c.addressof(text), 5), (c.addressof(text) - 1, 1), (c.addressof(text) + 2, 2**62):
        with raises(ValueError, "no ctypes object"):
            c.memset(address, 0, size)
    with raises(ValueError, "no ctypes object"):
        c.pointer(c.c_int())[1]
