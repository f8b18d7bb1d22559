import io
import pickle

from checks import raises, subpy_only

PROTOCOLS = range(pickle.HIGHEST_PROTOCOL + 1)
SAMPLE = [None, True, 255, -(2**31), 2**40, -(2**63), -(2**71), 1.5, "é\n\ud800", b"\xff", bytearray(b"x"), (1, ()), {1: {2}}, len]


def test_both_implementations_agree():
    for protocol in PROTOCOLS:
        assert pickle._loads(pickle.dumps(SAMPLE, protocol)) == SAMPLE
        assert pickle.loads(pickle._dumps(SAMPLE, protocol)) == SAMPLE


def test_cycles_survive():
    cycle = ([],)
    cycle[0].append(cycle)
    for protocol in PROTOCOLS:
        copy = pickle.loads(pickle.dumps(cycle, protocol))
        assert copy[0][0] is copy


def test_load_stops_at_the_end_of_its_pickle():
    for protocol in PROTOCOLS:
        file = io.BufferedReader(io.BytesIO(pickle.dumps("x" * 70_000, protocol) + b"rest"))
        assert (pickle.load(file), file.read()) == ("x" * 70_000, b"rest")


def test_persistent_ids_stand_for_objects():
    file = io.BytesIO()
    pickler = pickle.Pickler(file)
    pickler.persistent_id = lambda obj: "seven" if obj == 7 else None
    pickler.dump([6, 7])
    unpickler = pickle.Unpickler(io.BytesIO(file.getvalue()))
    unpickler.persistent_load = str.upper
    assert unpickler.load() == [6, "SEVEN"]


def test_buffers_travel_out_of_band():
    memory, buffers = bytearray(b"abc"), []
    data = pickle.dumps(pickle.PickleBuffer(memory), buffer_callback=buffers.append)
    assert memoryview(pickle.loads(data, buffers=buffers)).obj is memory


def test_deep_nesting_fails_cleanly():
    nested = []
    for _ in range(300_000):
        nested = [nested]
    with raises(RecursionError):
        pickle.dumps(nested)


@subpy_only
def test_false_sizes_claim_no_memory():
    assert pickle.loads(b"Np9000000000000\n0g9000000000000\n.") is None
    for opcode in (pickle.BINBYTES8, pickle.BINUNICODE8, pickle.BYTEARRAY8, pickle.FRAME):
        with raises(pickle.UnpicklingError, "truncated"):
            pickle.load(io.BufferedReader(io.BytesIO(opcode + (2**60).to_bytes(8, "little"))))
