package manual

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/subpy/subpy/interp"
)

func TestLifetimeCloseReportsAFinalizerThatWasCutShort(t *testing.T) {
	ctx, w := t.Context(), new(strings.Builder)
	in, err := newRuntime(t).NewInterpreter(ctx, interp.Config{})
	check(t, err)
	check(t, in.Exec(ctx, `
import time

class Slow:
    def __del__(self, sleep=time.sleep):
        sleep(3600)

slow = Slow()
`))
	if err := in.Close(); errors.Is(err, interp.ErrUnfinished) {
		fmt.Fprintln(w, "data may be lost:", err)
	}
	if !strings.Contains(w.String(), "Slow") {
		t.Errorf("the report does not name the class: %q", w)
	}
}
