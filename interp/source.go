package interp

import (
	"context"
	"errors"
	"iter"
	"reflect"
	"slices"
	"sync"

	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/engine/object"
)

// A source is a Go iterator, channel or file that Python uses. Its operations may block, so they run as Go functions do.
// One whose script has left goes on, and what it gets is kept for the next that asks.
type source struct {
	pull  func(context.Context) (item, error) // errEnded is the end, and nil with no error is nothing yet
	stop  func() error                        // may be nil
	scope scope                               // whose lease is the source's own, or that of the function that returned it

	life context.Context // is done once it is closed
	end  context.CancelFunc

	gate     chan struct{} // is full during an operation
	stopping sync.Once
	stopped  error

	mu      sync.Mutex
	ready   bool // next has not been taken
	next    item
	failure error // comes in place of next
}

// An item is one value, or the two of an iter.Seq2.
type item []reflect.Value

// errEnded is not io.EOF, which an iterator may yield as an error.
var errEnded = errors.New("the stream has ended")

func (e *encoder) newSource(pull func(context.Context) (item, error), stop func() error) *source {
	s := &source{pull: pull, stop: stop, gate: make(chan struct{}, 1)}
	if e.scope != nil {
		s.scope = *e.scope
	}
	if s.scope.lease == nil {
		s.scope.lease = actor.NewLease(e.t)
	} else {
		s.scope.lease.Retain()
	}
	s.life, s.end = context.WithCancel(s.scope.lease)
	context.AfterFunc(s.life, func() {
		s.scope.lease.Release(context.Canceled) // which should end an operation that is still running
		s.gate <- struct{}{}
		defer func() { <-s.gate }()
		s.stopOnce()
	})
	return s
}

func (s *source) stopOnce() {
	s.stopping.Do(func() {
		if s.stop != nil {
			attempt(&s.stopped, s.stop)
		}
	})
}

// exclusively calls f once no other operation is running, unless ctx ends first.
func (s *source) exclusively(ctx context.Context, f func()) {
	select {
	case s.gate <- struct{}{}:
		defer func() { <-s.gate }()
		s.scope.lease.Join(ctx)
		f()
	case <-ctx.Done():
	}
}

// fill gets the next item, unless there is one.
func (s *source) fill(ctx context.Context) {
	s.exclusively(ctx, func() {
		s.mu.Lock()
		isReady := s.ready
		s.mu.Unlock()
		if isReady {
			return
		}
		var next item
		failure := context.Cause(s.life)
		defer func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.ready, s.next, s.failure = next != nil || failure != nil, next, failure
		}()
		if failure == nil {
			attempt(&failure, func() (err error) { next, err = s.pull(ctx); return err })
		}
	})
}

// take returns what fill got, or nil and no error if that was nothing.
func (s *source) take() (next item, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	next, err = s.next, s.failure
	s.ready, s.next, s.failure = false, nil, nil
	return next, err
}

// wait returns the next item. The failure is the source's own, and err the script's.
func (s *source) wait(t *object.Thread) (next item, failure, err error) {
	for next, failure = s.take(); next == nil && failure == nil && err == nil; {
		if err = actor.CallOut(t, s.fill); err == nil {
			next, failure = s.take()
		}
	}
	return next, failure, err
}

// close stops the source, and waits for that unless an operation is still running.
func (s *source) close(t *object.Thread) error {
	defer s.end()
	if s.stop == nil || s.life.Err() != nil || len(s.gate) > 0 || t.Sched.Err() != nil {
		return nil
	}
	if err := actor.CallOut(t, func(ctx context.Context) { s.exclusively(ctx, s.stopOnce) }); err != nil {
		return err
	}
	if s.stopped != nil {
		return s.scope.home.importError(t, s.stopped)
	}
	return nil
}

// isSequence reports whether Python sees a type as an iterator.
func isSequence(typ reflect.Type) bool {
	return typ.Kind() == reflect.Chan && typ.ChanDir() != reflect.SendDir || typ.Kind() == reflect.Func && (typ.CanSeq() || typ.CanSeq2())
}

// yielded returns the types of the parts of a sequence's items, and whether an error goes with them.
func yielded(sequence reflect.Type) (parts []reflect.Type, canFail bool) {
	if sequence.Kind() == reflect.Chan {
		return []reflect.Type{sequence.Elem()}, false
	}
	if parts = slices.Collect(sequence.In(0).Ins()); len(parts) == 1 {
		return parts, false
	}
	return cutError(parts)
}

// mayHoldStream reports whether a value of some type could lead to an iterator or a file.
func mayHoldStream(typ reflect.Type, outer []reflect.Type) bool {
	switch {
	case typ == errorType || typ == objectType || typ == queueType || typ == exposedType || slices.Contains(outer, typ):
		return false
	case typ.Kind() == reflect.Interface || isSequence(typ) || isFile(typ):
		return true
	}
	outer = append(outer, typ)
	switch typ.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return mayHoldStream(typ.Elem(), outer)
	case reflect.Struct:
		return slices.ContainsFunc(formOf(typ).fields, func(f field) bool { return mayHoldStream(typ.FieldByIndex(f.index).Type, outer) })
	}
	return false
}

func (e *encoder) sourceOfChannel(channel reflect.Value) (s *source) {
	s = e.newSource(func(ctx context.Context) (item, error) {
		chosen, v, isOpen := reflect.Select([]reflect.SelectCase{
			{Dir: reflect.SelectRecv, Chan: channel},
			{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(ctx.Done())},
			{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(s.life.Done())},
		})
		switch {
		case chosen > 0:
			return nil, nil
		case !isOpen:
			return nil, errEnded
		}
		return item{v}, nil
	}, nil)
	return s
}

func (e *encoder) sourceOfSeq(seq reflect.Value) *source {
	parts, canFail := yielded(seq.Type())
	var next func() (item, bool)
	stop := func() {}
	return e.newSource(func(context.Context) (item, error) {
		if next == nil {
			next, stop = iter.Pull(itemsOf(seq))
		}
		v, ok := next()
		switch {
		case !ok:
			return nil, errEnded
		case canFail && !v[1].IsNil():
			return nil, v[1].Interface().(error)
		}
		return v[:len(parts)], nil
	}, func() error { stop(); return nil })
}

func itemsOf(seq reflect.Value) iter.Seq[item] {
	return func(yield func(item) bool) {
		seq.Call([]reflect.Value{reflect.MakeFunc(seq.Type().In(0), func(parts []reflect.Value) []reflect.Value {
			return []reflect.Value{reflect.ValueOf(yield(slices.Clone(parts)))}
		})})
	}
}
