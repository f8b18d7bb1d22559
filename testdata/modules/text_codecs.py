"""The codecs module."""

import codecs

from checks import raises


def test_encodings_round_trip():
    for encoding, data in (
        ("utf-8", b"a\xe2\x82\xac"),
        ("utf-8-sig", b"\xef\xbb\xbfa\xe2\x82\xac"),
        ("utf-16", b"\xff\xfea\0\xac "),
        ("utf-32-be", b"\0\0\0a\0\0 \xac"),
        ("utf-7", b"a+IKw-"),
        ("cp1252", b"a\x80"),
        ("unicode-escape", b"a\\u20ac"),
    ):
        assert "a€".encode(encoding) == data
        assert "".join(codecs.iterdecode((bytes([c]) for c in data), encoding)) == "a€"


def test_error_handlers():
    for errors, data in (
        ("ignore", b"a"),
        ("replace", b"a?"),
        ("xmlcharrefreplace", b"a&#8364;"),
        ("backslashreplace", b"a\\u20ac"),
        ("namereplace", b"a\\N{EURO SIGN}"),
    ):
        assert "a€".encode("ascii", errors) == data
    assert b"\xff".decode("utf-8", "surrogateescape").encode("utf-8", "surrogatepass") == b"\xed\xb3\xbf"


def test_errors_locate_the_fault():
    with raises(UnicodeEncodeError) as caught:
        "é€€a".encode("latin-1")
    assert (caught.exception.start, caught.exception.end) == (1, 3)
    with raises(UnicodeDecodeError, "bytes in position 1-2: unexpected end of data"):
        b"a\xe2\x82".decode()


def test_a_custom_handler_chooses_where_to_resume():
    codecs.register_error("test.skip", lambda error: ("<>", error.end + 1))
    assert b"a\xffbc".decode("ascii", "test.skip") == "a<>c"
    with raises(IndexError, "out of bounds"):
        b"\xff".decode("ascii", "test.skip")


def test_search_functions_can_be_removed():
    def search(name):
        return codecs.lookup("latin-1") if name == "test_alias" else None

    codecs.register(search)
    assert "é".encode("Test Alias") == b"\xe9"
    codecs.unregister(search)
    with raises(LookupError, "unknown encoding"):
        codecs.lookup("test_alias")


def test_only_text_encodings_serve_str():
    assert codecs.encode("abc", "rot13") == "nop"
    with raises(LookupError, "is not a text encoding"):
        "abc".encode("rot13")


def test_names_must_be_valid_text():
    for name, error in ("utf-8\udcfe", UnicodeEncodeError), ("utf-8\0", ValueError):
        with raises(error):
            codecs.lookup(name)
        with raises(error):
            "a".encode(name)
        with raises(error):
            b"a".decode("ascii", name)
