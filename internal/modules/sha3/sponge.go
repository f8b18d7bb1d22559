package sha3

import (
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/digest"
)

//py:type _sha3._sponge var=spongeType base=digest.HashType

//py:type _sha3._shake var=shakeType base=spongeType

// stateBits is the size of Keccak's state, which is its rate plus its capacity.
const stateBits = 1600

//py:getter _sponge._rate_bits
func rateBits(h *digest.Hash) int { return 8 * h.State.BlockSize() }

//py:getter _sponge._capacity_bits
func capacityBits(h *digest.Hash) int { return stateBits - rateBits(h) }

//py:getter _sponge._suffix
func hashSuffix(*digest.Hash) []byte { return []byte{0x06} }

//py:getter _shake._suffix
func shakeSuffix(*digest.Hash) []byte { return []byte{0x1f} }

//py:method _shake.digest(length)
//py:doc Return length bytes of output for the bytes so far.
func squeeze(t *object.Thread, h *digest.Hash, length int) ([]byte, error) {
	return h.Squeeze(t, length)
}

//py:method _shake.hexdigest(length)
//py:doc Return length bytes of output for the bytes so far, in hexadecimal.
func squeezeHex(t *object.Thread, h *digest.Hash, length int) (string, error) {
	return h.SqueezeHex(t, length)
}
