// Package hmac is the module _hmac.
package hmac

import (
	"fmt"
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/digest"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _hmac.
var Module = &object.ModuleDef{
	Name:      "_hmac",
	Doc:       "Message authentication codes on the built-in hashes.",
	Functions: functions,
	Types:     []*object.Type{hmacType, unknownError},
}

//py:exception _hmac.UnknownHashError var=unknownError base=object.ValueError

//py:type _hmac.HMAC var=hmacType base=digest.HashType

//py:slot HMAC.Repr
func repr(t *object.Thread, h *digest.Hash) string {
	return fmt.Sprintf("<%s HMAC object @ %#x>", strings.TrimPrefix(h.Name(), "hmac-"), t.Address(h.Value()))
}

func find(t *object.Thread, v object.Value) (*digest.Algorithm, error) {
	if name, ok := object.AsStr(v); ok {
		if a := digest.Find(name.Text()); a != nil && !a.IsExtendable() {
			return a, nil
		}
	}
	text, err := t.ReprText(v)
	if err != nil {
		return nil, err
	}
	return nil, t.Errorf(unknownError, "unsupported hash type: %s", text)
}

//py:function new(key, msg=None, digestmod=None)
//py:doc Return a new HMAC object.
func newHMAC(t *object.Thread, key []byte, message, algorithm object.Value) (*digest.Hash, error) {
	if algorithm.IsNone() {
		return nil, t.TypeErrorf("new() missing 1 required argument 'digestmod'")
	}
	a, err := find(t, algorithm)
	if err != nil {
		return nil, err
	}
	return a.NewHMAC(t, hmacType, key, message)
}

//py:function compute_digest(key, msg, digest)
//py:doc Return the HMAC of a message.
func compute(t *object.Thread, key, message []byte, algorithm object.Value) ([]byte, error) {
	a, err := find(t, algorithm)
	if err != nil {
		return nil, err
	}
	return a.HMAC(t, key, message)
}

//py:function compute_md5(key, msg, /)
func computeMD5(t *object.Thread, key, message []byte) ([]byte, error) {
	return digest.Find("md5").HMAC(t, key, message)
}

//py:function compute_sha1(key, msg, /)
func computeSHA1(t *object.Thread, key, message []byte) ([]byte, error) {
	return digest.Find("sha1").HMAC(t, key, message)
}

//py:function compute_sha224(key, msg, /)
func computeSHA224(t *object.Thread, key, message []byte) ([]byte, error) {
	return digest.Find("sha224").HMAC(t, key, message)
}

//py:function compute_sha256(key, msg, /)
func computeSHA256(t *object.Thread, key, message []byte) ([]byte, error) {
	return digest.Find("sha256").HMAC(t, key, message)
}

//py:function compute_sha384(key, msg, /)
func computeSHA384(t *object.Thread, key, message []byte) ([]byte, error) {
	return digest.Find("sha384").HMAC(t, key, message)
}

//py:function compute_sha512(key, msg, /)
func computeSHA512(t *object.Thread, key, message []byte) ([]byte, error) {
	return digest.Find("sha512").HMAC(t, key, message)
}

//py:function compute_sha3_224(key, msg, /)
func computeSHA3x224(t *object.Thread, key, message []byte) ([]byte, error) {
	return digest.Find("sha3_224").HMAC(t, key, message)
}

//py:function compute_sha3_256(key, msg, /)
func computeSHA3x256(t *object.Thread, key, message []byte) ([]byte, error) {
	return digest.Find("sha3_256").HMAC(t, key, message)
}

//py:function compute_sha3_384(key, msg, /)
func computeSHA3x384(t *object.Thread, key, message []byte) ([]byte, error) {
	return digest.Find("sha3_384").HMAC(t, key, message)
}

//py:function compute_sha3_512(key, msg, /)
func computeSHA3x512(t *object.Thread, key, message []byte) ([]byte, error) {
	return digest.Find("sha3_512").HMAC(t, key, message)
}

//py:function compute_blake2s_32(key, msg, /)
func computeBLAKE2S(t *object.Thread, key, message []byte) ([]byte, error) {
	return digest.Find("blake2s").HMAC(t, key, message)
}

//py:function compute_blake2b_32(key, msg, /)
func computeBLAKE2B(t *object.Thread, key, message []byte) ([]byte, error) {
	return digest.Find("blake2b").HMAC(t, key, message)
}
