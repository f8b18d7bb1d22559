import _sre
import re

from checks import raises


def test_positions_count_characters():
    s = "é" * 200 + "ab€" + "é" * 200
    m = re.compile("(?P<first>a)(x)?(b€)").search(s, 150, 300)
    assert m.regs == ((200, 203), (200, 201), (-1, -1), (201, 203))
    assert (m.pos, m.endpos, m.lastindex, m.lastgroup) == (150, 300, 3, None)
    assert m.group("first", 2) == ("a", None) and m.groups("") == ("a", "", "b€") and m.groupdict() == {"first": "a"}
    assert repr(m) == "<re.Match object; span=(200, 203), match='ab€'>"


def test_empty_matches_advance():
    assert re.findall(r"\b|\w+", "a bc") == ["", "a", "", "", "bc", ""]
    assert re.split("(x)*", "éxb") == ["", None, "é", "x", "", None, "b", None, ""]
    assert re.subn("x*", "-", "éxd") == ("-é--d-", 4)


def test_replacements():
    assert re.sub(r"(?P<w>\w)(\d)?", r"\2\g<w>\n", "a1b") == "1a\nb\n"
    assert re.sub("[ab]", lambda m: re.sub("a", "A", m[0]) * 2, "abab", count=3) == "AAbbAAb"
    assert re.match(b"(a)", bytearray(b"ab")).expand(rb"<\1>") == b"<a>"
    with raises(TypeError, "expected str instance, bytes found"):
        re.sub("a", b"b", "a")


def test_text_and_bytes_do_not_mix():
    with raises(TypeError, "cannot use a string pattern on a bytes-like object"):
        re.match("a", b"a")
    with raises(TypeError, "expected string or bytes-like object, got 'int'"):
        re.match("a", 1)


def test_scanner_takes_either_kind():
    scanner = re.Scanner([(r"\d+", lambda _, text: int(text)), (r"\s+", None)])
    assert scanner.scan("1 23 x") == ([1, 23], "x") and scanner.scan(b"4") == ([4], b"")


def test_long_subjects_need_no_recursion():
    assert re.fullmatch("(a|bc)*?d", "abc" * 50_000 + "d").span(1) == (149_998, 150_000)


def test_patterns_compare_by_content():
    a = re.compile("a", re.I | re.S)
    re.purge()
    b = re.compile("a", re.I | re.S)
    assert a is not b and a == b and hash(a) == hash(b) and a != re.compile("a")
    assert repr(a) == "re.compile('a', re.IGNORECASE|re.DOTALL)"


def test_invalid_code_is_refused():
    with raises(RuntimeError, "invalid SRE code"):
        _sre.compile("", 0, [17, 5, 1], 0, {}, ())


def test_a_buffer_keeps_its_size_between_matches():
    data = bytearray(b"aa")
    matches = re.finditer(b"a", data)
    with raises(BufferError):
        data.append(0)
    assert len(list(matches)) == 2
    with raises(BufferError):
        re.sub(b"a", lambda match: data.clear(), data)
    data.append(0)


def test_a_match_is_not_iterable():
    with raises(TypeError, "'re.Match' object is not iterable"):
        iter(re.match("a", "a"))
