package textops

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/subpy/subpy/internal/algo/pace"
)

// repetitiveText makes the near misses that searches get wrong.
func repetitiveText(rng *rand.Rand, unit string, size int) string {
	b := []byte(strings.Repeat(unit, size)[:size])
	for range rng.IntN(3) {
		b[rng.IntN(size)] = "abc"[rng.IntN(3)]
	}
	return string(b)
}

func TestSearchesAgreeWithTheStringsPackage(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 30000 {
		unit := repetitiveText(rng, "a", 1+rng.IntN(5))
		s, sub := repetitiveText(rng, unit, 1+rng.IntN(400)), repetitiveText(rng, unit, 1+rng.IntN(70))
		first, last := strings.Index(s, sub), strings.LastIndex(s, sub)
		fromEnd := -1
		if last >= 0 {
			fromEnd = len(s) - len(sub) - last
		}
		got := [...]int{
			must(Index(s, sub, nil)), twoWay(forward(s), forward(sub), new(pace.Meter)),
			must(LastIndex(s, sub, nil)), twoWay(backward(s), backward(sub), new(pace.Meter)), must(Bytes.Count(s, sub, -1, nil)),
		}
		if want := [...]int{first, first, last, fromEnd, strings.Count(s, sub)}; got != want {
			t.Fatalf("%q in %q: got %v, want %v", sub, s, got, want)
		}
	}
}

// A quadratic search would compare about 10^12 bytes here.
func TestNearMissesEverywhereStayLinear(t *testing.T) {
	run := strings.Repeat("a", 1<<19)
	sub, filler := run+"b"+run, strings.Repeat(run, 6)
	if got := must(Index(filler+sub, sub, nil)); got != len(filler) {
		t.Errorf("Index = %d, want %d", got, len(filler))
	}
	if got := must(LastIndex(sub+filler, sub, nil)); got != 0 {
		t.Errorf("LastIndex = %d, want 0", got)
	}
}
