import sys

from checks import raises


class Text(str):
    pass


def test_indexing_agrees_with_a_list_of_characters():
    chars = [chr(c) for c in (97, 0xE9, 0x20AC, 0x1F600, 0xD800, 0xDC00, 98)] * 40
    s = "".join(chars)
    assert len(s) == len(chars) and list(s) == chars
    assert [s[i] for i in range(-len(s), len(s))] == chars + chars
    for start in (None, 0, 31, 32, 33, 200, -1, -33, 999):
        for stop in (None, 5, 64, -32, 280):
            for step in (1, 2, -1, -3, 40, -40):
                assert s[start:stop:step] == "".join(chars[start:stop:step])


def test_searches_count_characters_not_bytes():
    s = "é" * 300 + "x" + "€" * 300 + "x"
    assert (s.find("x"), s.rfind("x"), s.index("x", 301), s.rfind("x", 0, -1)) == (300, 601, 601, 300)
    assert s.count("€", 400) == 201 and s.count("") == 603
    assert s.startswith(("y", "x€"), 300) and s.endswith("éx", None, 301)
    assert "abc".find("", 3) == 3 and "abc".find("", 4) == -1 and not "abc".startswith("", 4)


def test_appending_leaves_earlier_strings_alone():
    base = "a" * 100 + "é"
    base += "b"
    base += "c"
    left, right = base + "left", base + "right"
    assert left[50] == "a"
    longer = left + "€" * 100
    assert base[-3:] == "ébc" and left[-6:] == "bcleft" and right[-7:] == "bcright"
    assert longer[150] == "€" and len(longer) == 207


def test_appending_in_a_loop_is_linear():
    s = ""
    for _ in range(100_000):
        s += "0123456789" * 4
    assert len(s) == 4_000_000


def test_methods_of_a_subclass_return_plain_strings():
    s = Text("ab")
    results = [s[:], s + "", s * 1, s.strip(), s.lower(), s.center(1), s.replace("x", "y"), str(s)]
    assert all(type(r) is str and r == "ab" for r in results + s.split() + ["".join([s])])


def test_splitting_and_stripping():
    assert " a\u2003b\x1cc ".split() == ["a", "b", "c"]
    assert "a,b,c".rsplit(",", 1) == ["a,b", "c"]
    assert "a\r\nb\u2028".splitlines(True) == ["a\r\n", "b\u2028"]
    assert "a=b=c".rpartition("=") == ("a=b", "=", "c") and "a".partition("=") == ("a", "", "")
    assert "éèxé".strip("é") == "èx"
    with raises(ValueError, "empty separator"):
        "a".split("")


def test_padding_and_translating():
    assert "é".center(4, "€") == "€é€€" and "-é".zfill(4) == "-00é" and "é\tb".expandtabs(4) == "é   b"
    table = str.maketrans({"a": "xy", "b": None, 99: 0x20AC, "é": "e"})
    assert "abcéabcd".translate(table) == "xy€exy€d"
    assert "abc".translate(str.maketrans("ab", "é€", "c")) == "é€"


def test_oversized_results_are_refused():
    with raises((MemoryError, OverflowError)):
        "ab" * sys.maxsize
    with raises(MemoryError):
        "a".ljust(sys.maxsize // 2)


def test_format_fields():
    assert "{}{!r:>5}{k[0].real:{w}d}{{}}".format("a", "é", k=[7], w=3) == "a  'é'  7{}"
    assert "{a}".format_map({"a": 1}) == "1" and f"{'é€x':*^6.2}" == "**é€**"
    for template, message in [("{}{0}", "cannot switch"), ("{:{:{}}}", "recursion"), ("{!x}", "conversion")]:
        with raises(ValueError, message):
            template.format(1, 2, 3)


def test_percent_formatting():
    assert "%-4s|%.1r|%a|%c%c|%%" % ("é", "x", "é", "€", 65) == "é   |'|'\\xe9'|€A|%"
    assert "%*d|%#x|%.*f|%d" % (-3, 1, 255, 1, 0.25, 2.9) == "1  |0xff|0.2|2"
    assert "%(a)s%(b(c))03d" % {"a": (1,), "b(c)": 2} == "(1,)002"
    assert b"%b %r %c %3d" % (bytearray(b"x"), "é", b"y", 1) == b"x '\\xe9' y   1"
    with raises(ValueError, "unsupported format character 'y' (0x79) at index 2"):
        "é%y" % 1
    with raises(TypeError, "not all arguments converted"):
        "" % 1
    with raises(TypeError, "%x format: an integer is required, not float"):
        "%x" % 1.0


def test_template_strings_keep_their_parts():
    n = 3
    template = t"a{n!r:>{n}}" + t"{n}b"
    assert template.strings == ("a", "", "b") and template.values == (3, 3)
    assert [type(part).__name__ for part in template] == ["str", "Interpolation", "Interpolation", "str"]
    assert repr(template.interpolations[0]) == "Interpolation(3, 'n', 'r', '>3')"
    assert type(template)("a", "b", template.interpolations[1]).strings == ("ab", "")
    with raises(TypeError, "can only concatenate"):
        template + "x"


def test_growing_non_ascii_text_is_indexed_at_every_length():
    text, model, earlier = "", [], []
    for i in range(400):
        piece = "caf\xe9\u20ac"[: i % 5 + 1]
        text += piece
        model += piece
        earlier.append(text)
        assert text[len(text) // 2] == model[len(model) // 2]
    for old in earlier[::7]:
        branch = old + "\U0001f600" * 70
        assert branch[len(old) + 35] == "\U0001f600" and old[len(old) * 2 // 3] == model[len(old) * 2 // 3]
    assert [text[i] for i in range(len(text))] == model
