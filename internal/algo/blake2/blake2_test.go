package blake2

import (
	"bytes"
	"hash"
	"testing"

	"golang.org/x/crypto/blake2b"
	"golang.org/x/crypto/blake2s"
)

func TestKeyedHashesAgreeWithXCrypto(t *testing.T) {
	key := []byte("a key")
	b, _ := blake2b.New(20, key)
	s, _ := blake2s.New256(key)
	for want, got := range map[hash.Hash]hash.Hash{
		b: NewB(Params{Size: 20, Key: key, Fanout: 1, Depth: 1}),
		s: NewS(Params{Size: 32, Key: key, Fanout: 1, Depth: 1}),
	} {
		for n := range 300 {
			if !bytes.Equal(got.Sum(nil), want.Sum(nil)) {
				t.Fatalf("%T after %d bytes: got %x, want %x", got, n, got.Sum(nil), want.Sum(nil))
			}
			got.Write([]byte{byte(n)})
			want.Write([]byte{byte(n)})
		}
	}
}
