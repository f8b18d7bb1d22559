// Package posix is the module posix: the operating system as the interpreter's host shows it.
package posix

import (
	"slices"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/preexec"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module defines posix.
var Module = &object.ModuleDef{
	Name:      "posix",
	Doc:       "The system calls that the module os is built on.",
	Functions: preexec.Guard("os", append(functions, systemFunctions...), standIns, sameInChild),
	Types:     []*object.Type{statResultType, statVFSResultType, terminalSizeType, timesResultType, unameResultType, dirEntryType},
	Constants: addConstants,
	Init:      initModule,
}

type constant struct {
	name  string
	value int
}

var constants = []constant{
	{"F_OK", unix.F_OK}, {"R_OK", unix.R_OK}, {"W_OK", unix.W_OK}, {"X_OK", unix.X_OK},
	{"O_RDONLY", unix.O_RDONLY}, {"O_WRONLY", unix.O_WRONLY}, {"O_RDWR", unix.O_RDWR}, {"O_ACCMODE", unix.O_ACCMODE},
	{"O_APPEND", unix.O_APPEND}, {"O_CREAT", unix.O_CREAT}, {"O_EXCL", unix.O_EXCL}, {"O_TRUNC", unix.O_TRUNC},
	{"O_NONBLOCK", unix.O_NONBLOCK}, {"O_NDELAY", unix.O_NDELAY}, {"O_NOCTTY", unix.O_NOCTTY}, {"O_CLOEXEC", unix.O_CLOEXEC},
	{"O_SYNC", unix.O_SYNC}, {"O_DSYNC", unix.O_DSYNC}, {"O_DIRECTORY", unix.O_DIRECTORY}, {"O_NOFOLLOW", unix.O_NOFOLLOW},
	{"SEEK_DATA", unix.SEEK_DATA}, {"SEEK_HOLE", unix.SEEK_HOLE},
	{"WNOHANG", unix.WNOHANG}, {"WUNTRACED", unix.WUNTRACED}, {"WCONTINUED", unix.WCONTINUED},
	{"F_ULOCK", lockRelease}, {"F_LOCK", lockWait}, {"F_TLOCK", lockTry}, {"F_TEST", lockTest},
	{"ST_RDONLY", 1}, {"ST_NOSUID", 2},
	{"PRIO_PROCESS", unix.PRIO_PROCESS}, {"PRIO_PGRP", unix.PRIO_PGRP}, {"PRIO_USER", unix.PRIO_USER},
	{"O_FSYNC", unix.O_FSYNC}, {"RTLD_LAZY", 1}, {"RTLD_NOW", 2},
	{"EX_OK", 0}, {"EX_USAGE", 64}, {"EX_DATAERR", 65}, {"EX_NOINPUT", 66}, {"EX_NOUSER", 67}, {"EX_NOHOST", 68},
	{"EX_UNAVAILABLE", 69}, {"EX_SOFTWARE", 70}, {"EX_OSERR", 71}, {"EX_OSFILE", 72}, {"EX_CANTCREAT", 73},
	{"EX_IOERR", 74}, {"EX_TEMPFAIL", 75}, {"EX_PROTOCOL", 76}, {"EX_NOPERM", 77}, {"EX_CONFIG", 78},
}

// features tells os which functions take a descriptor, a dir_fd or follow_symlinks. It leaves out mkfifo, mknod and
// pathconf: os gives each function here an id, and saved schedules rest on the ids that come after.
var features = []string{
	"HAVE_FACCESSAT", "HAVE_FCHDIR", "HAVE_FCHMOD", "HAVE_FCHMODAT", "HAVE_FCHOWN", "HAVE_FCHOWNAT", "HAVE_FDOPENDIR",
	"HAVE_FSTATAT", "HAVE_FSTATVFS", "HAVE_FTRUNCATE", "HAVE_FUTIMENS", "HAVE_LCHOWN", "HAVE_LINKAT", "HAVE_LSTAT",
	"HAVE_MKDIRAT", "HAVE_OPENAT", "HAVE_READLINKAT", "HAVE_RENAMEAT", "HAVE_SYMLINKAT", "HAVE_UNLINKAT", "HAVE_UTIMENSAT",
}

func addConstants(add func(string, object.Value)) {
	for _, c := range slices.Concat(constants, spawnConstants, systemConstants) {
		add(c.name, object.Int(c.value))
	}
	add("error", object.OSError.Value())
	have := make([]object.Value, len(features))
	for i, feature := range features {
		have[i] = object.SharedStr(feature).Value()
	}
	add("_have_functions", object.SharedTuple(have...).Value())
}

func initModule(t *object.Thread, m *object.Module) error {
	m.Defer(t, names.sysconf_names, namesOf(sysconfNames))
	m.Defer(t, names.pathconf_names, namesOf(pathconfNames))
	environ, err := createEnviron(t)
	if err == nil {
		m.Set(t, names.environ, environ.Value())
		if s := forkStateKey.Get(t); s.environ == nil {
			s.environ = environ
		}
	}
	return err
}
