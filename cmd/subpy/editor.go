package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/peterh/liner"

	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/engine/object"
)

const indentStep = "    "

// An editor reads lines from the terminal, with history and completion.
type editor struct {
	*program
	lines       *liner.State
	cooked, raw liner.ModeApplier // the terminal is raw only while a line is edited
	historyPath string
}

// newEditor returns nil if the terminal cannot edit lines.
func (p *program) newEditor() *editor {
	if h := p.t.Interp.Host; !h.Terminals.IsTerminal(0) || !h.Terminals.IsTerminal(1) || !liner.TerminalSupported() {
		return nil
	}
	cooked, err := liner.TerminalMode()
	if err != nil {
		return nil
	}
	e := &editor{program: p, cooked: cooked, lines: liner.NewLiner(), historyPath: p.config.Variable("PYTHON_HISTORY")}
	if e.raw, err = liner.TerminalMode(); errors.Join(err, cooked.ApplyMode()) != nil {
		_ = e.lines.Close()
		return nil
	}
	e.lines.SetCtrlCAborts(true)
	e.lines.SetMultiLineMode(true)
	e.lines.SetTabCompletionStyle(liner.TabPrints)
	e.lines.SetWordCompleter(e.complete)
	if home, err := os.UserHomeDir(); e.historyPath == "" && err == nil {
		e.historyPath = filepath.Join(home, ".python_history")
	}
	history, _ := os.ReadFile(e.historyPath) // the prompt works without one
	for line := range strings.Lines(string(history)) {
		e.lines.AppendHistory(strings.TrimRight(line, "\r\n"))
	}
	return e
}

// canShow reports whether the editor knows how wide sign is.
func canShow(sign string) bool {
	return !strings.ContainsFunc(sign, func(r rune) bool { return unicode.Is(unicode.C, r) })
}

// read returns a line that starts out as indent, with its newline, or "" at the end of input.
func (e *editor) read(sign, indent string) (line string, err error) {
	e.t.Sched.Blocking(func() {
		if err = e.raw.ApplyMode(); err == nil {
			line, err = e.lines.PromptWithSuggestion(sign, indent, -1)
			_ = e.cooked.ApplyMode() // fails only if the terminal is gone
		}
	})
	switch {
	case errors.Is(err, liner.ErrPromptAborted):
		return "", e.t.Raise(e.t.NewException(object.KeyboardInterrupt))
	case errors.Is(err, io.EOF):
		return "", nil
	case err != nil:
		return "", e.t.OSError(err)
	}
	return wtf8.FromOS(line) + "\n", nil
}

// remember appends to the file at once, so that sessions neither lose nor overwrite each other's lines.
func (e *editor) remember(line string) {
	if strings.TrimSpace(line) == "" {
		return
	}
	e.lines.AppendHistory(strings.TrimSuffix(line, "\n"))
	if file, err := os.OpenFile(e.historyPath, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = file.WriteString(line)
		_ = file.Close()
	}
}

// complete is called by read, for the Tab key.
func (e *editor) complete(line string, cursor int) (head string, choices []string, tail string) {
	runes := []rune(line)
	before, tail := string(runes[:cursor]), string(runes[cursor:])
	if strings.TrimSpace(before) == "" {
		return before, []string{indentStep}, tail
	}
	head = strings.TrimRightFunc(before, func(r rune) bool {
		return r == '.' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
	})
	if head == before {
		return head, nil, tail
	}
	e.t.Sched.Acquire()
	defer e.t.Sched.Release()
	choices, _ = e.matches(before[len(head):]) // a failure offers nothing
	return head, choices, tail
}

func (e *editor) matches(word string) (choices []string, err error) {
	t, method := e.t, names.global_matches
	if strings.Contains(word, ".") {
		method = names.attr_matches
	}
	completer, err := t.CallImported("rlcompleter", names.Completer, e.globals.Value())
	if err != nil {
		return nil, err
	}
	defer t.Release(t.Hold(completer))
	found, err := t.CallMethod(completer, method, t.Text(word))
	if err != nil {
		return nil, err
	}
	items, _ := found.ExactItems()
	for _, item := range items {
		if s, ok := object.AsStr(item); ok {
			choices = append(choices, s.Text())
		}
	}
	return choices, nil
}

// An indenter suggests the indentation of each line of one statement.
type indenter struct {
	next       string
	isAccepted bool // a suggestion has been typed after
	isOff      bool
}

// take returns what a line means that was edited from the suggestion. Pasted code brings its own
// indentation, which shows in the first line that gets a suggestion, and turns suggestions off.
func (in *indenter) take(line string) string {
	if in.isOff || line == "" {
		return line
	}
	if strings.TrimSpace(line) == "" && line == in.next+"\n" {
		return "\n"
	}
	if own, ok := strings.CutPrefix(line, in.next); in.next != "" && !in.isAccepted {
		if ok && strings.HasPrefix(own, " ") {
			*in = indenter{isOff: true}
			return own
		}
		in.isAccepted = true
	}
	opensBlock := strings.HasSuffix(strings.TrimSpace(line), ":")
	if opensBlock || in.isAccepted {
		in.next = line[:len(line)-len(strings.TrimLeft(line, " "))]
	}
	if opensBlock {
		in.next += indentStep
	}
	return line
}
