"""termios, mmap, and the calls of os that go with them."""

import mmap
import os
import re
import tempfile
import termios
import tty

from checks import raises, subpy_only


def test_raw_terminal_passes_bytes_unchanged():
    first, second = os.openpty()
    try:
        assert os.ttyname(second) == os.ptsname(first)
        assert termios.tcgetattr(second)[3] & termios.ICANON
        tty.setraw(second, termios.TCSANOW)
        assert termios.tcgetattr(second)[6][termios.VMIN] == 1
        os.write(first, b"\r")
        assert os.read(second, 1) == b"\r"
        termios.tcsetwinsize(second, (24, 99))
        assert os.get_terminal_size(second) == (99, 24)
    finally:
        os.close(first)
        os.close(second)


def test_file_is_not_a_terminal():
    with tempfile.TemporaryFile() as file, raises(termios.error):
        termios.tcgetattr(file)


def test_vectors_are_gathered_and_scattered():
    r, w = os.pipe()
    parts = [bytearray(1), bytearray(3)]
    assert os.writev(w, [b"ab", b"c"]) == 3 and os.readv(r, parts) == 3 and parts == [b"a", b"bc\0"]
    os.close(r)
    os.close(w)


def test_mapping_shares_its_file():
    with tempfile.TemporaryFile(buffering=0) as file:
        file.write(b"one\ntwo\n")
        with mmap.mmap(file.fileno(), 0) as m:
            assert m.readline() == b"one\n" and m.find(b"o") == 6 and m[::-2] == b"\nw\nn"
            m[:3] = b"ONE"
            assert os.pread(file.fileno(), 3, 0) == b"ONE" and re.match(b"ONE", m).end() == 3
        with raises(ValueError, "closed"):
            m[0]


def test_view_keeps_a_mapping_open():
    with mmap.mmap(-1, 8) as m, memoryview(m) as view:
        view[0] = 7
        with raises(BufferError):
            m.close()
        assert list(m)[:2] == [b"\7", b"\0"]


def test_large_mapping_keeps_its_file_when_it_is_lent():
    size = 32 << 20
    with tempfile.TemporaryFile(buffering=0) as file:
        file.truncate(size)
        with mmap.mmap(file.fileno(), 0) as m:
            m[-2] = 1
            with memoryview(m) as view:
                view[-1] = 2
            assert m[-2:] == os.pread(file.fileno(), 2, size - 2) == b"\1\2"


def test_read_only_mapping_refuses_writes():
    with mmap.mmap(-1, 8, access=mmap.ACCESS_READ) as m, raises(TypeError):
        m[0] = 1


@subpy_only
def test_index_that_closes_the_mapping_is_harmless():
    class Closing:
        def __index__(self):
            m.close()
            return 0

    m = mmap.mmap(-1, 8)
    with raises(ValueError, "closed"):
        m[Closing()]


@subpy_only
def test_truncated_file_raises():
    with tempfile.TemporaryFile() as file:
        file.truncate(1 << 16)
        with mmap.mmap(file.fileno(), 0) as m:
            file.truncate(0)
            for use in m.read, m.read_byte, lambda: m.write(b"x"), lambda: m.find(b"x"), lambda: bytes(m):
                with raises(OSError):
                    use()
