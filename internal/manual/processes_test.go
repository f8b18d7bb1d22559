package manual

import (
	"testing"

	"github.com/subpy/subpy/interp"
)

func TestProcessesGetTheInterpretersEnvironment(t *testing.T) {
	ctx, rt := t.Context(), newRuntime(t)
	in, err := rt.NewInterpreter(ctx, interp.Config{Subprocesses: true, Env: []string{"NAME=world"}})
	check(t, err)
	defer in.Close()
	greeting, err := interp.Run[string](ctx, in, `
import subprocess
subprocess.check_output("echo hello $NAME", shell=True, text=True)
`)
	check(t, err)
	want(t, greeting, "hello world\n")
}
