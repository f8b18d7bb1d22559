package actor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/io"
	"github.com/subpy/subpy/internal/modules/sys"
)

// Close does not wait for scripts, but must not lose what they have written without saying so.

// ErrUnfinished says that a file was not completed or a finalizer was cut short, as an interpreter ended.
var ErrUnfinished = errors.New("interpreter was closed with work unfinished")

const (
	// finalizerGrace bounds one finalizer, so that a slow one does not take the time of the rest.
	finalizerGrace = 250 * time.Millisecond
	// closingGrace bounds them all. Streams, which hold data, get as much again.
	closingGrace = time.Second
)

// salvage flushes files and runs finalizers, after all threads have been stopped.
func (a *Actor) salvage(t *object.Thread) error {
	began := time.Now()
	within := func(step func()) {
		ctx, cancel := context.WithTimeout(context.Background(), finalizerGrace)
		defer cancel()
		defer t.Sched.SetContext(t.Sched.SetContext(ctx))
		step()
	}
	within(func() { sys.Flush(t) })
	within(func() { collector.FlushAll(t) })
	t.Interp.Finalizing = true
	within(func() { t.RunDroppedCallbacks() })
	t.FinalizeAll(func(v object.Value, end func() error) bool {
		if late := time.Since(began); late > 2*closingGrace || late > closingGrace && !io.IsStream(v) {
			a.losses.add(fmt.Sprintf("there was no time for the finalizer of a %s", v.Type().FullName()))
			return true
		}
		within(func() { a.noteEnd(t, v, end()) })
		return true
	})
	within(func() { sys.Flush(t) })
	return nil
}

// noteEnd records a finalizer that was cut short, and a stream that could not be closed. Other failures are the script's own affair.
func (a *Actor) noteEnd(t *object.Thread, v object.Value, err error) {
	switch name := v.Type().FullName(); {
	case t.Sched.Err() != nil:
		a.losses.add(fmt.Sprintf("the finalizer of a %s was cut short", name))
	case err != nil && io.IsStream(v):
		exc := t.Exception(err).Value()
		defer t.Release(t.Hold(exc))
		reason, _ := t.StrText(exc) // the class says enough
		a.losses.add(fmt.Sprintf("a %s could not be closed: %s: %s", name, exc.TypeName(), reason))
	}
}

// losses describes the first few things that were left unfinished, and counts them all.
type losses struct {
	first []string
	count int
}

func (l *losses) add(description string) {
	const described = 3
	if l.count++; len(l.first) < described && !slices.Contains(l.first, description) {
		l.first = append(l.first, description)
	}
}

func (l *losses) err(id int64) error {
	if l.count == 0 {
		return nil
	}
	return fmt.Errorf("%w (interpreter %d, %d in all): %s", ErrUnfinished, id, l.count, strings.Join(l.first, "; "))
}
