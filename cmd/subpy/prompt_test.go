package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

// A terminal is the user's side of a pseudo-terminal on which the prompt runs.
type terminal struct {
	*testing.T
	cmd    *exec.Cmd
	device *os.File
	unread string
}

func openTerminal(t *testing.T, history string) *terminal {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command, "-q")
	cmd.Env = append(os.Environ(), "TERM=xterm", "PYTHONSTARTUP=", "PYTHON_HISTORY="+history)
	device, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 80})
	if err != nil {
		t.Fatal(err)
	}
	watchdog := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() })
	t.Cleanup(func() {
		watchdog.Stop()
		_ = device.Close()
	})
	term := &terminal{T: t, cmd: cmd, device: device}
	term.press("", ">>> ")
	return term
}

// press sends keys, and then reads past each of the wanted texts.
func (term *terminal) press(keys string, wanted ...string) {
	term.Helper()
	if _, err := term.device.WriteString(keys); err != nil {
		term.Fatal(err)
	}
	buffer := make([]byte, 4096)
	for _, want := range wanted {
		for !strings.Contains(term.unread, want) {
			n, err := term.device.Read(buffer)
			if term.unread += string(buffer[:n]); err != nil {
				term.Fatalf("after %q, got %q and %v; want %q", keys, term.unread, err, want)
			}
		}
		_, term.unread, _ = strings.Cut(term.unread, want)
	}
}

func (term *terminal) leave(keys string) {
	term.Helper()
	term.press(keys, "\n")
	if err := term.cmd.Wait(); err != nil {
		term.Fatal(err)
	}
}

func TestPromptOnATerminal(t *testing.T) {
	const up, left, ctrlC, ctrlD = "\x1b[A", "\x1b[D", "\x03", "\x04"
	history := filepath.Join(t.TempDir(), "history")
	term := openTerminal(t, history)
	term.press("67"+left+"*\r", "42\r\n", ">>> ")

	term.press("greeting = 'hello'\rgreet\t.upp\t\r", "'HELLO'", ">>> ")

	term.press("for i in 1, 2:\rif i:\rprint(i * 111)\r\r", "111\r\n222\r\n", ">>> ")
	term.press("if 0:\r  pass\relse:\r  print('past' + 'ed')\r\r", "pasted", ">>> ")

	term.press("if 1:\rdiscarded", "discarded")
	term.press(ctrlC, "KeyboardInterrupt", ">>> ")
	term.press("import time; print('a' + 'sleep'); time.sleep(60)\r", "asleep")
	term.press(ctrlC, "Traceback", "KeyboardInterrupt", ">>> ")

	term.press("input('na' + 'me? ').upper()\r", "name? ")
	term.press("ada\r", "'ADA'", ">>> ")
	term.press("help\r", "help> ")
	term.press("q\r", "leaving help", "\n>>> ")

	term.press("1000 + 234\r", "1234", ">>> ")
	term.leave(ctrlD)

	term = openTerminal(t, history)
	term.press(up+"\r", "1234", ">>> ")
	term.leave("exit\r")
}
