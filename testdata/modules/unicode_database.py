import _string
import unicodedata

from checks import raises


def test_properties():
    assert unicodedata.unidata_version == "16.0.0"
    assert (unicodedata.category("½"), unicodedata.numeric("½"), unicodedata.digit("½", None)) == ("No", 0.5, None)
    assert unicodedata.decomposition("½") == "<fraction> 0031 2044 0032"
    assert unicodedata.lookup(unicodedata.name("각")) == "각"
    with raises(ValueError, "no such name"):
        unicodedata.name("\n")


def test_old_version_lacks_newer_characters():
    old = unicodedata.ucd_3_2_0
    assert (old.unidata_version, old.category("😀"), old.name("😀", None)) == ("3.2.0", "Cn", None)


def test_long_text_normalizes_like_its_parts():
    unit = "s\u0307\u0323\u1100\u1161\u11a8ﬁ"
    assert unicodedata.normalize("NFKC", unit * 9000) == "\u1e69각fi" * 9000
    assert not unicodedata.is_normalized("NFC", unit)


def test_format_templates_can_be_parsed():
    assert list(_string.formatter_parser("a{0.b!r:c}{{")) == [("a", "0.b", "c", "r"), ("{", None, None, None)]
    first, rest = _string.formatter_field_name_split("0.b[1][c]")
    assert (first, list(rest)) == (0, [(True, "b"), (False, 1), (False, "c")])
