import hashlib

from checks import raises

START_OF_ABC = {
    "md5": "900150983cd24fb0",
    "sha1": "a9993e364706816a",
    "sha224": "23097d223405d822",
    "sha256": "ba7816bf8f01cfea",
    "sha384": "cb00753f45a35e8b",
    "sha512": "ddaf35a193617aba",
    "sha3_224": "e642824c3f8cf24a",
    "sha3_256": "3a985da74fe225b2",
    "sha3_384": "ec01498288516fc9",
    "sha3_512": "b751850b1a57168a",
    "blake2b": "ba80a53f981c4d0d",
    "blake2s": "508c5e8c327c14e2",
}


def test_known_digests():
    for name, start in START_OF_ABC.items():
        h = hashlib.new(name, b"abc")
        assert (h.name, h.hexdigest()[:16], len(h.digest())) == (name, start, h.digest_size)


def test_a_copy_is_independent():
    for name, start in START_OF_ABC.items():
        original = hashlib.new(name, b"a")
        clone = original.copy()
        original.update(b"x")
        clone.update(memoryview(b"bc"))
        assert clone.hexdigest().startswith(start)


def test_shake_can_be_read_and_then_fed():
    h = hashlib.shake_128(b"a")
    assert h.digest(300)[:4] == h.digest(4)
    h.update(b"bc")
    assert h.hexdigest(8) == "5881092dd818bf5c"


def test_blake2_uses_every_parameter():
    params = {"digest_size": 8, "key": b"k", "salt": b"s", "person": b"p", "fanout": 2, "depth": 3, "leaf_size": 4}
    params |= {"node_offset": 2**40, "node_depth": 6, "inner_size": 7, "last_node": True}
    assert hashlib.blake2b(b"abc" * 99, **params).hexdigest() == "b506dd365337b0d0"
    assert hashlib.blake2s(b"abc" * 99, **params).hexdigest() == "c0ef20f77c9c4ad1"
    with raises(ValueError, "maximum salt length is 8 bytes"):
        hashlib.blake2s(salt=bytes(9))


def test_text_is_refused():
    with raises(TypeError, "must be encoded"):
        hashlib.sha256("abc")
