package runtime

import (
	"context"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/subpy/subpy/internal/engine/importlib/snapshot"
	"github.com/subpy/subpy/interp"
)

const (
	defaultSetupTimeout    = time.Minute
	defaultTeardownTimeout = time.Minute

	// setupSlack is how many times longer than the first set-ups a replacement's may take. It runs beside jobs.
	setupSlack = 4
)

// A generation is the interpreters of one reload, and their replacements.
type generation struct {
	code     *snapshot.Snapshot
	template *Template // nil without Preload

	life context.Context // ends when another takes over, or the pool is closed
	end  context.CancelFunc

	granted time.Duration // the time that its first set-ups were given, at most the default

	mu      sync.Mutex
	slowest time.Duration // of those set-ups; it does not change once the generation is current
}

// newGeneration takes the context of its first set-ups.
func newGeneration(ctx context.Context, c *interp.Config) *generation {
	g := &generation{code: snapshot.New(func(name string) bool { return canWrite(c, name) }), granted: defaultSetupTimeout}
	if deadline, ok := ctx.Deadline(); ok {
		g.granted = min(g.granted, time.Until(deadline))
	}
	return g
}

// closeTemplate is for a generation that will start no more interpreters.
func (g *generation) closeTemplate() {
	if g.template != nil {
		g.template.Close()
	}
}

// canWrite reports whether an interpreter has the right to change the file at an absolute path.
func canWrite(c *interp.Config, name string) bool {
	name = path.Clean(name)
	isWritable, longest := c.HostFiles, -1
	for _, m := range c.Mounts {
		at := strings.TrimSuffix(path.Clean(m.At), "/")
		if rest, ok := strings.CutPrefix(name, at); ok && (rest == "" || rest[0] == '/') && len(at) > longest {
			isWritable, longest = m.Writable, len(at)
		}
	}
	return isWritable
}

func (g *generation) noteSetup(took time.Duration) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.slowest = max(g.slowest, took)
}

// setupTimeouts returns the default time for a replacement's first attempt, and the most for a later one.
func (g *generation) setupTimeouts() (first, most time.Duration) {
	needed := setupSlack * g.slowest
	return max(g.granted, needed), max(defaultSetupTimeout, needed)
}

// withTimeout is context.WithTimeout, except that a negative limit means none.
func withTimeout(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if limit < 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, limit)
}
