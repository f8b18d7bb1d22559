package interp

import (
	"context"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/engine/object"
)

// A suspension is a request that has become a task of the running loop. An Async function that calls a coroutine
// function gets one, since its request is served inside that loop and cannot wait there.
type suspension struct {
	task   *Object
	done   chan struct{}
	cancel *summons
}

func (*suspension) Error() string { return "the request is suspended" }

// suspend returns a *suspension, or an error.
func suspend(t *object.Thread, coroutine object.Value, worksFor *ceval.Caller) error {
	defer t.Sched.SetCaller(t.Sched.SetCaller(worksFor)) // the task outlives the request
	loop, err := t.CallImported("asyncio", names.get_running_loop)
	if err != nil {
		return err
	}
	task, err := t.CallMethod(loop, names.create_task, coroutine)
	if err != nil {
		return err
	}
	t.Hold(task)
	done := make(chan struct{}, 1)
	notify := &object.FuncDef{Name: "notify", Kind: object.KindFunction, IsHosted: true}
	notify.Call = func(*object.Thread, object.Value, []object.Value, *object.Tuple) (object.Value, error) {
		select {
		case done <- struct{}{}:
		default:
		}
		return object.None, nil
	}
	if _, err := t.CallMethod(task, names.add_done_callback, t.NewBuiltin(notify, object.Null).Value()); err != nil {
		return err
	}
	cancel, err := t.GetAttr(task, names.cancel)
	if err != nil {
		return err
	}
	return &suspension{newObject(t, task), done, newSummons(t, loop, cancel)}
}

// resume waits for the task, and finishes the request with its result.
func (s *suspension) resume(ctx context.Context, a *actor.Actor, r request) error {
	defer s.task.Release()
	select {
	case <-s.done:
		s.cancel.withdraw()
	case <-ctx.Done():
		s.cancel.send()
		return context.Cause(ctx)
	case <-a.Aborted():
		return ErrClosed
	}
	r.compute = func(t *object.Thread) (object.Value, error) {
		task, err := s.task.valueIn(t)
		if err != nil {
			return object.Null, err
		}
		result, err := t.CallMethod(task, names.result)
		return result, withoutPlumbing(t, err)
	}
	return perform(ctx, a, r)
}
