package resource

import (
	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/object"
)

const kindCount = 9

var systemFunctions []object.FuncDef

func prlimit(int, int, *unix.Rlimit, *unix.Rlimit) error { return unix.ENOSYS }

func addSystemConstants(func(string, object.Value)) {}
