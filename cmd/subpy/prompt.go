package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/sys"
)

// isInteractive reports whether standard input is for a prompt, and not a program.
func (p *program) isInteractive() bool {
	return p.t.Interp.Options.Interactive || p.t.Interp.Host.Terminals.IsTerminal(0)
}

// greet prints the banner, and runs the file that PYTHONSTARTUP names.
func (p *program) greet() error {
	if !p.t.Interp.Options.Quiet {
		sys.WriteStderr(p.t, "Python 3.14.6 (subpy). Type \"help\" for more information.\n")
	}
	path := p.config.Variable("PYTHONSTARTUP")
	if path == "" {
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		sys.WriteStderr(p.t, "Could not open PYTHONSTARTUP: "+wtf8.FromOS(err.Error())+"\n")
		return nil
	}
	return p.survive(p.runBytes(wtf8.FromOS(path), data))
}

// survive reports an exception that must not end the prompt, and returns any other.
func (p *program) survive(err error) error {
	if err == nil || object.Matches(err, object.SystemExit) {
		return err
	}
	exc := p.t.Exception(err)
	p.t.Hold(exc.Value())
	sys.Flush(p.t)
	sys.ReportUncaught(p.t, exc)
	return nil
}

// A prompt reads statements and runs them. As in CPython, it writes its own text to stderr.
type prompt struct {
	*program
	compiler object.Value // remembers future statements
	count    int
	editor   *editor // nil without a terminal
}

func (p *program) interact() error {
	t := p.t
	t.Interp.Options.Inspect = false
	for name, text := range map[*object.Str]string{names.ps1: ">>> ", names.ps2: "... "} {
		if t.Interp.Sys.Get(name).IsNull() {
			t.Interp.Sys.Set(t, name, t.Text(text))
		}
	}
	compiler, err := t.CallImported("codeop", names.CommandCompiler)
	t.Hold(compiler)
	for session, isOver := (prompt{program: p, compiler: compiler, editor: p.newEditor()}), false; err == nil && !isOver; {
		isOver, err = session.step()
	}
	return err
}

// step reads and runs one statement.
func (p *prompt) step() (isOver bool, err error) {
	defer p.t.Release(p.t.Hold())
	var source string
	var indent indenter
	for sign := names.ps1; ; sign = names.ps2 {
		line, err := p.readLine(sign, &indent)
		if object.Matches(err, object.KeyboardInterrupt) {
			if p.editor == nil {
				sys.WriteStderr(p.t, "\n")
			}
			sys.WriteStderr(p.t, "KeyboardInterrupt\n")
			return false, nil
		} else if err != nil {
			return true, err
		}
		if isOver = line == ""; isOver {
			sys.WriteStderr(p.t, "\n")
		}
		if source == "" && p.isCommand(strings.TrimSpace(line)) {
			line = strings.TrimSpace(line) + "()"
		}
		source += strings.TrimSuffix(line, "\n")
		if isComplete, err := p.run(source); isComplete || isOver {
			return isOver, p.survive(err)
		}
		source += "\n"
	}
}

// isCommand reports whether word is a function that a terminal's user may call without parentheses.
func (p *prompt) isCommand(word string) bool {
	return p.editor != nil && (word == "exit" || word == "quit" || word == "help") && p.globals.GetStr(p.t.NewStr(word)).IsNull()
}

func (p *prompt) readLine(sign *object.Str, indent *indenter) (string, error) {
	t := p.t
	text, _ := t.StrText(t.Interp.Sys.Get(sign).Or(t.Text(""))) // as in CPython, a failure shows no prompt
	sys.Flush(t)
	if p.editor != nil && canShow(text) {
		line, err := p.editor.read(text, indent.next)
		line = indent.take(line)
		p.editor.remember(line)
		return line, err
	}
	sys.WriteStderr(t, text)
	sys.Flush(t)
	stdin, err := t.ImportAttr("sys", names.stdin)
	if err != nil {
		return "", err
	}
	line, err := t.CallMethod(stdin, names.readline)
	if err != nil {
		return "", err
	}
	return t.StrText(line)
}

// run runs source, unless it needs more lines.
func (p *prompt) run(source string) (isComplete bool, err error) {
	t := p.t
	// The library's traceback shows each of these names as <stdin>.
	code, err := t.Call(p.compiler, t.Text(source), t.Text(fmt.Sprintf("<stdin-%d>", p.count)), t.Text("single"))
	if object.Matches(err, object.SyntaxError) {
		exc := t.Exception(err).Value()
		t.Hold(exc)
		_, _ = t.CallMethod(exc, names.with_traceback, object.None) // its frames are codeop's
		_ = t.SetAttr(exc, names.filename, t.Text("<stdin>"))
	}
	if err != nil || code.IsNone() {
		return err != nil, err
	}
	p.count++
	t.Hold(code)
	if _, err = t.CallImported("linecache", names._register_code, code, t.Text(source), t.Text("<stdin>")); err == nil {
		_, err = t.CallImported("builtins", names.exec, code, p.globals.Value())
	}
	return true, err
}
