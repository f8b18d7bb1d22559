import _hmac
import hashlib
import hmac


def test_pbkdf2_gives_the_key_of_rfc_6070():
    assert hashlib.pbkdf2_hmac("sha1", b"password", b"salt", 2).hex() == "ea6c014dc72d6f8ccd1ed92ace1d41f0d8de8957"


def test_scrypt_gives_the_key_of_rfc_7914():
    assert hashlib.scrypt(b"", salt=b"", n=16, r=1, p=1, dklen=16).hex() == "77d6576238657b203b19ca42c18a0497"


def test_native_hmacs_agree_with_the_one_in_python():
    for name in ("md5", "sha256", "sha3_384", "blake2s"):
        want = hmac.digest(b"key", b"message", lambda data=b"", name=name: hashlib.new(name, data))
        twin = hmac.new(b"key", b"mess", name).copy()
        twin.update(b"age")
        assert twin.digest() == hmac.digest(b"key", b"message", name) == _hmac.compute_digest(b"key", b"message", name) == want
