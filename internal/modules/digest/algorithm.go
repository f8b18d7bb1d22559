package digest

import (
	"crypto/hmac"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"hash"
	"strings"

	"github.com/subpy/subpy/internal/algo/blake2"
	"github.com/subpy/subpy/internal/engine/object"
)

// An Algorithm is a hash function that can be chosen by name.
type Algorithm struct {
	Name  string // as hashlib spells it
	alias string // as OpenSSL does
	New   func() hash.Hash
}

// Algorithms lists every Algorithm.
var Algorithms = []Algorithm{
	{"md5", "md5", md5.New},
	{"sha1", "sha-1", sha1.New},
	{"sha224", "sha-224", sha256.New224},
	{"sha256", "sha-256", sha256.New},
	{"sha384", "sha-384", sha512.New384},
	{"sha512", "sha-512", sha512.New},
	{"sha512_224", "sha512-224", sha512.New512_224},
	{"sha512_256", "sha512-256", sha512.New512_256},
	{"sha3_224", "sha3-224", func() hash.Hash { return sha3.New224() }},
	{"sha3_256", "sha3-256", func() hash.Hash { return sha3.New256() }},
	{"sha3_384", "sha3-384", func() hash.Hash { return sha3.New384() }},
	{"sha3_512", "sha3-512", func() hash.Hash { return sha3.New512() }},
	{"shake_128", "shake128", func() hash.Hash { return &Shake{*sha3.NewSHAKE128()} }},
	{"shake_256", "shake256", func() hash.Hash { return &Shake{*sha3.NewSHAKE256()} }},
	{"blake2b", "blake2b512", func() hash.Hash { return blake2.NewB(blake2.Params{Size: 64, Fanout: 1, Depth: 1}) }},
	{"blake2s", "blake2s256", func() hash.Hash { return blake2.NewS(blake2.Params{Size: 32, Fanout: 1, Depth: 1}) }},
}

// Find returns the algorithm with a name, or nil.
func Find(name string) *Algorithm {
	for i, a := range Algorithms {
		if strings.EqualFold(name, a.Name) || strings.EqualFold(name, a.alias) {
			return &Algorithms[i]
		}
	}
	return nil
}

// IsExtendable reports whether the digest has no fixed size.
func (a *Algorithm) IsExtendable() bool { return strings.HasPrefix(a.Name, "shake") }

// NewHMAC returns a keyed hash object. The message may be None.
func (a *Algorithm) NewHMAC(t *object.Thread, cls *object.Type, key []byte, message object.Value) (*Hash, error) {
	if message.IsNone() {
		message = object.Null
	}
	// Given a bare SHA-3, crypto/hmac would unwrap it to a state that cannot be cloned.
	wrapped := func() hash.Hash { return &struct{ hash.Cloner }{a.New().(hash.Cloner)} }
	return New(t, cls, "hmac-"+a.Name, hmac.New(wrapped, key), message, object.Null)
}

// HMAC returns the authentication code of a message.
func (a *Algorithm) HMAC(t *object.Thread, key, message []byte) ([]byte, error) {
	state := hmac.New(a.New, key)
	if err := feed(t, state, message); err != nil {
		return nil, err
	}
	return state.Sum(nil), nil
}
