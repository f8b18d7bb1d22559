package asyncio

import (
	"strconv"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
	"github.com/subpy/subpy/internal/modules/contextvars"
)

//py:type _asyncio.Task base=futureType subclassable dict weakref generic
//py:doc A future that runs a coroutine.
type task struct {
	future
	coroutine object.Value `py:"_coro"`
	context   object.Value
	name      object.Value // a number stands for Task-N
	waiter    object.Value `py:"_fut_waiter"` // the future that it is waiting for
	waker     *waker
	caller    *ceval.Caller `walk:"shared" copy:"reset"` // whose work made it

	cancelRequests int
	mustCancel     bool `py:"_must_cancel"` // the next step is to throw CancelledError
	isStopping     bool // it is cleaning up after the thread was stopped, which a cancellation would cut short
	warnsIfLost    bool

	isListed bool // all_tasks is to consider it
	hasEntry bool // state.tasks refers to it
}

//py:new Task(*args, **kwargs)
func newTask(t *object.Thread, cls *object.Type, _ object.Args) *task {
	return object.New[task](t, cls)
}

//py:init (coro, *, loop=None, name=None, context=None, eager_start=False)
func (k *task) init(t *object.Thread, coroutine, loop, name, context object.Value, isEager bool) (err error) {
	k.warnsIfLost = false
	if err := k.future.init(t, loop); err != nil {
		return err
	}
	if err := checkCoroutine(t, coroutine); err != nil {
		return err
	}
	if context.IsNone() {
		context = contextvars.CopyContext(t)
	}
	k.caller = t.Sched.Caller()
	k.coroutine, k.context, k.waiter, k.cancelRequests, k.mustCancel = coroutine, context, object.Null, 0, false
	if s := stateKey.Get(t); name.IsNone() {
		s.lastTask++
		k.name = object.Int(s.lastTask)
	} else if err := k.setName(t, name); err != nil {
		return err
	}
	if k.warnsIfLost = true; isEager {
		if isEager, err = ask(t, k.loop, names.is_running); err != nil {
			return err
		}
	}
	if isEager {
		return k.startEagerly(t)
	}
	if err := k.scheduleStep(t, nil); err != nil {
		return err
	}
	return k.list(t)
}

func checkCoroutine(t *object.Thread, v object.Value) error {
	if v.Is(vm.CoroutineType) {
		return nil
	}
	answer, err := t.CallImported("asyncio.coroutines", names.iscoroutine, v)
	if err != nil {
		return err
	}
	if ok, err := t.Truth(answer); ok || err != nil {
		return err
	}
	return t.TypeErrorf("a coroutine was expected, got %s", v)
}

//py:method cancel(msg=None)
//py:doc Have CancelledError raised in the coroutine, which may catch it. Return False if the task is done.
func (k *task) requestCancel(t *object.Thread, message object.Value) (bool, error) {
	if k.isUnseen = false; k.phase != pending {
		return false, nil
	}
	if k.cancelRequests++; k.isStopping {
		return true, nil
	}
	if isPassedOn, err := k.cancelWaiter(t, message); isPassedOn || err != nil {
		return true, err
	}
	k.mustCancel, k.cancelMessage = true, message
	return true, nil
}

// cancelWaiter cancels the future that the task is waiting for, and reports whether it could.
func (k *task) cancelWaiter(t *object.Thread, message object.Value) (bool, error) {
	if k.waiter.IsNull() {
		return false, nil
	}
	if err := t.Enter(); err != nil { // tasks can wait for each other in a chain, or a ring
		return false, err
	}
	defer t.Leave()
	answer, err := callWithKeyword(t, k.waiter, names.cancel, messageKeyword, message)
	if err != nil {
		return false, err
	}
	return t.Truth(answer)
}

//py:method cancelling()
//py:doc Return the number of calls to cancel, less those to uncancel.
func (k *task) cancelling() int { return k.cancelRequests }

//py:method uncancel()
//py:doc Withdraw one request to cancel, and return how many are left.
func (k *task) uncancel() int {
	if k.cancelRequests > 0 {
		k.cancelRequests--
		k.mustCancel = k.mustCancel && k.cancelRequests > 0
	}
	return k.cancelRequests
}

//py:method set_result(result, /)
func (*task) refuseResult(t *object.Thread, _ object.Value) error {
	return t.Errorf(object.RuntimeError, "Task does not support set_result operation")
}

//py:method set_exception(exception, /)
func (*task) refuseException(t *object.Thread, _ object.Value) error {
	return t.Errorf(object.RuntimeError, "Task does not support set_exception operation")
}

//py:method get_coro()
//py:doc Return the coroutine, or None if it finished eagerly.
func (k *task) getCoroutine() object.Value { return k.coroutine.Or(object.None) }

//py:method get_context()
//py:doc Return the context that the coroutine runs in.
func (k *task) getContext() object.Value { return k.context.Or(object.None) }

//py:method get_name()
//py:doc Return the task's name.
func (k *task) getName(t *object.Thread) object.Value {
	if k.name.IsSmallInt() {
		k.name = t.Text("Task-" + strconv.FormatInt(k.name.SmallInt(), 10))
	}
	return k.name.Or(object.None)
}

//py:method set_name(value, /)
//py:doc Name the task str(value).
func (k *task) setName(t *object.Thread, v object.Value) error {
	name, err := t.Str(v)
	if err == nil {
		k.name = name.Value()
	}
	return err
}

//py:method get_stack(*, limit=None)
//py:doc Return the frame where the coroutine is suspended, or those of its traceback.
func (k *task) getStack(t *object.Thread, limit object.Value) (object.Value, error) {
	return t.CallImported("asyncio.base_tasks", names._task_get_stack, k.Value(), limit)
}

//py:method print_stack(*, limit=None, file=None)
//py:doc Print the frames of get_stack.
func (k *task) printStack(t *object.Thread, limit, file object.Value) (object.Value, error) {
	return t.CallImported("asyncio.base_tasks", names._task_print_stack, k.Value(), limit, file)
}

//py:getter _log_destroy_pending
func (k *task) logDestroyPending() bool { return k.warnsIfLost }

//py:setter _log_destroy_pending
func (k *task) setLogDestroyPending(t *object.Thread, v object.Value) error {
	return setFlag(t, &k.warnsIfLost, v)
}

//py:slot Repr
func (k *task) repr(t *object.Thread) (object.Value, error) {
	return t.CallImported("asyncio.base_tasks", names._task_repr, k.Value())
}

//py:slot Finalize
func (k *task) finalize(t *object.Thread) error {
	if k.phase != pending || !k.warnsIfLost {
		return k.future.finalize(t)
	}
	context := t.NewDict()
	context.SetStr(t, names.task, k.Value())
	context.SetStr(t, names.message, t.Text("Task was destroyed but it is pending!"))
	return k.report(t, context)
}
