"""The struct module."""

import math
import struct

from checks import raises


def test_byte_orders():
    assert struct.pack(">hIq", -2, 1, 3) == bytes.fromhex("fffe 00000001 0000000000000003")
    assert struct.pack("<hI", -2, 1) == bytes.fromhex("feff 01000000")
    assert struct.unpack("!HQ", b"\x01\x02" + b"\xff" * 8) == (258, 2**64 - 1)


def test_only_native_formats_are_aligned():
    assert [struct.calcsize(f) for f in ("bi", "=bi", "ib", "ib0l", "l", "<l")] == [8, 5, 5, 8, 8, 4]


def test_integers_are_checked_against_their_range():
    for code, least, greatest in ("b", -128, 127), ("H", 0, 65535), ("q", -(2**63), 2**63 - 1), ("Q", 0, 2**64 - 1):
        assert struct.unpack("2" + code, struct.pack("2" + code, least, greatest)) == (least, greatest)
        for n in least - 1, greatest + 1:
            with raises(struct.error, f"'{code}' format requires {least} <= number <= {greatest}"):
                struct.pack(code, n)
    with raises(struct.error, "not an integer"):
        struct.pack("i", 1.0)


def test_floats_and_complex_numbers():
    assert struct.pack(">efd", 1, 1, 1).hex() == "3c00" + "3f800000" + "3ff0000000000000"
    assert struct.unpack("<FD", struct.pack("<FD", 1 + 2j, 3)) == (1 + 2j, 3 + 0j)
    assert struct.unpack("e", struct.pack("e", -math.inf)) == (-math.inf,)
    with raises(OverflowError, "too large to pack with e format"):
        struct.pack("e", 1e5)
    with raises(struct.error, "not a complex"):
        struct.pack("D", "1j")


def test_strings_are_cut_or_padded():
    assert struct.pack("2s4s3px?c", b"abc", bytearray(b"d"), b"efg", [1], b"h") == b"abd\0\0\0\2ef\0\1h"
    assert struct.unpack("4p0s", b"\2abc") == (b"ab", b"")


def test_offsets_may_count_from_the_end():
    buffer = bytearray(b"......")
    struct.pack_into(">xH", buffer, -4, 0x4142)
    assert buffer == b"..\0AB."
    assert struct.unpack_from("2s", buffer, offset=-3) == (b"AB",)
    with raises(struct.error, "no space to pack 2 bytes at offset -1"):
        struct.pack_into("H", buffer, -1, 0)
    with raises(struct.error, "at least 7 bytes for unpacking 2 bytes at offset 5"):
        struct.unpack_from("H", buffer, 5)


def test_iter_unpack_pins_its_buffer_until_exhausted():
    buffer = bytearray(b"\1\2\3\4")
    records = struct.iter_unpack("BB", buffer)
    assert next(records) == (1, 2) and records.__length_hint__() == 1
    with raises(BufferError):
        buffer.clear()
    assert list(records) == [(3, 4)]
    buffer.clear()


def test_struct_objects():
    s = struct.Struct(b"<2h")
    assert (s.format, s.size, repr(s)) == ("<2h", 4, "Struct('<2h')")
    assert s.unpack(s.pack(1, -1)) == (1, -1)
    with raises(RuntimeError, "not initialized"):
        struct.Struct.__new__(struct.Struct).pack()


def test_bad_formats():
    for source, message in ("z", "bad char"), ("3", "repeat count"), ("<n", "bad char"), ("9" * 30 + "b", "too long"):
        with raises(struct.error, message):
            struct.calcsize(source)
