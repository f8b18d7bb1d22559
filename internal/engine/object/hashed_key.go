package object

import "github.com/subpy/subpy/internal/algo/arith"

// A hashedKey is a key of a dict or a set with its hash, in the space of a Value. An object's spare word holds
// the hash, and most ints are their own. The other unboxed numbers are odd: their hash is worked out when needed.
type hashedKey struct {
	head *Header `walk:"more" copy:"more"` // nil if there is no key, and then the table may use word as it likes
	word int64
}

func keyWithHash(key Value, hash int64) hashedKey {
	switch {
	case !isTag(key.head):
		return hashedKey{key.head, hash}
	case key.IsSmallInt() && key.SmallInt() != hash:
		return hashedKey{&tags.oddInt, key.SmallInt()}
	}
	return hashedKey{key.head, int64(key.bits)}
}

func (k *hashedKey) walkMore(w *Walker) { w.Value(Value{head: k.head}) }

// IsNull reports whether there is no key.
func (k hashedKey) IsNull() bool { return k.head == nil }

// Value returns the key, or null.
func (k hashedKey) Value() Value {
	switch {
	case !isTag(k.head):
		return Value{head: k.head}
	case k.head == &tags.oddInt:
		return Int(k.word)
	}
	return Value{k.head, uint64(k.word)}
}

func (k hashedKey) hash() int64 {
	if isOddTag(k.head) {
		return k.oddHash()
	}
	return k.word
}

func (k hashedKey) oddHash() int64 {
	if k.head == &tags.float {
		return arith.HashFloat(k.Value().UnboxedFloat())
	}
	return arith.HashInt(k.word)
}

// mayHash is a quick test that is true of every key with some hash, and of few others.
func (k hashedKey) mayHash(hash int64) bool { return k.word == hash || isOddTag(k.head) }

// equalsKey reports whether k, which may be null, has the hash of key and is equal to it.
func (t *Thread) equalsKey(k hashedKey, key Value, hash int64) (bool, error) {
	switch candidate := k.Value(); {
	case k.IsNull():
		return false, nil
	case candidate.IsUnboxedFloat() && key.IsUnboxedFloat():
		return candidate.UnboxedFloat() == key.UnboxedFloat(), nil
	case k.hash() != hash:
		return false, nil
	default:
		equal, err := t.Equal(candidate, key)
		if err == nil && !equal {
			err = t.Sched.Err() // a flood of equal hashes must not outlast a deadline
		}
		return equal, err
	}
}
