package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/compiler/syntax"
	"github.com/subpy/subpy/internal/engine/crossinterp"
	"github.com/subpy/subpy/internal/engine/frontend"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
	"github.com/subpy/subpy/internal/modules/sys"
	"github.com/subpy/subpy/loader"
)

// A program runs an invocation on the main thread of the main interpreter.
type program struct {
	*invocation
	t           *object.Thread
	globals     *object.Dict
	interrupted bool
}

// An exitError ends the program with a status, and no traceback.
type exitError int

func (e exitError) Error() string { return fmt.Sprint("exit status ", int(e)) }

// run returns the exit status.
func (p *program) run() int {
	err := p.prepare()
	if err == nil {
		err = p.runSource()
	}
	status := p.statusOf(err)
	if p.t.Interp.Options.Inspect && p.kind != fromStdin && p.isInteractive() {
		status = p.statusOf(p.interact())
	}
	if !actor.Drain(p.t) {
		return exitUnflushed
	}
	if p.interrupted {
		p.t.Interp.Host.Signals.Die(syscall.SIGINT)
	}
	return status
}

func (p *program) prepare() (err error) {
	if p.globals, err = crossinterp.MainGlobals(p.t); err != nil {
		return err
	}
	p.t.Hold(p.globals.Value())
	return actor.Prepare(p.t, p.config.Prefix)
}

func (p *program) runSource() error {
	switch p.kind {
	case fromText:
		return p.runText()
	case fromModule:
		dir, _ := os.Getwd() // with none, nothing is added
		if dir != "" {
			actor.LeadPath(p.t, dir)
		}
		return p.runModule(p.source, true)
	case fromFile:
		return p.runPath()
	}
	return p.runStdin()
}

func (p *program) runText() error {
	t := p.t
	actor.LeadPath(p.t, "")
	if !utf8.ValidString(p.source) {
		sys.WriteStderr(t, "Unable to decode the command from the command line:\n")
	}
	text := t.FSDecode(dedent(p.source) + "\n")
	t.Hold(text)
	code, err := frontend.Compile(t, text, frontend.Options(t, "<string>", syntax.ModeExec))
	if err != nil {
		return err
	}
	t.Hold(code.Value())
	if err = p.exec(code); err != nil && !object.Matches(err, object.SystemExit) {
		// Only a traceback needs the lines, and linecache is slow to import.
		t.Hold(t.Exception(err).Value())
		_, _ = t.CallImported("linecache", names._register_code, code.Value(), text, code.Filename.Value())
	}
	return err
}

// dedent removes the margin that all the lines of text have.
func dedent(text string) string {
	margin, isFirst := "", true
	for line := range strings.Lines(text) {
		if code := strings.TrimLeft(line, " \t"); strings.TrimSpace(code) != "" && isFirst {
			margin, isFirst = line[:len(line)-len(code)], false
		} else if strings.TrimSpace(code) != "" {
			for !strings.HasPrefix(line, margin) {
				margin = margin[:len(margin)-1]
			}
		}
	}
	return strings.ReplaceAll("\n"+text, "\n"+margin, "\n")[1:]
}

func (p *program) runModule(name string, setsArgv bool) error {
	_, err := p.t.CallImported("runpy", names._run_module_as_main, p.t.FSDecode(name), object.Bool(setsArgv))
	return err
}

// runPath runs a script, or the __main__ of a folder or zip file.
func (p *program) runPath() error {
	path := p.source
	if dir, err := os.Getwd(); err == nil && !filepath.IsAbs(path) {
		path = strings.TrimSuffix(dir+"/"+path, "/.")
	}
	data, err := os.ReadFile(path)
	isArchive := bytes.Contains(data, []byte("PK\x05\x06"))
	if err != nil || isArchive {
		switch isEntry, hookErr := p.isPathEntry(path); {
		case hookErr != nil:
			return hookErr
		case isEntry:
			actor.InsertPath(p.t, path)
			return p.runModule("__main__", false)
		}
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		errno, _ := failure.Err.(syscall.Errno)
		fmt.Fprintf(os.Stderr, "%s: can't open file '%s': [Errno %d] %s\n", p.config.Options.OrigArgv[0], path, errno, object.Strerror(errno))
		return exitError(exitUsage)
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		target = path
	}
	actor.LeadPath(p.t, filepath.Dir(target))
	return p.runFile(wtf8.FromOS(path), data)
}

func (p *program) isPathEntry(path string) (bool, error) {
	pathFinder, err := p.t.ImportAttr("_frozen_importlib_external", names.PathFinder)
	if err != nil {
		return false, err
	}
	entryFinder, err := p.t.CallMethod(pathFinder, names._path_importer_cache, p.t.FSDecode(path))
	return !entryFinder.IsAbsent(), err
}

func (p *program) runFile(path string, data []byte) error {
	t, class := p.t, names.SourceFileLoader
	_, headerErr := loader.ParseHeader(data)
	isBytecode := strings.HasSuffix(path, ".pyc") || headerErr == nil
	if isBytecode {
		class = names.SourcelessFileLoader
	}
	fileLoader, err := t.CallImported("_frozen_importlib_external", class, names.__main__.Value(), t.Text(path))
	if err != nil {
		return err
	}
	p.globals.SetStr(t, names.__loader__, fileLoader)
	if !isBytecode {
		return p.runBytes(path, data)
	}
	p.setFile(path)
	code, err := t.CallMethod(fileLoader, names.get_code, names.__main__.Value())
	if err == nil {
		_, err = t.CallImported("builtins", names.exec, code, p.globals.Value())
	}
	return err
}

func (p *program) setFile(path string) {
	p.globals.SetStr(p.t, names.__file__, p.t.Text(path))
	p.globals.SetStr(p.t, names.__cached__, object.None)
}

func (p *program) runBytes(path string, data []byte) error {
	if end := bytes.IndexByte(data, '\n'); p.skipsFirstLine && end >= 0 {
		data = data[end:]
	}
	if before, _, hasNull := bytes.Cut(data, []byte{0}); hasNull {
		line := before[bytes.LastIndexByte(before, '\n')+1:]
		return frontend.Error(p.t, &syntax.Error{
			Msg: "source code cannot contain null bytes", Filename: path,
			Line: 1 + bytes.Count(before, []byte("\n")), Text: wtf8.FromOS(string(line)), HasText: true,
		})
	}
	p.setFile(path)
	source := p.t.AdoptBytes(data).Value()
	p.t.Hold(source)
	code, err := frontend.Compile(p.t, source, frontend.Options(p.t, path, syntax.ModeExec))
	if err != nil {
		return err
	}
	return p.exec(code)
}

func (p *program) exec(code *vm.Code) error {
	_, err := vm.Exec(p.t, code, p.globals, object.Null, nil)
	return err
}

func (p *program) runStdin() error {
	t := p.t
	actor.LeadPath(p.t, "")
	if p.isInteractive() {
		if err := p.greet(); err != nil {
			return err
		}
		return p.interact()
	}
	var source []byte
	for chunk := make([]byte, 64<<10); ; {
		n, err := t.Interp.Host.Descriptors.Read(t.Sched, 0, chunk)
		if err != nil {
			return err
		}
		if source = append(source, chunk[:n]...); n == 0 {
			return p.runBytes("<stdin>", source)
		}
	}
}

// statusOf reports what ended the program, and returns the exit status for it.
func (p *program) statusOf(err error) int {
	t := p.t
	if status, ok := err.(exitError); ok || err == nil {
		return int(status)
	}
	exc := t.Exception(err)
	t.Hold(exc.Value())
	sys.Flush(t)
	if !exc.Value().IsA(object.SystemExit) || t.Interp.Options.Inspect {
		p.interrupted = exc.Value().IsA(object.KeyboardInterrupt) && !t.Interp.Options.Inspect
		sys.ReportUncaught(t, exc)
		return exitFailure
	}
	code, _ := t.LookupAttr(exc.Value(), names.code)
	switch {
	case code.IsAbsent():
		return 0
	case code.IsInt():
		if status, err := t.ToInt(code); err == nil {
			return status
		}
		return -1
	}
	message, _ := t.StrText(code) // as in CPython, a failure prints an empty line
	sys.WriteStderr(t, message+"\n")
	return exitFailure
}
