"""The io module."""

import copy
import io
import os
import tempfile

from checks import raises


class Trickle(io.RawIOBase):
    """Moves two bytes at a time, and would block once it has no more to read."""

    def __init__(self, data=b""):
        self.data = bytearray(data)

    def readable(self):
        return True

    def writable(self):
        return True

    def readinto(self, buffer):
        part = self.data[: min(2, len(buffer))]
        del self.data[: len(part)]
        buffer[: len(part)] = part
        return len(part) or None

    def write(self, data):
        self.data += data[:2]
        return len(data[:2])


def test_bytesio_fills_gaps_with_zeros():
    stream = io.BytesIO(b"ab\ncd")
    assert list(stream) == [b"ab\n", b"cd"]
    stream.seek(2, io.SEEK_END)
    stream.write(b"e")
    assert stream.getvalue() == b"ab\ncd\0\0e"


def test_bytesio_values_do_not_change_with_the_stream():
    initial = bytes(range(3))
    stream = io.BytesIO(initial)
    before = stream.getvalue()
    with stream.getbuffer() as view:
        view[0] = 9
        with raises(BufferError):
            stream.truncate(0)
    assert (initial, before, stream.read()) == (b"\0\1\2", b"\0\1\2", b"\x09\1\2")


def test_stringio_positions_count_characters():
    stream = io.StringIO("añ\U0001f600b")
    stream.seek(2)
    stream.write("x")
    assert (stream.tell(), stream.read(), stream.getvalue()) == (3, "b", "añxb")


def test_newline_modes():
    for newline, lines in (
        (None, ["a\n", "b\n", "c\n"]),
        ("", ["a\r\n", "b\r", "c\n"]),
        ("\r", ["a\r", "\nb\r", "c\n"]),
        ("\r\n", ["a\r\n", "b\rc\n"]),
    ):
        assert list(io.TextIOWrapper(io.BytesIO(b"a\r\nb\rc\n"), "ascii", newline=newline)) == lines


def test_text_positions_restore_the_decoder():
    for encoding in "utf-8", "utf-16", "utf-7":
        stream = io.TextIOWrapper(io.BytesIO("añ€\nb€".encode(encoding)), encoding)
        stream.read(2)
        position = stream.tell()
        assert stream.read() == "€\nb€"
        stream.seek(position)
        assert stream.readline() == "€\n"


def test_buffered_streams_cope_with_partial_transfers():
    reader = io.BufferedReader(Trickle(b"hello\nworld"))
    assert (reader.readline(), reader.read(9), reader.read(1)) == (b"hello\n", b"world", None)
    raw = Trickle()
    with io.BufferedWriter(raw, 8) as writer:
        writer.write(b"hello")
        assert raw.data == b""
    assert raw.data == b"hello" and raw.closed


def test_reads_and_writes_share_a_position():
    stream = io.BufferedRandom(io.BytesIO(b"abcdef"), 4)
    stream.read(1)
    stream.write(b"X")
    assert (stream.tell(), stream.read(), stream.detach().getvalue()) == (2, b"cdef", b"aXcdef")


def test_open_modes():
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "file")
        for mode in "x", "a":
            with open(path, mode, encoding="utf-16") as file:
                file.write(mode)
        with open(path, "rb", buffering=0) as file:
            assert file.read() == "xa".encode("utf-16")
            with raises(io.UnsupportedOperation):
                file.write(b"")
        with raises(ValueError, "closed file"):
            file.read()
        with raises(FileExistsError):
            open(path, "x").close()
        with raises(IsADirectoryError):
            open(folder).close()


def test_writing_to_a_duplex_stream_keeps_what_was_read_ahead():
    stream = io.TextIOWrapper(io.BufferedRWPair(io.BytesIO(b"a\nb\n"), io.BytesIO()), "ascii")
    stream.write(stream.readline())
    assert stream.readline() == "b\n"


def test_a_failed_init_leaves_a_text_stream_unusable():
    stream = io.TextIOWrapper(io.BytesIO(), "ascii")
    with raises(ValueError, "illegal newline"):
        stream.__init__(io.BytesIO(), "ascii", newline="x")
    with raises(ValueError, "uninitialized"):
        stream.read()


def test_a_stream_written_in_python_is_an_ordinary_object():
    class Source(io.RawIOBase):
        pass

    source = Source()
    source.position = 3
    assert copy.copy(source).position == 3
    with raises(TypeError, "Source() takes no arguments"):
        Source(1)
    with raises(TypeError, "cannot pickle"):
        copy.copy(io.BufferedRWPair(io.BytesIO(), io.BytesIO()))
