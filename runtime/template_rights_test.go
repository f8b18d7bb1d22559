package runtime_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

func TestCopiesHaveTheirOwnRandomStateAndEnvironment(t *testing.T) {
	tpl, source := frozenAfter(t, newRuntime(t), interp.Config{Env: []string{"SECRET=1"}}, "import os, posix, random\nfrom os import environ")
	first, second := startCopy(t, tpl, interp.Config{Env: []string{"OWN=2"}}), startCopy(t, tpl, interp.Config{})
	const environment = "str([dict(environ), dict(os.environb), posix.environ])"
	wantText(t, first, environment, "[{'OWN': '2'}, {b'OWN': b'2'}, {b'OWN': b'2'}]")
	wantText(t, second, environment, "[{}, {}, {}]")
	wantText(t, source, "environ['SECRET']", "1")
	const draw = "str(random.getrandbits(128))"
	if a, b := must(interp.Eval[string](t.Context(), first, draw)), must(interp.Eval[string](t.Context(), second, draw)); a == b {
		t.Errorf("both copies drew %s", a)
	}
}

func TestCopiesWriteToTheirOwnStreams(t *testing.T) {
	var original, own strings.Builder
	tpl, _ := frozenAfter(t, newRuntime(t), interp.Config{Stdout: &original, Stderr: &original}, `
import atexit, logging, sys
logging.basicConfig(format="%(message)s")
write = sys.stdout.write
atexit.register(print, "bye")
print("before")`)
	in := startCopy(t, tpl, interp.Config{Stdout: &own, Stderr: &own})
	mustExec(t, in, "logging.error('logged')\nwrite('written\\n')")
	if err := in.Shutdown(t.Context()); err != nil || original.String() != "before\n" || own.String() != "logged\nwritten\nbye\n" {
		t.Errorf("the source wrote %q and the copy %q, %v", &original, &own, err)
	}
}

func TestCopyDoesNotReadItsSourcesInput(t *testing.T) {
	tpl, _ := frozenAfter(t, newRuntime(t), interp.Config{Stdin: strings.NewReader("first\nsecret\n")}, "import sys\ninput()")
	wantText(t, startCopy(t, tpl, interp.Config{Stdin: strings.NewReader("own\n")}), "sys.stdin.read()", "own\n")
}

func TestCopiesImportFromTheirOwnFiles(t *testing.T) {
	tpl, _ := frozenAfter(t, newRuntime(t), withApp(fstest.MapFS{"early.py": {}, "late.py": {Data: []byte("owner = 'source'")}}), "import early")
	mustRaise(t, startCopy(t, tpl, interp.Config{}), "import late", "ModuleNotFoundError")
	in := startCopy(t, tpl, withApp(fstest.MapFS{"late.py": {Data: []byte("owner = 'copy'")}, "extra.py": {}}))
	mustExec(t, in, "import late, extra\nassert late.owner == 'copy'")
}

func TestHostFilesAreACopysOwnRight(t *testing.T) {
	look := "import fractions, os\nseen = str(os.path.exists('" + t.TempDir() + "'))"
	for hasFiles, want := range map[bool]string{true: "True", false: "False"} {
		tpl, _ := frozenAfter(t, newRuntime(t), interp.Config{HostFiles: !hasFiles}, "import json, os")
		in := startCopy(t, tpl, interp.Config{HostFiles: hasFiles})
		mustExec(t, in, look)
		wantText(t, in, "seen", want)
	}
}

func TestGoFunctionsAreThoseOfTheCopy(t *testing.T) {
	hosting := func(name string) interp.Config {
		return interp.Config{Modules: []*interp.Module{must(interp.NewModule("host", map[string]any{"who": func() string { return name }, "name": name}))}}
	}
	rt := newRuntime(t)
	source := newInterpreter(t, rt, hosting("source"))
	mustExec(t, source, "import host\nfrom host import who\nkept = []\ndef keep(f): kept.append(f)")
	mustCall(t, source, "__main__:keep", func() string { return "secret" })
	tpl := templateFrom(t, rt, source)
	for _, tpl := range []*runtime.Template{tpl, templateFrom(t, rt, startCopy(t, tpl, hosting("layer")))} {
		in := startCopy(t, tpl, hosting("copy"))
		wantText(t, in, "' '.join([who(), host.who(), host.name])", "copy copy copy")
		mustRaise(t, in, "kept[0]()", "RuntimeError")
		bare := startCopy(t, tpl, interp.Config{})
		mustRaise(t, bare, "who()", "no such Go function")
		mustRaise(t, bare, "host.name", "AttributeError")
		mustRaise(t, bare, "import host", "ModuleNotFoundError")
	}
}
