package main

import "testing"

func TestGarbageIsBoundedByHeadroomOrTheHeap(t *testing.T) {
	for live := uint64(1 << 10); live < 1<<40; live += live / 3 {
		garbage := live * uint64(programPace.gcPercentFor(live)) / 100
		if garbage < live || garbage > max(programPace.headroom, live) || garbage > 4*live {
			t.Errorf("a heap of %d bytes may have %d of garbage", live, garbage)
		}
	}
}

func TestAServersLargeHeapHasLessGarbage(t *testing.T) {
	for liveMiB, want := range map[uint64]int{1: 400, 32: 200, 72: 100, 100: 75, 128: 50, 1000: 50} {
		if got := serverPace.gcPercentFor(liveMiB << 20); got != want {
			t.Errorf("%d MiB: got %d, want %d", liveMiB, got, want)
		}
	}
}
