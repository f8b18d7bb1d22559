package importlib

import (
	"fmt"
	"strings"
	"time"

	"github.com/subpy/subpy/internal/engine/object"
)

// report writes a line to sys.stderr.
func (r *run) report(line string) {
	if stderr := r.setting(names.stderr); !stderr.IsNone() {
		r.method(stderr, names.write, r.str(line+"\n"))
	}
}

// verbose reports a step, if the option -v was given level times.
func (r *run) verbose(level int, format string, args ...any) {
	if r.t.Interp.Options.Verbose < level {
		return
	}
	line := r.format(format, args...)
	if !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "import ") {
		line = "# " + line
	}
	r.report(line)
}

//py:function bootstrap._verbose_message(message, *args, verbosity=1)
func verboseMessage(t *object.Thread, message *object.Str, args []object.Value, level int) error {
	if t.Interp.Options.Verbose < level {
		return nil
	}
	r := begin(t)
	r.verbose(level, "%s", r.text(r.method(message.Value(), names.format, args...)))
	return r.finish()
}

// An importTimer writes the table of -X importtime.
type importTimer struct {
	depth    int
	children time.Duration // spent in the imports that the innermost one has made
	headed   bool
}

// start begins to time an import, if the option asks for it.
func (timer *importTimer) start(t *object.Thread, name *object.Str) (stop func()) {
	if !t.Interp.Options.XFlag("importtime") {
		return func() {}
	}
	const stderr = 2 // not sys.stderr, whose use may import
	write := func(format string, args ...any) {
		_, _ = t.Interp.Host.Descriptors.Write(t.Sched, stderr, fmt.Appendf(nil, format, args...))
	}
	if !timer.headed {
		timer.headed = true
		write("import time: self [us] | cumulative | imported package\n")
	}
	began, siblings := time.Now(), timer.children
	timer.depth, timer.children = timer.depth+1, 0
	return func() {
		total := time.Since(began)
		timer.depth--
		write("import time: %9d | %10d | %*s%s\n", (total - timer.children).Microseconds(), total.Microseconds(), 2*timer.depth, "", name)
		timer.children = siblings + total
	}
}
