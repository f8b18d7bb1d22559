package hashlib

import (
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/digest"
)

//py:function openssl_md5(data=?, *, usedforsecurity=True, string=?)
//py:doc Return a new md5 hash object.
func newMD5(t *object.Thread, data object.Value, secure bool, oldData object.Value) (*digest.Hash, error) {
	return newHash(t, "md5", data, secure, oldData)
}

//py:function openssl_sha1(data=?, *, usedforsecurity=True, string=?)
//py:doc Return a new sha1 hash object.
func newSHA1(t *object.Thread, data object.Value, secure bool, oldData object.Value) (*digest.Hash, error) {
	return newHash(t, "sha1", data, secure, oldData)
}

//py:function openssl_sha224(data=?, *, usedforsecurity=True, string=?)
//py:doc Return a new sha224 hash object.
func newSHA224(t *object.Thread, data object.Value, secure bool, oldData object.Value) (*digest.Hash, error) {
	return newHash(t, "sha224", data, secure, oldData)
}

//py:function openssl_sha256(data=?, *, usedforsecurity=True, string=?)
//py:doc Return a new sha256 hash object.
func newSHA256(t *object.Thread, data object.Value, secure bool, oldData object.Value) (*digest.Hash, error) {
	return newHash(t, "sha256", data, secure, oldData)
}

//py:function openssl_sha384(data=?, *, usedforsecurity=True, string=?)
//py:doc Return a new sha384 hash object.
func newSHA384(t *object.Thread, data object.Value, secure bool, oldData object.Value) (*digest.Hash, error) {
	return newHash(t, "sha384", data, secure, oldData)
}

//py:function openssl_sha512(data=?, *, usedforsecurity=True, string=?)
//py:doc Return a new sha512 hash object.
func newSHA512(t *object.Thread, data object.Value, secure bool, oldData object.Value) (*digest.Hash, error) {
	return newHash(t, "sha512", data, secure, oldData)
}

//py:function openssl_sha3_224(data=?, *, usedforsecurity=True, string=?)
//py:doc Return a new sha3_224 hash object.
func newSHA3x224(t *object.Thread, data object.Value, secure bool, oldData object.Value) (*digest.Hash, error) {
	return newHash(t, "sha3_224", data, secure, oldData)
}

//py:function openssl_sha3_256(data=?, *, usedforsecurity=True, string=?)
//py:doc Return a new sha3_256 hash object.
func newSHA3x256(t *object.Thread, data object.Value, secure bool, oldData object.Value) (*digest.Hash, error) {
	return newHash(t, "sha3_256", data, secure, oldData)
}

//py:function openssl_sha3_384(data=?, *, usedforsecurity=True, string=?)
//py:doc Return a new sha3_384 hash object.
func newSHA3x384(t *object.Thread, data object.Value, secure bool, oldData object.Value) (*digest.Hash, error) {
	return newHash(t, "sha3_384", data, secure, oldData)
}

//py:function openssl_sha3_512(data=?, *, usedforsecurity=True, string=?)
//py:doc Return a new sha3_512 hash object.
func newSHA3x512(t *object.Thread, data object.Value, secure bool, oldData object.Value) (*digest.Hash, error) {
	return newHash(t, "sha3_512", data, secure, oldData)
}

//py:function openssl_shake_128(data=?, *, usedforsecurity=True, string=?)
//py:doc Return a new shake_128 hash object.
func newSHAKE128(t *object.Thread, data object.Value, secure bool, oldData object.Value) (*digest.Hash, error) {
	return newHash(t, "shake_128", data, secure, oldData)
}

//py:function openssl_shake_256(data=?, *, usedforsecurity=True, string=?)
//py:doc Return a new shake_256 hash object.
func newSHAKE256(t *object.Thread, data object.Value, secure bool, oldData object.Value) (*digest.Hash, error) {
	return newHash(t, "shake_256", data, secure, oldData)
}
