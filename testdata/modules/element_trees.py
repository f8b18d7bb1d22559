import copy
import io
import pickle
import sys
from xml.etree import ElementTree as ET

DOCUMENT = '<r a="1">t<a>x</a>u<b/><n:c xmlns:n="urn:n" n:k="é"><a>y</a></n:c></r>'


def tags(elements):
    return [element.tag for element in elements]


def text_of(element):
    return ET.tostring(element, encoding="unicode")


def raised(kind, f, *args, **kwargs):
    try:
        f(*args, **kwargs)
    except kind as error:
        return error
    raise AssertionError("no error")


def parent_of(letters):
    parent = ET.Element("p")
    parent.extend(map(ET.Element, letters))
    return parent


def test_the_native_classes_are_used():
    assert ET.Element is sys.modules["_elementtree"].Element


def test_a_tree_does_not_depend_on_the_pieces():
    data = DOCUMENT.encode()
    for size in (1, 3, 1000):
        root = ET.fromstringlist(data[i : i + size] for i in range(0, len(data), size))
        assert [(e.tag, e.attrib, e.text, e.tail) for e in root.iter()] == [
            ("r", {"a": "1"}, "t", None),
            ("a", {}, "x", "u"),
            ("b", {}, None, None),
            ("{urn:n}c", {"{urn:n}k": "é"}, None, None),
            ("a", {}, "y", None),
        ]


def test_many_similar_names_stay_apart():
    wanted = [f"{{urn:{i % 3}}}a{i:03}z" for i in range(600)]
    inside = "".join(f'<a{i:03}z xmlns="urn:{i % 3}"/>' for i in range(600))
    assert tags(ET.fromstring(f"<r>{inside}</r>")) == wanted


def test_slices_act_as_those_of_a_list():
    for where in (slice(1, 3), slice(3, 1), slice(None, None, 2), slice(None, None, -1), slice(-9, 9), slice(4, 0, -3)):
        parent, letters = parent_of("abcde"), list("abcde")
        assert tags(parent[where]) == letters[where]
        new = "VWXYZ"[: len(letters[where]) if where.step else 3]
        parent[where], letters[where] = (ET.Element(tag) for tag in new), new
        assert tags(parent) == letters
        del parent[where], letters[where]
        assert tags(parent) == letters


def test_a_slice_takes_a_generator_over_its_own_element():
    parent = parent_of("abc")
    parent[:] = (child for child in parent if child.tag != "b")
    raised(TypeError, parent.__setitem__, slice(None), [ET.Element("x"), "y"])
    assert tags(parent) == ["a", "c"]


def test_attributes_are_copied_from_the_arguments():
    given = {"a": "1"}
    element = ET.Element("e", given, b="2")
    element.set("c", "3")
    assert given == {"a": "1"} and element.items() == [("a", "1"), ("b", "2"), ("c", "3")]
    assert ET.SubElement(element, "s", attrib=given, tag="t").attrib == {"a": "1", "tag": "t"}
    assert element.get("z", default=5) == 5


def test_searches_take_tags_and_paths():
    root = ET.fromstring(DOCUMENT)
    assert root.find("{urn:n}c") is root.find("n:c", {"n": "urn:n"}) is root.find("{*}c") is root[2]
    assert [root.findtext(path, "?") for path in ("a", "b", "z", "*/a")] == ["x", "", "?", "y"]
    assert root.findall("a") == [root[0]] and root.findall(".//a") == list(root.iter("a"))
    root.append(ET.Comment("not text"))
    root[-1].tail = "z"
    assert list(root.itertext()) == ["t", "x", "u", "y", "z"]


def test_an_iterator_sees_changes_ahead_of_it():
    root, seen = parent_of("ab"), []
    for element in root.iter():
        seen.append(element.tag)
        if element.tag == "a":
            ET.SubElement(element, "new")
            del root[1]
    assert seen == ["p", "a", "new"]


def test_a_comparison_may_empty_the_tree():
    class Emptying(str):
        __hash__ = str.__hash__

        def __eq__(self, other):
            parent.clear()
            return True

    for search in (ET.Element.findall, lambda *args: [ET.Element.find(*args)]):
        parent = parent_of("abc")
        assert tags(search(parent, Emptying("x"))) == ["a"]


def test_copies_and_pickles_keep_what_is_shared():
    root = ET.fromstring(DOCUMENT)
    root.append(root[0])
    root.set("list", [1])
    for twin, child in (copy.deepcopy([root, root[1]]), pickle.loads(pickle.dumps([root, root[1]]))):
        assert twin[0] is twin[3] is not root[0] and twin[1] is child
        assert twin.get("list") == [1] and twin.get("list") is not root.get("list")
        assert text_of(twin[2]) == text_of(root[2]) and twin[2].attrib is not root[2].attrib
    assert list(copy.copy(root)) == list(root)


def test_depth_is_not_bounded_by_the_recursion_limit():
    depth = 2 * sys.getrecursionlimit()
    root = copy.deepcopy(ET.fromstring("<a>x" * depth + "</a>" * depth))
    assert len(list(root.iter())) == len("".join(root.itertext())) == depth


def test_events_are_pulled_in_order():
    source = io.StringIO('<?p q?><a xmlns="u"><!--c--><b/></a>')
    events = ET.iterparse(source, ("start", "end", "start-ns", "end-ns", "comment", "pi"))
    assert [(kind, getattr(x, "text", None) or getattr(x, "tag", x)) for kind, x in events] == [
        ("pi", "p q"),
        ("start-ns", ("", "u")),
        ("start", "{u}a"),
        ("comment", "c"),
        ("start", "{u}b"),
        ("end", "{u}b"),
        ("end", "{u}a"),
        ("end-ns", None),
    ]


def test_any_object_can_be_the_target():
    class Recorder(list):
        def __getattr__(self, name):
            return lambda *args: self.append((name, *args))

    parser = ET.XMLParser(target=(calls := Recorder()))
    parser.entity["e"] = "v"
    parser.feed('<!DOCTYPE a SYSTEM "s"><a xmlns:n="u" n:k="1">&e;<!--c--></a>')
    parser.close()
    assert calls == [
        ("doctype", "a", None, "s"),
        ("start_ns", "n", "u"),
        ("start", "a", {"{u}k": "1"}),
        ("data", "v"),
        ("comment", "c"),
        ("end", "a"),
        ("end_ns", "n"),
        ("close",),
    ]


def test_a_builder_uses_its_factories():
    class Node(ET.Element):
        pass

    source = "<a>b<!--c-->d<?e f?>g<h>i</h>j</a>"
    for factory in (None, Node):
        builder = ET.TreeBuilder(factory, insert_comments=True, insert_pis=True)
        root = ET.fromstring(source, ET.XMLParser(target=builder))
        assert text_of(root) == source and type(root[2]) is (factory or ET.Element)
    assert ET.fromstring(source).text == "bdg"


def test_errors_have_a_code_and_a_place():
    error = raised(ET.ParseError, ET.fromstring, "<a>\r\n\r\né</b>")
    assert (str(error), error.code, error.position) == ("mismatched tag: line 3, column 3", 7, (3, 3))
    error = raised(ET.ParseError, ET.fromstring, '<!DOCTYPE a [<!ENTITY e SYSTEM "x">]><a>&e;</a>')
    assert str(error) == "undefined entity &e;: line 1, column 40"
