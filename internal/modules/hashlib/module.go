// Package hashlib is the module _hashlib, on Go's hashes where CPython has OpenSSL's.
package hashlib

import (
	"fmt"
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/digest"
	"github.com/subpy/subpy/internal/modules/operator"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _hashlib.
var Module = &object.ModuleDef{
	Name:      "_hashlib",
	Doc:       "Hashes chosen by name, HMAC and key derivation.",
	Functions: functions,
	Types:     []*object.Type{hashType, extendableType, hmacType, unsupportedError},
	Constants: addConstants,
	Init:      listConstructors,
}

//py:exception _hashlib.UnsupportedDigestmodError var=unsupportedError base=object.ValueError

//py:type _hashlib.HASH var=hashType base=digest.HashType subclassable

//py:type _hashlib.HASHXOF var=extendableType base=hashType subclassable

//py:type _hashlib.HMAC var=hmacType base=digest.HashType

const constructorPrefix = "openssl_"

func addConstants(add func(string, object.Value)) {
	all := make([]object.Value, len(digest.Algorithms))
	for i, a := range digest.Algorithms {
		all[i] = object.SharedStr(a.Name).Value()
	}
	add("openssl_md_meth_names", object.SharedFrozenSet(all...))
}

func listConstructors(t *object.Thread, m *object.Module) error {
	constructors := t.NewDict()
	defer t.Release(t.Hold(constructors.Value()))
	for _, a := range digest.Algorithms {
		f, err := t.LookupAttr(m.Value(), t.InternText(constructorPrefix+a.Name))
		if err == nil && !f.IsNull() {
			err = constructors.Set(t, f, t.Text(a.Name))
		}
		if err != nil {
			return err
		}
	}
	m.Set(t, names._constructors, t.NewMappingProxy(constructors.Value()))
	return nil
}

func find(t *object.Thread, name string) (*digest.Algorithm, error) {
	if a := digest.Find(name); a != nil {
		return a, nil
	}
	return nil, t.Errorf(unsupportedError, "unsupported hash type %s", name)
}

// findKeyable returns the algorithm of an HMAC, given its name or its constructor.
func findKeyable(t *object.Thread, v object.Value) (*digest.Algorithm, error) {
	var name string
	if s, ok := object.AsStr(v); ok {
		name = s.Text()
	} else if f, ok := object.AsBuiltin(v); ok && strings.HasPrefix(f.Def.Name, constructorPrefix) {
		name = f.Def.Name[len(constructorPrefix):]
	} else {
		text, err := t.ReprText(v)
		if err != nil {
			return nil, err
		}
		return nil, t.Errorf(unsupportedError, "Unsupported digestmod %s", text)
	}
	a, err := find(t, name)
	if err == nil && a.IsExtendable() {
		return nil, t.ValueErrorf("%s has no fixed digest size", a.Name)
	}
	return a, err
}

//py:function new(name, data=?, *, usedforsecurity=True, string=?)
//py:doc Return a new hash object for the named algorithm.
func newHash(t *object.Thread, name string, data object.Value, _ bool, oldData object.Value) (*digest.Hash, error) {
	a, err := find(t, name)
	if err != nil {
		return nil, err
	}
	cls := hashType
	if a.IsExtendable() {
		cls = extendableType
	}
	return digest.New(t, cls, a.Name, a.New(), data, oldData)
}

//py:slot HASH.Repr
func hashRepr(t *object.Thread, h *digest.Hash) string {
	return fmt.Sprintf("<%s %s object @ %#x>", h.Name(), h.Type().FullName(), t.Address(h.Value()))
}

//py:slot HMAC.Repr
func hmacRepr(t *object.Thread, h *digest.Hash) string {
	return fmt.Sprintf("<%s HMAC object @ %#x>", strings.TrimPrefix(h.Name(), "hmac-"), t.Address(h.Value()))
}

//py:method HASHXOF.digest(length)
//py:doc Return length bytes of output for the bytes so far.
func squeeze(t *object.Thread, h *digest.Hash, length int) ([]byte, error) {
	return h.Squeeze(t, length)
}

//py:method HASHXOF.hexdigest(length)
//py:doc Return length bytes of output for the bytes so far, in hexadecimal.
func squeezeHex(t *object.Thread, h *digest.Hash, length int) (string, error) {
	return h.SqueezeHex(t, length)
}

//py:function hmac_new(key, msg=None, digestmod=None)
//py:doc Return a new HMAC object.
func newHMAC(t *object.Thread, key []byte, message, algorithm object.Value) (*digest.Hash, error) {
	if algorithm.IsNone() {
		return nil, t.TypeErrorf("Missing required parameter 'digestmod'.")
	}
	a, err := findKeyable(t, algorithm)
	if err != nil {
		return nil, err
	}
	return a.NewHMAC(t, hmacType, key, message)
}

//py:function hmac_digest(key, msg, digest)
//py:doc Return the HMAC of a message.
func hmacDigest(t *object.Thread, key, message []byte, algorithm object.Value) ([]byte, error) {
	a, err := findKeyable(t, algorithm)
	if err != nil {
		return nil, err
	}
	return a.HMAC(t, key, message)
}

//py:function compare_digest(a, b, /)
//py:doc a == b for ASCII strings or bytes-like objects, in a time that does not depend on their contents.
func compareDigest(t *object.Thread, a, b object.Value) (bool, error) {
	return operator.CompareDigest(t, a, b)
}

//py:function get_fips_mode()
//py:doc Return 0: no algorithm is blocked.
func fipsMode() int { return 0 }
