package runtime_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/subpy/subpy/runtime"
)

// Folding makes this code hundreds of times larger than its source.
func TestCodeCacheCountsFoldedConstants(t *testing.T) {
	const bound = 1 << 20
	rt, err := runtime.New(runtime.Config{CodeCache: bound})
	if err != nil {
		t.Fatal(err)
	}
	defer rt.Close()
	before := liveBytes()
	for i := range 20 {
		var source strings.Builder
		for j := range 100 {
			fmt.Fprintf(&source, "x = '%c%c' * 2048\n", 'a'+i, 0x4e00+j)
		}
		in := newInterpreter(t, rt, withApp(fstest.MapFS{"m.py": {Data: []byte(source.String())}}))
		mustExec(t, in, "import m")
		in.Close()
	}
	if held := liveBytes() - before; held > 4*bound {
		t.Errorf("with every interpreter closed, a cache of %d KiB keeps %d", bound>>10, held>>10)
	}
}
