package gateway

import (
	"strings"
	"testing"
)

func TestSpoolsShareABound(t *testing.T) {
	site, text := &Site{MaxBody: 1 << 20}, strings.Repeat("x", maxPrefetch+1+100)
	site.spooled.Store(maxSpooledBytes - 150)
	fill := func(want error) *spool {
		s := &spool{site: site}
		if err := s.fill(strings.NewReader(text), unknownLength); err != want {
			t.Errorf("got %v, want %v", err, want)
		}
		return s
	}
	first := fill(nil)
	fill(ErrSpoolsFull).close()
	first.close()
	fill(nil).close()
}
