package main

import "testing"

func TestGarbageIsBoundedByHeadroomOrTheHeap(t *testing.T) {
	for live := uint64(1 << 10); live < 1<<40; live += live / 3 {
		garbage := live * uint64(gcPercentFor(live)) / 100
		if garbage < live || garbage > max(headroom, live) || garbage > 4*live {
			t.Errorf("a heap of %d bytes may have %d of garbage", live, garbage)
		}
	}
}
