package wasi

import (
	"math"
	"slices"
	"strings"
	"syscall"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host"
)

// args returns sys.argv.
func (g *Guest) args() (args []string, err error) {
	t := g.Thread
	argv := t.Interp.Sys.Get(names.argv)
	if argv.IsAbsent() {
		return nil, nil
	}
	items, err := t.TupleOf(argv)
	if err != nil {
		return nil, err
	}
	defer t.Release(t.Hold(items.Value()))
	for _, item := range items.Items {
		arg, err := g.arg(item)
		if err != nil {
			return nil, err
		}
		args = append(args, arg)
	}
	return args, nil
}

func (g *Guest) arg(v object.Value) (string, error) {
	if err := g.Thread.Poll(); err != nil {
		return "", err
	}
	arg, err := g.Thread.FSEncode(v)
	if err != nil {
		return "", err
	}
	return arg, g.Thread.Reserve(len(arg))
}

// environment returns the interpreter's variables. WASI has no working directory, so PWD tells the guest which it is.
func (g *Guest) environment() ([]string, error) {
	const prefix = "PWD="
	dir, err := query(g, func(h *host.Host) (string, error) { return h.Files.Getwd() })
	if _, failure := answer(err); failure != nil {
		return nil, failure
	} else if err != nil {
		dir = g.host().Files.WorkingDir() // it is gone, and relative paths must not lead elsewhere
	}
	entries := slices.DeleteFunc(slices.Clone(g.host().Env.All()), func(entry string) bool { return strings.HasPrefix(entry, prefix) })
	return append(entries, prefix+dir), nil
}

// putSizes stores the number of some strings, and the room that they need.
func (g *Guest) putSizes(list func() ([]string, error), countAt, sizeAt pointer) error {
	items, err := list()
	if err != nil {
		return err
	}
	size, err := sizeOf(items)
	if err != nil {
		return err
	}
	if err := g.put32(countAt, uint32(len(items))); err != nil {
		return err
	}
	return g.put32(sizeAt, size)
}

func sizeOf(items []string) (uint32, error) {
	size := len(items) // for the zero after each
	for _, item := range items {
		size += len(item)
	}
	if size > math.MaxUint32 {
		return 0, syscall.EOVERFLOW
	}
	return uint32(size), nil
}

// putStrings stores some strings as C has them, and an array of pointers to them.
func (g *Guest) putStrings(list func() ([]string, error), pointersAt, textAt pointer) error {
	items, err := list()
	if err != nil {
		return err
	}
	size, err := sizeOf(items)
	if err != nil {
		return err
	}
	pointers, err := g.array(pointersAt, uint32(len(items)), 4)
	if err != nil {
		return err
	}
	text, err := g.bytes(textAt, size)
	if err != nil {
		return err
	}
	used := 0
	for i, item := range items {
		le.PutUint32(pointers[4*i:], uint32(textAt)+uint32(used))
		used += copy(text[used:], item) + 1
		text[used-1] = 0
	}
	return nil
}

func argsSizesGet(g *Guest, count, size pointer) error { return g.putSizes(g.args, count, size) }
func argsGet(g *Guest, pointers, text pointer) error   { return g.putStrings(g.args, pointers, text) }
func environSizesGet(g *Guest, count, size pointer) error {
	return g.putSizes(g.environment, count, size)
}
func environGet(g *Guest, pointers, text pointer) error {
	return g.putStrings(g.environment, pointers, text)
}

func randomGet(g *Guest, buffer pointer, size uint32) error {
	out, err := g.bytes(buffer, size)
	if err != nil {
		return err
	}
	for piece := range slices.Chunk(out, chunk) {
		if err := g.Thread.Poll(); err != nil {
			return err
		}
		if err := g.host().Machine.Random(piece); err != nil {
			return err
		}
	}
	return nil
}

func schedYield(g *Guest) error { return g.Thread.Sched.Sleep(0) }
