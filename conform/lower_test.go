//go:build conform

package conform

import (
	"os"
	"testing"

	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/compile"
	"github.com/subpy/subpy/internal/engine/vm/lower"
)

func TestVerifierAcceptsCompiledCode(t *testing.T) {
	lowered := 0
	for _, path := range append(corpusFiles(t), snippetFiles(t)...) {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		module, err := compile.Bytes(source, compile.Options{})
		if err != nil {
			continue // TestCodeEqualsCPythons judges errors
		}
		for pending := []*bytecode.Code{module}; len(pending) > 0; pending = pending[1:] {
			if _, err := lower.Lower(pending[0]); err != nil {
				t.Errorf("%s: %s: %v", path, pending[0].QualName, err)
			}
			lowered++
			for _, c := range pending[0].Consts {
				if child, ok := c.(*bytecode.Code); ok {
					pending = append(pending, child)
				}
			}
		}
	}
	t.Logf("lowered %d code objects", lowered)
}
