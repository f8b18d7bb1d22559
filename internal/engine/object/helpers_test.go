package object

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/limits"
)

// A trial is one run of a property, in an interpreter that has no modules.
type trial struct {
	*testing.T
	*rand.Rand
	thread *Thread
}

func newThread() *Thread {
	thread := NewInterp(new(ceval.Turn), nil, limits.NewQuota(0)).NewThread()
	thread.Attach()
	thread.Interp.Heap.IsAttended = true // there is no collector to tell
	return thread
}

// forSeeds checks a property under a fixed series of seeds.
func forSeeds(t *testing.T, property func(trial)) {
	for seed := range uint64(40) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { property(trial{t, rand.New(rand.NewPCG(seed, 0)), newThread()}) })
	}
}

// must takes the results of a call that cannot fail.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// keys returns distinct hashable values, many of which share a hash or its low bits.
func (r trial) keys() []Value {
	const modulus = 1<<61 - 1
	var keys []Value
	for i := range 1 + r.IntN(40) {
		keys = append(keys, Int(i<<10), Int(int64(i)<<10+modulus), r.thread.Text(fmt.Sprint("key", i)), r.thread.Pack(Int(i)))
	}
	return keys
}

func (r trial) newClass(bases ...Value) *Type {
	t := r.thread
	return must(t.NewClass(TypeType, t.NewStr("Sample"), t.NewTuple(bases...), t.NewDict()))
}
