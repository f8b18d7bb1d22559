package wasi

import (
	"syscall"
	"unsafe"
)

var functions = map[string]*Function{
	"args_get":                of2(argsGet),
	"args_sizes_get":          of2(argsSizesGet),
	"environ_get":             of2(environGet),
	"environ_sizes_get":       of2(environSizesGet),
	"clock_res_get":           of2(clockResGet),
	"clock_time_get":          of3(clockTimeGet),
	"fd_advise":               of4(fdAdvise),
	"fd_allocate":             of3(fdAllocate),
	"fd_close":                of1(fdClose),
	"fd_datasync":             of1(fdDatasync),
	"fd_fdstat_get":           of2(fdFdstatGet),
	"fd_fdstat_set_flags":     of2(fdFdstatSetFlags),
	"fd_fdstat_set_rights":    of3(fdFdstatSetRights),
	"fd_filestat_get":         of2(fdFilestatGet),
	"fd_filestat_set_size":    of2(fdFilestatSetSize),
	"fd_filestat_set_times":   of4(fdFilestatSetTimes),
	"fd_pread":                of5(fdPread),
	"fd_prestat_get":          of2(fdPrestatGet),
	"fd_prestat_dir_name":     of3(fdPrestatDirName),
	"fd_pwrite":               of5(fdPwrite),
	"fd_read":                 of4(fdRead),
	"fd_readdir":              of5(fdReaddir),
	"fd_renumber":             of2(fdRenumber),
	"fd_seek":                 of4(fdSeek),
	"fd_sync":                 of1(fdSync),
	"fd_tell":                 of2(fdTell),
	"fd_write":                of4(fdWrite),
	"path_create_directory":   of3(pathCreateDirectory),
	"path_filestat_get":       of5(pathFilestatGet),
	"path_filestat_set_times": of7(pathFilestatSetTimes),
	"path_link":               of7(pathLink),
	"path_open":               of9(pathOpen),
	"path_readlink":           of6(pathReadlink),
	"path_remove_directory":   of3(pathRemoveDirectory),
	"path_rename":             of6(pathRename),
	"path_symlink":            of5(pathSymlink),
	"path_unlink_file":        of3(pathUnlinkFile),
	"poll_oneoff":             of4(pollOneoff),
	"random_get":              of2(randomGet),
	"sched_yield":             of0(schedYield),

	"proc_exit":     {"i", "", func(_ *Guest, args []uint64) (uint32, error) { return 0, Exit(args[0]) }},
	"proc_raise":    of1(func(*Guest, uint32) error { return syscall.ENOTSUP }),
	"sock_accept":   newFunction("iii", notSocket),
	"sock_recv":     newFunction("iiiiii", notSocket),
	"sock_send":     newFunction("iiiii", notSocket),
	"sock_shutdown": newFunction("ii", notSocket),
}

// notSocket serves the functions on sockets. WASI has no way to make one, and a guest is given none.
func notSocket(g *Guest, args []uint64) error {
	if _, err := g.file(uint32(args[0]), 0); err != nil {
		return err
	}
	return syscall.ENOTSOCK
}

func newFunction(params string, call func(*Guest, []uint64) error) *Function {
	return &Function{params, "i", func(g *Guest, args []uint64) (uint32, error) { return answer(call(g, args)) }}
}

// A word is the Go type of an i32 or an i64.
type word interface{ ~uint32 | ~uint64 | ~int64 }

func letter[T word]() string {
	if unsafe.Sizeof(T(0)) == 4 {
		return "i"
	}
	return "I"
}

// of0 to of9 derive a function's parameters from those of its Go code.
func of0(f func(*Guest) error) *Function {
	return newFunction("", func(g *Guest, _ []uint64) error { return f(g) })
}

func of1[A word](f func(*Guest, A) error) *Function {
	return newFunction(letter[A](), func(g *Guest, a []uint64) error { return f(g, A(a[0])) })
}

func of2[A, B word](f func(*Guest, A, B) error) *Function {
	return newFunction(letter[A]()+letter[B](), func(g *Guest, a []uint64) error { return f(g, A(a[0]), B(a[1])) })
}

func of3[A, B, C word](f func(*Guest, A, B, C) error) *Function {
	return newFunction(letter[A]()+letter[B]()+letter[C](), func(g *Guest, a []uint64) error { return f(g, A(a[0]), B(a[1]), C(a[2])) })
}

func of4[A, B, C, D word](f func(*Guest, A, B, C, D) error) *Function {
	return newFunction(letter[A]()+letter[B]()+letter[C]()+letter[D](), func(g *Guest, a []uint64) error { return f(g, A(a[0]), B(a[1]), C(a[2]), D(a[3])) })
}

func of5[A, B, C, D, E word](f func(*Guest, A, B, C, D, E) error) *Function {
	params := letter[A]() + letter[B]() + letter[C]() + letter[D]() + letter[E]()
	return newFunction(params, func(g *Guest, a []uint64) error { return f(g, A(a[0]), B(a[1]), C(a[2]), D(a[3]), E(a[4])) })
}

func of6[A, B, C, D, E, F word](f func(*Guest, A, B, C, D, E, F) error) *Function {
	params := letter[A]() + letter[B]() + letter[C]() + letter[D]() + letter[E]() + letter[F]()
	return newFunction(params, func(g *Guest, a []uint64) error { return f(g, A(a[0]), B(a[1]), C(a[2]), D(a[3]), E(a[4]), F(a[5])) })
}

func of7[A, B, C, D, E, F, G word](f func(*Guest, A, B, C, D, E, F, G) error) *Function {
	params := letter[A]() + letter[B]() + letter[C]() + letter[D]() + letter[E]() + letter[F]() + letter[G]()
	return newFunction(params, func(g *Guest, a []uint64) error {
		return f(g, A(a[0]), B(a[1]), C(a[2]), D(a[3]), E(a[4]), F(a[5]), G(a[6]))
	})
}

func of9[A, B, C, D, E, F, G, H, I word](f func(*Guest, A, B, C, D, E, F, G, H, I) error) *Function {
	params := letter[A]() + letter[B]() + letter[C]() + letter[D]() + letter[E]() + letter[F]() + letter[G]() + letter[H]() + letter[I]()
	return newFunction(params, func(g *Guest, a []uint64) error {
		return f(g, A(a[0]), B(a[1]), C(a[2]), D(a[3]), E(a[4]), F(a[5]), G(a[6]), H(a[7]), I(a[8]))
	})
}
