package main

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"strings"
	"sync"
	"time"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

// A budget is what one script may use.
type budget struct {
	limits  interp.Limits
	elapsed time.Duration // with the time that it spends waiting
	files   int64         // bytes
}

// A runner runs each script in a copy of one template.
type runner struct {
	template *runtime.Template
	tools    func() map[string]any
	budget   budget
	stub     string
}

// warmUp does in the template what each copy would otherwise do for itself.
const warmUp = `
for name in "asyncio collections csv datetime json pathlib re statistics tempfile tools".split():
    __import__(name)
del name
await __import__("asyncio").sleep(0)
`

// newRunner returns a runner that lasts as long as rt.
func newRunner(ctx context.Context, rt *runtime.Runtime, tools func() map[string]any, b budget) (*runner, error) {
	module, err := interp.NewModule("tools", tools())
	if err != nil {
		return nil, err
	}
	in, err := rt.NewInterpreter(ctx, interp.Config{Modules: []*interp.Module{module}})
	if err != nil {
		return nil, err
	}
	defer in.Close()
	if _, err := interp.Run[any](ctx, in, warmUp); err != nil {
		return nil, err
	}
	template, err := rt.NewTemplate(ctx, in)
	return &runner{template, tools, b, module.Stub()}, err
}

// An outcome is all that a script did.
type outcome struct {
	Value      json.RawMessage   `json:"value"`
	Output     string            `json:"output"`
	Files      map[string][]byte `json:"files"` // its regular files, in base64
	CPUSeconds float64           `json:"cpu_seconds"`

	Error     string `json:"error,omitempty"`
	Traceback string `json:"traceback,omitempty"`
	Limit     string `json:"limit,omitempty"` // the part of the budget that ran out
}

// run returns an error only for a failure that is not the script's.
func (r *runner) run(ctx context.Context, script string) (result outcome, err error) {
	module, err := interp.NewModule("tools", r.tools())
	if err != nil {
		return result, err
	}
	var output transcript
	scratch := interp.NewScratch(r.budget.files)
	in, err := r.template.NewInterpreter(ctx, interp.Config{
		Modules: []*interp.Module{module},
		Mounts:  []interp.Mount{{At: "/tmp", FS: scratch, Writable: true}},
		Dir:     "/tmp",
		Stdout:  &output, Stderr: &output,
		Limits: r.budget.limits,
	})
	if err != nil {
		return result, err
	}
	ctx, cancel := context.WithTimeout(ctx, r.budget.elapsed)
	defer cancel()
	result.Value, err = interp.Run[json.RawMessage](ctx, in, script)
	result.explain(errors.Join(err, in.Close())) // closing completes the files that the script left open
	result.Output, result.CPUSeconds = output.String(), in.Stats().CPU.Seconds()
	result.Files, err = readAll(scratch)
	return result, err
}

func (o *outcome) explain(err error) {
	if err == nil {
		return
	}
	o.Error = err.Error()
	if e, ok := errors.AsType[*interp.Error](err); ok {
		o.Traceback = e.Traceback()
	}
	if e, ok := errors.AsType[*interp.LimitError](err); ok {
		o.Limit = e.Limit
	} else if errors.Is(err, context.DeadlineExceeded) {
		o.Limit = "Elapsed"
	}
}

func readAll(tree fs.FS) (map[string][]byte, error) {
	files := map[string][]byte{}
	return files, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[name], err = fs.ReadFile(tree, name)
		}
		return err
	})
}

// A transcript has a lock, since a script that is stopped does not wait for its last write.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (t *transcript) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(data)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}
