"""The binascii module."""

import binascii

from checks import raises

EVERY_BYTE = bytes(range(256))


def test_base64():
    assert binascii.b2a_base64(b"hello") == b"aGVsbG8=\n"
    assert binascii.a2b_base64(binascii.b2a_base64(EVERY_BYTE, newline=False), strict_mode=True) == EVERY_BYTE
    assert binascii.a2b_base64("aG*Vs\nbG8=") == b"hello"
    with raises(binascii.Error, "Incorrect padding"):
        binascii.a2b_base64("aGVsbG8")
    with raises(binascii.Error, "Only base64 data"):
        binascii.a2b_base64("aGVs\nbG8=", strict_mode=True)


def test_hexadecimal():
    assert binascii.hexlify(b"\1\xab\xff", ":", 2) == b"01:abff"
    assert binascii.unhexlify("01aBFf") == b"\1\xab\xff"
    for digits, message in ("1", "Odd-length"), ("1g", "Non-hexadecimal"), ("éé", "only ASCII"):
        with raises(ValueError, message):
            binascii.unhexlify(digits)


def test_uuencoding():
    assert binascii.b2a_uu(b"Cat\0", backtick=True) == b"$0V%T````\n"
    assert binascii.a2b_uu(b"$0V%T\n") == b"Cat\0"
    with raises(binascii.Error, "At most 45"):
        binascii.b2a_uu(bytes(46))


def test_quoted_printable():
    assert binascii.b2a_qp(b"a=\xff \nb") == b"a=3D=FF=20\nb"
    assert binascii.b2a_qp(b"a b_", header=True) == b"a_b=5F"
    assert binascii.a2b_qp(binascii.b2a_qp(EVERY_BYTE, istext=False)) == EVERY_BYTE


def test_checksums_can_be_continued():
    assert binascii.crc32(b"6789", binascii.crc32(b"12345")) == 0xCBF43926
    assert binascii.crc_hqx(b"6789", binascii.crc_hqx(b"12345", 0)) == 0x31C3
    assert binascii.crc32(b"", -(2**70) - 1) == 0xFFFFFFFF
