"""The csv module."""

import csv
import io

from checks import raises


def written(*rows, **settings):
    out = io.StringIO()
    csv.writer(out, **settings).writerows(rows)
    return out.getvalue()


def test_writer_quotes_only_what_needs_it():
    assert written(["a", "b,c", 'd"e', "f\ng", 1.5, None], [""]) == 'a,"b,c","d""e","f\ng",1.5,\r\n""\r\n'


def test_quoting_styles():
    for quoting, line in (
        (csv.QUOTE_ALL, '"a","1","","()"'),
        (csv.QUOTE_NONNUMERIC, '"a",1,"","()"'),
        (csv.QUOTE_STRINGS, '"a",1,,()'),
        (csv.QUOTE_NOTNULL, '"a","1",,"()"'),
    ):
        assert written(["a", 1, None, ()], quoting=quoting, lineterminator="") == line
    assert written(["a,b"], quoting=csv.QUOTE_NONE, escapechar="\\") == "a\\,b\r\n"
    with raises(csv.Error, "need to escape"):
        written(["a,b"], quoting=csv.QUOTE_NONE)


def test_a_record_may_span_lines():
    reader = csv.reader(['a,"b\n', 'c""",é\r\n', "\n"])
    assert (next(reader), reader.line_num) == (["a", 'b\nc"', "é"], 2)
    assert list(reader) == [[]]


def test_reader_converts_bare_fields():
    assert list(csv.reader(['1,"2",,""'], quoting=csv.QUOTE_STRINGS)) == [[1.0, "2", None, ""]]


def test_strict_reader_refuses_loose_quotes():
    assert list(csv.reader(['"a"b,"c'])) == [["ab", "c"]]
    for line, message in ('"a"b', "',' expected after '\"'"), ('"c', "unexpected end of data"):
        with raises(csv.Error, message):
            next(csv.reader([line], strict=True))


def test_field_size_limit():
    old = csv.field_size_limit(2)
    try:
        with raises(csv.Error, "field larger than field limit (2)"):
            next(csv.reader(["éé,abc"]))
    finally:
        csv.field_size_limit(old)


def test_dialects_inherit_settings():
    csv.register_dialect("piped", "unix", delimiter="|")
    assert written([1, 2], dialect="piped", quotechar="'") == "'1'|'2'\n"
    csv.unregister_dialect("piped")
    with raises(csv.Error, "unknown dialect"):
        csv.get_dialect("piped")


def test_dialects_are_validated():
    with raises(TypeError, '"delimiter" must be a unicode character, not a string of length 2'):
        csv.reader([], delimiter="ab")
    with raises(ValueError, "bad escapechar or quotechar value"):
        csv.reader([], escapechar='"')
    assert csv.reader([], quotechar=None).dialect.quoting == csv.QUOTE_NONE
