package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func goCommand(t *testing.T, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

func freeze(t *testing.T) []byte {
	t.Helper()
	name := filepath.Join(t.TempDir(), "app.zip")
	goCommand(t, "run", "../../cmd/subpy", "freeze", "-o", name, "--path", "app", "--strict", "greeter")
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestFrozenApplicationRunsAndIsReproducible(t *testing.T) {
	data := freeze(t)
	if !bytes.Equal(data, freeze(t)) {
		t.Error("freezing twice gave different bytes")
	}
	var out strings.Builder
	if err := run(t.Context(), &out, data); err != nil {
		t.Fatal(err)
	}
	if want := "Hello, Ada! Your order comes to 12.30.\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestPackageStdlibIsNotLinked(t *testing.T) {
	if strings.Contains(goCommand(t, "list", "-deps", "."), "subpy/stdlib") {
		t.Error("the example depends on package stdlib")
	}
}
