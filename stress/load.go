package stress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/subpy/subpy/runtime"
)

// LoadConfig describes a run of [Load].
type LoadConfig struct {
	// Stdlib is the standard library, as in [runtime.Config]. It is required.
	Stdlib fs.FS

	// Modules are imported from a temporary copy of the folders in Path, or from the standard
	// library. With no Modules, Load generates a tree.
	Modules, Path []string

	// Duration is how long the load lasts. Zero means 30 seconds.
	Duration time.Duration

	// Interpreters is how many work at once, and Threads how many import in each. Zero means 8 and 4.
	Interpreters, Threads int

	// Logger is told of internal panics, with their stacks. Nil logs nothing.
	Logger *slog.Logger
}

// Load tests subpy itself, with no scheduler: many interpreters and threads import while sources
// are edited, .pyc files damaged, caches invalidated and interpreters closed. The modules see only
// the copy of their files, and no network.
//
// Leaks are measured on the whole process, so nothing else should run in it meanwhile. If ctx ends
// under load, the report covers the time until then. An error means that there was no test, as when
// a module cannot be imported at all, which gives an *interp.Error.
func Load(ctx context.Context, c LoadConfig) (report *LoadReport, err error) {
	l, err := newLoad(ctx, c)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, l.close()) }()

	// The first fifth fills the caches, so that what grows afterwards is a leak.
	warmUp := l.Duration / 5
	before := measureUsage()
	if err := l.hammer(ctx, warmUp); err != nil {
		return nil, err
	}
	before.Heap = measureUsage().Heap
	cached := l.rt.Stats().CodeCache.Size
	if err := l.hammer(ctx, l.Duration-warmUp); err != nil {
		return nil, err
	}
	after, stats := settledUsage(before), l.rt.Stats()
	l.tally.checkLeaks(before, after, stats.CodeCache.Size-cached)
	if stats.Panics > 0 {
		l.tally.violate(noPanic, fmt.Sprintf("a panic retired %d interpreters", stats.Panics))
	}
	return l.tally.finish(before, after, stats.Started), nil
}

// A load is one run of Load.
type load struct {
	LoadConfig
	tree  *loadTree
	rt    *runtime.Runtime
	tally loadTally
}

func newLoad(ctx context.Context, c LoadConfig) (*load, error) {
	switch {
	case c.Stdlib == nil:
		return nil, errors.New("a load needs the standard library")
	case c.Duration < 0 || c.Interpreters < 0 || c.Threads < 0:
		return nil, errors.New("a count or a time cannot be negative")
	case len(c.Modules) == 0 && len(c.Path) > 0:
		return nil, errors.New("a path needs modules to import from it")
	}
	c.Duration, c.Interpreters, c.Threads = cmp.Or(c.Duration, 30*time.Second), cmp.Or(c.Interpreters, 8), cmp.Or(c.Threads, 4)
	tree, err := newLoadTree(c.Path, c.Modules)
	if err != nil {
		return nil, err
	}
	l := &load{LoadConfig: c, tree: tree}
	codeSize, err := l.survey(ctx)
	if err == nil {
		// The cache holds the modules, but not their many edits, so it evicts too.
		l.rt, err = runtime.New(runtime.Config{Stdlib: c.Stdlib, CodeCache: 2 * codeSize, Logger: c.Logger})
	}
	if err != nil {
		return nil, errors.Join(err, tree.remove())
	}
	return l, nil
}

// survey imports the modules undisturbed, to learn which sources they use and the size of their code.
func (l *load) survey(ctx context.Context) (codeSize int64, err error) {
	rt, err := runtime.New(runtime.Config{Stdlib: l.Stdlib, Logger: l.Logger})
	if err != nil {
		return 0, err
	}
	defer rt.Close()
	ctx, cancel := context.WithTimeout(ctx, loadPatience)
	defer cancel()
	files, err := surveySources(ctx, rt, l.tree)
	if err != nil {
		return 0, fmt.Errorf("importing with no load: %w", err)
	}
	return rt.Stats().CodeCache.Size, l.tree.track(files)
}

// hammer applies the load for a time, and leaves no interpreter open.
func (l *load) hammer(ctx context.Context, d time.Duration) error {
	start := time.Now()
	ctx, cancel := context.WithTimeout(ctx, d)
	defer cancel()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return l.disturb(ctx) })
	for id := range l.Interpreters {
		group.Go(func() error { return (&loadWorker{load: l, id: id}).work(ctx) })
	}
	err := group.Wait()
	l.tally.update(func(r *LoadReport) { r.Seconds += time.Since(start).Seconds() })
	return err
}

// disturb edits sources and damages .pyc files until ctx ends.
func (l *load) disturb(ctx context.Context) error {
	const pause = 5 * time.Millisecond
	for len(l.tree.sources) > 0 && ctx.Err() == nil {
		if err := l.tree.edit(l.tree.anySource()); err != nil {
			return err
		}
		damaged, err := l.tree.damage(l.tree.anySource())
		if err != nil {
			return err
		}
		l.tally.update(func(r *LoadReport) {
			r.Edits++
			if damaged {
				r.DamagedPycs++
			}
		})
		time.Sleep(pause)
	}
	return nil
}

func (l *load) close() error { return errors.Join(l.rt.Close(), l.tree.remove()) }
