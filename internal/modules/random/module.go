// Package random is the module _random.
package random

import (
	"encoding/binary"
	"math/big"

	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _random.
var Module = &object.ModuleDef{
	Name:  "_random",
	Doc:   "The generator behind the module random.",
	Types: []*object.Type{generatorType},
}

//py:type _random.Random subclassable
//py:doc A Mersenne Twister: a generator of pseudo-random numbers that is not fit for secrets.
type generator struct {
	object.Header
	source       twister
	needsEntropy bool // source is to be seeded from the system before its next use
	isFromSystem bool // the script did not choose the sequence
}

//py:new Random(*args, **kwargs)
func newGenerator(t *object.Thread, cls *object.Type, _ object.Args) *generator {
	return object.New[generator](t, cls)
}

//py:init Random(seed=None, /)
//py:method seed(n=None, /)
//py:doc Restart the sequence from an integer, the hash of another object, or else the system's entropy.
func (g *generator) seed(t *object.Thread, seed object.Value) error {
	if seed.IsNone() {
		g.needsEntropy, g.isFromSystem = true, true
		if t.Turn.HasScheduler() { // a saved schedule relies on the order in which its seeded entropy is drawn
			return g.drawEntropy(t)
		}
		return nil
	}
	key, err := seedBytes(t, seed)
	if err != nil {
		return err
	}
	g.restart(key)
	g.isFromSystem = false
	return nil
}

// ready draws the entropy that seed has put off, since most generators that are made at import are never used.
func (g *generator) ready(t *object.Thread) error {
	if !g.needsEntropy {
		return nil
	}
	return g.drawEntropy(t)
}

func (g *generator) drawEntropy(t *object.Thread) error {
	key := make([]byte, 4*stateWords)
	if err := t.Interp.Host.Machine.Random(key); err != nil {
		return t.OSError(err)
	}
	g.restart(key)
	return nil
}

func (g *generator) restart(key []byte) {
	words := make([]uint32, max(1, len(key)/4))
	for i := range len(key) / 4 {
		words[i] = binary.BigEndian.Uint32(key[len(key)-4*(i+1):])
	}
	g.source.seed(words)
	g.needsEntropy = false
}

// seedBytes returns the number that a seed stands for, big-endian, in whole 32-bit words.
func seedBytes(t *object.Thread, seed object.Value) ([]byte, error) {
	if !seed.IsInt() {
		hash, err := t.Hash(seed)
		if err != nil {
			return nil, err
		}
		seed = t.Uint(uint64(hash))
	}
	size := (object.BitLength(seed) + 31) / 32 * 4
	if err := t.Reserve(2 * size); err != nil {
		return nil, err
	}
	return seed.Big().FillBytes(make([]byte, size)), nil
}

//py:method random()
//py:doc Return a float that is at least 0 and less than 1.
func (g *generator) random(t *object.Thread) (float64, error) {
	if err := g.ready(t); err != nil {
		return 0, err
	}
	high := uint64(g.source.bits(27))
	return float64(high<<26|uint64(g.source.bits(26))) / (1 << 53), nil
}

//py:method getrandbits(k, /)
//py:doc Return an integer of k random bits.
func (g *generator) getRandBits(t *object.Thread, k object.Value) (object.Value, error) {
	k, err := t.Index(k)
	if err == nil {
		err = g.ready(t)
	}
	switch {
	case err != nil:
		return object.Null, err
	case k.IntSign() < 0:
		return object.Null, t.ValueErrorf("Cannot convert negative int")
	case object.BitLength(k) > 64:
		return object.Null, t.Errorf(object.OverflowError, "Python int too large for C uint64_t")
	case !k.IsSmallInt():
		return object.Null, t.NoMemory()
	case k.SmallInt() == 0:
		return k, nil
	case k.SmallInt() <= 64:
		return t.Uint(g.source.wideBits(int(k.SmallInt()))), nil
	}
	return g.manyBits(t, int(k.SmallInt()))
}

func (g *generator) manyBits(t *object.Thread, count int) (object.Value, error) {
	if err := t.ReserveBits(int64(count)); err != nil {
		return object.Null, err
	}
	words := make([]big.Word, (count+63)/64)
	for i := range words {
		if err := t.Poll(); err != nil {
			return object.Null, err
		}
		words[i] = big.Word(g.source.wideBits(min(count-64*i, 64)))
	}
	return t.BigInt(new(big.Int).SetBits(words)), nil
}

//py:method getstate()
//py:doc Return the state, as a tuple for setstate.
func (g *generator) getState(t *object.Thread) (*object.Tuple, error) {
	if err := g.ready(t); err != nil {
		return nil, err
	}
	state := t.MakeTuple(stateWords + 1)
	for i, word := range &g.source.state {
		state.Items[i] = object.Int(word)
	}
	state.Items[stateWords] = object.Int(g.source.index)
	return state, nil
}

//py:method setstate(state, /)
//py:doc Restore a state that getstate returned.
func (g *generator) setState(t *object.Thread, v object.Value) error {
	state, ok := object.AsTuple(v)
	switch {
	case !ok:
		return t.TypeErrorf("state vector must be a tuple")
	case len(state.Items) != stateWords+1:
		return t.ValueErrorf("state vector is the wrong size")
	}
	var restored twister
	var err error
	for i := range restored.state {
		if restored.state[i], err = stateWord(t, state.Items[i]); err != nil {
			return err
		}
	}
	if restored.index, err = t.ToInt(state.Items[stateWords]); err != nil {
		return err
	}
	if restored.index < 0 || restored.index > stateWords {
		return t.ValueErrorf("invalid state")
	}
	g.source, g.needsEntropy, g.isFromSystem = restored, false, false
	return nil
}

func stateWord(t *object.Thread, v object.Value) (uint32, error) {
	switch {
	case !v.IsInt():
		return 0, t.TypeErrorf("an integer is required")
	case v.IntSign() < 0:
		return 0, t.Errorf(object.OverflowError, "can't convert negative value to unsigned int")
	case object.BitLength(v) > 64:
		return 0, t.Errorf(object.OverflowError, "Python int too large to convert to C unsigned long")
	}
	return uint32(v.Big().Uint64()), nil
}
