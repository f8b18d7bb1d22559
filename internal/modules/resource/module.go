// Package resource is the module resource. Only the owner of the process can change a limit.
package resource

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/preexec"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module defines resource.
var Module = &object.ModuleDef{
	Name:      "resource",
	Doc:       "The limits of the process, and what it has used.",
	Functions: preexec.Guard("resource", append(functions, systemFunctions...), childFunctions, "getpagesize"),
	Types:     []*object.Type{usageType},
	Constants: addConstants,
}

func addConstants(add func(string, object.Value)) {
	add("error", object.OSError.Value())
	add("RLIM_INFINITY", limitValue(unix.RLIM_INFINITY))
	add("RLIMIT_AS", object.Int(unix.RLIMIT_AS))
	add("RLIMIT_CORE", object.Int(unix.RLIMIT_CORE))
	add("RLIMIT_CPU", object.Int(unix.RLIMIT_CPU))
	add("RLIMIT_DATA", object.Int(unix.RLIMIT_DATA))
	add("RLIMIT_FSIZE", object.Int(unix.RLIMIT_FSIZE))
	add("RLIMIT_MEMLOCK", object.Int(unix.RLIMIT_MEMLOCK))
	add("RLIMIT_NOFILE", object.Int(unix.RLIMIT_NOFILE))
	add("RLIMIT_NPROC", object.Int(unix.RLIMIT_NPROC))
	add("RLIMIT_RSS", object.Int(unix.RLIMIT_RSS))
	add("RLIMIT_STACK", object.Int(unix.RLIMIT_STACK))
	add("RUSAGE_SELF", object.Int(unix.RUSAGE_SELF))
	add("RUSAGE_CHILDREN", object.Int(unix.RUSAGE_CHILDREN))
	addSystemConstants(add)
}

var usageType = object.NewStructSequence("resource.struct_rusage", []string{
	"ru_utime", "ru_stime", "ru_maxrss", "ru_ixrss", "ru_idrss", "ru_isrss", "ru_minflt", "ru_majflt",
	"ru_nswap", "ru_inblock", "ru_oublock", "ru_msgsnd", "ru_msgrcv", "ru_nsignals", "ru_nvcsw", "ru_nivcsw",
}, 16)

// Usage returns u as a struct_rusage.
func Usage(t *object.Thread, u *syscall.Rusage) object.Value {
	fields := []object.Value{object.Float(float64(u.Utime.Nano()) / 1e9), object.Float(float64(u.Stime.Nano()) / 1e9)}
	for _, count := range []int64{
		u.Maxrss, u.Ixrss, u.Idrss, u.Isrss, u.Minflt, u.Majflt, u.Nswap, u.Inblock, u.Oublock, u.Msgsnd, u.Msgrcv, u.Nsignals, u.Nvcsw, u.Nivcsw,
	} {
		fields = append(fields, object.Int(count))
	}
	return t.NewStructSequence(usageType, fields...)
}

//py:function getrusage(who, /)
//py:doc Return what the process, or its ended children, have used.
func getUsage(t *object.Thread, who int32) (object.Value, error) {
	usage, err := t.Interp.Host.Process.Usage(int(who))
	if err == syscall.EINVAL {
		return object.Null, t.ValueErrorf("invalid who parameter")
	}
	return Usage(t, &usage), t.OSError(err)
}

//py:function getpagesize()
func pageSize() int { return unix.Getpagesize() }

// A kind is one of the RLIMIT numbers.
type kind int

func toKind(t *object.Thread, v object.Value) (kind, error) {
	n, err := t.ToInt32(v)
	if err == nil && (n < 0 || n >= kindCount) {
		err = t.ValueErrorf("invalid resource specified")
	}
	return kind(n), err
}

func limitValue(n uint64) object.Value { return object.Int(int64(n)) }

func limitPair(t *object.Thread, limit unix.Rlimit) object.Value {
	return t.Pack(limitValue(limit.Cur), limitValue(limit.Max))
}

func parseLimit(t *object.Thread, pair object.Value) (*unix.Rlimit, error) {
	items, err := t.TupleOf(pair)
	if err != nil {
		return nil, err
	}
	if len(items.Items) != 2 {
		return nil, t.ValueErrorf("expected a tuple of 2 integers")
	}
	defer t.Release(t.Hold(items.Value()))
	soft, err := t.ToInt64(items.Items[0])
	if err != nil {
		return nil, err
	}
	hard, err := t.ToInt64(items.Items[1])
	return &unix.Rlimit{Cur: uint64(soft), Max: uint64(hard)}, err
}

//py:function getrlimit(resource, /)
//py:doc Return a soft and a hard limit.
func getLimit(t *object.Thread, resource kind) (object.Value, error) {
	limit, err := t.Interp.Host.Process.Limit(int(resource))
	return limitPair(t, limit), t.OSError(err)
}

//py:function setrlimit(resource, limits, /)
//py:doc Set a soft and a hard limit.
func setLimit(t *object.Thread, resource kind, pair object.Value) error {
	if err := t.Audit("resource.setrlimit", object.Int(resource), pair); err != nil {
		return err
	}
	limit, err := parseLimit(t, pair)
	if err != nil {
		return err
	}
	if !t.Interp.Host.Process.Owned() {
		return t.OSError(syscall.EPERM)
	}
	return ownLimitError(t, unix.Setrlimit(int(resource), limit))
}

// ownLimitError is limitError for a process that sets a limit of its own.
func ownLimitError(t *object.Thread, err error) error {
	if err == syscall.EPERM {
		return t.ValueErrorf("not allowed to raise maximum limit")
	}
	return limitError(t, err)
}

func limitError(t *object.Thread, err error) error {
	if err == syscall.EINVAL {
		return t.ValueErrorf("current limit exceeds maximum limit")
	}
	return t.OSError(err)
}

//py:function linux.prlimit(pid, resource, limits=None, /)
//py:doc Return the limits of any process, and optionally change them.
func processLimit(t *object.Thread, pid int32, resource kind, pair object.Value) (_ object.Value, err error) {
	if err := t.Audit("resource.prlimit", object.Int(pid), object.Int(resource), pair.Or(object.None)); err != nil {
		return object.Null, err
	}
	var wanted *unix.Rlimit
	if !pair.IsAbsent() {
		if wanted, err = parseLimit(t, pair); err != nil {
			return object.Null, err
		}
	}
	var old unix.Rlimit
	err = t.Interp.Host.Process.AsOwner(func() error { return prlimit(int(pid), int(resource), wanted, &old) })
	return limitPair(t, old), limitError(t, err)
}
