"""bytes, bytearray and memoryview."""

from checks import raises


def test_constructors():
    for cls in bytes, bytearray:
        assert [cls(2), cls([1, 255]), cls("é", "utf-8"), cls.fromhex("0a ff")] == [b"\0\0", b"\1\xff", b"\xc3\xa9", b"\n\xff"]
        with raises(ValueError, "range(0, 256)"):
            cls([256])
        with raises(TypeError, "string argument without an encoding"):
            cls("a")


def test_methods_return_the_type_of_their_receiver():
    for cls in bytes, bytearray:
        s = cls(b" a,b ")
        results = [s.strip(), s.upper(), s.replace(b",", b""), *s.split(b","), s[::-1], s + b"!", s.center(7, b"*")]
        assert results == [b"a,b", b" A,B ", b" ab ", b" a", b"b ", b" b,a ", b" a,b !", b"* a,b *"]
        assert {type(result) for result in results} == {cls}


def test_searches_take_bytes_or_integers():
    s = b"abca"
    assert (s.find(97, 1), s.count(memoryview(b"a"))) == (3, 2)
    assert 98 in s and s.endswith((b"x", b"a"))


def test_formatting():
    assert b"%s %a %03d %c" % (bytearray(b"x"), "é", 7, 65) == b"x '\\xe9' 007 A"
    assert repr(b"'\n\xff") == "b\"'\\n\\xff\""
    assert b"\1\2\3".hex("-", -2) == "0102-03"


def test_bytearray_slices_may_overlap_their_source():
    b = bytearray(b"abc")
    b[1:1] = b
    assert b == b"aabcbc"
    b[::-1] = b
    del b[::2]
    assert b == b"bba"


def test_a_view_holds_a_bytearray_to_its_size():
    b = bytearray(b"abcd")
    view = memoryview(b)
    part = view[::2]
    view.release()
    part[:] = b"XY"
    with raises(BufferError):
        b.append(0)
    del part
    b.append(0)
    assert b == b"XbYd\0"
    with raises(ValueError, "released"):
        view[0]


def test_casts():
    grid = memoryview(bytes(range(8))).cast("H", (2, 2))
    assert (grid.tolist(), grid.strides, grid[1, 0]) == ([[0x100, 0x302], [0x504, 0x706]], (4, 2), 0x504)
    with raises(TypeError, "read-only"):
        grid[0, 0] = 1


def test_only_read_only_views_hash():
    assert hash(memoryview(b"abc")[::-1]) == hash(b"cba")
    with raises(ValueError, "writable"):
        hash(memoryview(bytearray()))


def test_classes_can_export_buffers():
    class Exporter:
        released = 0

        def __buffer__(self, flags):
            return memoryview(b"abc")

        def __release_buffer__(self, view):
            self.released += 1

    exporter = Exporter()
    with memoryview(exporter) as view:
        assert view == b"abc" and exporter.released == 0
    assert b"".join([exporter]) == b"abc" and exporter.released == 2


def test_join_keeps_its_separator_from_being_resized():
    separator = bytearray(b",")
    with raises(BufferError):
        separator.join(separator.clear() for _ in range(2))
    separator.clear()


def test_size_includes_the_contents():
    for cls in bytes, bytearray:
        assert cls(1000).__sizeof__() >= cls().__sizeof__() + 1000


def test_an_empty_name_is_no_encoding():
    for convert in "a".encode, b"a".decode, lambda name: str(b"a", name), lambda name: bytes("a", name):
        with raises(LookupError, "unknown encoding"):
            convert("")


def test_a_bytearray_subclass_hears_when_its_buffer_is_released():
    seen = []

    class Watched(bytearray):
        def __release_buffer__(self, view):
            seen.append((view.tobytes(), view))

    data = Watched(b"abc")
    with memoryview(data) as whole, whole[1:]:
        assert not seen
    assert b"xabc".find(data) == 1
    assert [contents for contents, _ in seen] == [b"abc", b"abc"]
    data.clear()
    with raises(ValueError, "released"):
        seen[0][1].tobytes()
