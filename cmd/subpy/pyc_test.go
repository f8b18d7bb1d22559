package main

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// rewriter imports m again and again. It gives the source a new time, so that each import writes the .pyc file.
const rewriter = `
import os, sys
for round in range(int(sys.argv[1])):
    os.utime("m.py", (0, os.getpid() * 1000 + round))
    import m
    assert len(m.text) == int(sys.argv[2])
    del sys.modules["m"]
    if round == 0:
        print("written", flush=True)
`

// A pycFolder holds a module whose .pyc file is large, so that writing it takes a while.
type pycFolder struct {
	dir  string
	body []byte // of a whole .pyc file
}

const (
	textSize      = 1 << 18
	pycHeaderSize = 16
)

func newPycFolder(t *testing.T) *pycFolder {
	t.Helper()
	f := &pycFolder{dir: t.TempDir()}
	if err := os.WriteFile(filepath.Join(f.dir, "m.py"), fmt.Appendf(nil, "text = %q", strings.Repeat("x", textSize)), 0o666); err != nil {
		t.Fatal(err)
	}
	if out, err := f.rewrite(t, 1).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	f.body = f.readBody(t)
	return f
}

func (f *pycFolder) rewrite(t *testing.T, rounds int) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), command, "-E", "-S", "-c", rewriter, fmt.Sprint(rounds), fmt.Sprint(textSize))
	cmd.Dir = f.dir
	return cmd
}

func (f *pycFolder) readBody(t *testing.T) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(f.dir, "__pycache__", "m.cpython-314.pyc"))
	if err != nil || len(data) < pycHeaderSize+textSize {
		t.Fatalf("the .pyc file has %d bytes: %v", len(data), err)
	}
	return data[pycHeaderSize:]
}

// checkWhole reads the file itself, since an import would mend it.
func (f *pycFolder) checkWhole(t *testing.T) {
	t.Helper()
	if !bytes.Equal(f.readBody(t), f.body) {
		t.Fatal("the .pyc file is damaged")
	}
}

func TestKilledWriterLeavesAWholePyc(t *testing.T) {
	f := newPycFolder(t)
	for i := range 20 {
		cmd := f.rewrite(t, 1e9)
		stdout, err := cmd.StdoutPipe()
		if err == nil {
			err = cmd.Start()
		}
		if err == nil {
			_, err = bufio.NewReader(stdout).ReadString('\n')
		}
		if err != nil {
			t.Fatal(err)
		}
		// What a reader sees at any moment is what a kill at that moment would leave.
		for end := time.Now().Add(time.Duration(i) * time.Millisecond); time.Now().Before(end); {
			f.checkWhole(t)
		}
		if err := cmd.Process.Kill(); err != nil {
			t.Fatal(err)
		}
		if err := cmd.Wait(); cmd.ProcessState.Exited() {
			t.Fatalf("the writer ended before it was killed: %v", err)
		}
		f.checkWhole(t)
	}
}

func TestSixteenWritersLeaveAWholePycAndNothingElse(t *testing.T) {
	const writers = 16
	f, results := newPycFolder(t), make(chan error, writers)
	for range writers {
		go func() {
			out, err := f.rewrite(t, 10).CombinedOutput()
			if err != nil {
				err = fmt.Errorf("%w\n%s", err, out)
			}
			results <- err
		}()
	}
	for running := writers; running > 0; f.checkWhole(t) {
		select {
		case err := <-results:
			if running--; err != nil {
				t.Error(err)
			}
		case <-time.After(time.Millisecond):
		}
	}
	if files, err := os.ReadDir(filepath.Join(f.dir, "__pycache__")); len(files) != 1 {
		t.Errorf("the cache holds %v: %v", files, err)
	}
}
