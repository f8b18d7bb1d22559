from xml.parsers import expat

DOCUMENT = """<?xml version="1.0" encoding="%s"?>
<!DOCTYPE r [<!ENTITY e "<b>&#233;</b>"><!ATTLIST r kind NMTOKEN " x ">]>
<r xmlns:n="urn:n" n:a="1&amp;\r\n2">é&e;<![CDATA[<]]]></r>"""


def events(data, size):
    seen = []
    p = expat.ParserCreate(namespace_separator=" ")
    p.StartElementHandler = lambda *args: seen.append(args)
    p.CharacterDataHandler = seen.extend
    for i in range(0, len(data), size):
        p.Parse(data[i : i + size])
    p.Parse(b"", True)
    return seen


def complaint(text):
    try:
        expat.ParserCreate(namespace_separator=" ").Parse(text, True)
    except expat.ExpatError as error:
        return str(error)
    raise AssertionError("no error")


def test_events_depend_on_neither_the_pieces_nor_the_encoding():
    for encoding in ("utf-8", "utf-16", "iso-8859-1"):
        for size in (1, 3, 1000):
            seen = events((DOCUMENT % encoding).encode(encoding), size)
            assert seen == [("r", {"urn:n a": "1& 2", "kind": "x"}), "é", ("b", {}), "é", "<", "]"]


def test_errors_have_a_place():
    assert complaint("<a>\n</b>") == "mismatched tag: line 2, column 2"
    assert complaint("<a b='1' b='2'/>") == "duplicate attribute: line 1, column 9"
    assert complaint("<a>&b;</a>") == "undefined entity: line 1, column 3"
    assert complaint("<a/><b/>") == "junk after document element: line 1, column 4"
    assert complaint("<n:a/>") == "unbound prefix: line 1, column 0"
    assert complaint("<a>") == "no element found: line 1, column 3"


def test_the_expansion_of_entities_is_bounded():
    entities = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9))
    for root in ("<a>&e9;</a>", "<a b='&e9;'/>"):
        assert "amplification" in complaint(f'<!DOCTYPE a [<!ENTITY e0 "{"x" * 1000}">{entities}]>{root}')
    assert "recursive" in complaint('<!DOCTYPE a [<!ENTITY e "&e;">]><a>&e;</a>')
