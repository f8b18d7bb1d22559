import io
import marshal

from checks import raises, subpy_only

SAMPLE = [None, ..., StopIteration, True, -(2**80), 1.5, 2j, "é\ud800", b"x", (1, [2]), {1: {2}}, frozenset("ab")]


def test_every_version_round_trips():
    for version in range(marshal.version + 1):
        assert marshal.loads(marshal.dumps(SAMPLE, version)) == SAMPLE
    assert marshal.loads(marshal.dumps(slice(1, [2]))) == slice(1, [2])


def test_sharing_and_cycles_are_kept():
    inner = []
    inner.append((inner, inner))
    loaded = marshal.loads(marshal.dumps(inner[0]))
    assert loaded[0] is loaded[1] and loaded[0][0] is loaded
    with raises(ValueError, "too deeply nested"):
        marshal.dumps(inner, 2)


def test_equal_sets_give_equal_bytes():
    assert marshal.dumps({0, 8, 16}) == marshal.dumps({16, 8, 0})


def test_load_reads_one_value():
    file = io.BytesIO()
    marshal.dump(SAMPLE, file)
    marshal.dump(2, file)
    file.seek(0)
    assert [marshal.load(file), marshal.load(file)] == [SAMPLE, 2]
    with raises(EOFError):
        marshal.load(file)


def test_code_can_be_refused():
    data = marshal.dumps(compile("6 * 7", "f", "eval"))
    assert eval(marshal.loads(data)) == 42
    with raises(ValueError, "disallowed"):
        marshal.loads(data, allow_code=False)


def test_other_objects_are_refused():
    with raises(ValueError, "unmarshallable"):
        marshal.dumps([object()])


@subpy_only
def test_exponential_output_fails_at_once():
    tree = ()
    for _ in range(60):
        tree = tree, tree
    with raises(MemoryError):
        marshal.dumps(tree, 2)
