// Package modules lists the native modules, each of which has a package below this one.
package modules

import (
	"github.com/subpy/subpy/internal/modules/abc"
	"github.com/subpy/subpy/internal/modules/array"
	"github.com/subpy/subpy/internal/modules/ast"
	"github.com/subpy/subpy/internal/modules/atexit"
	"github.com/subpy/subpy/internal/modules/binascii"
	"github.com/subpy/subpy/internal/modules/builtins"
	"github.com/subpy/subpy/internal/modules/codecs"
	"github.com/subpy/subpy/internal/modules/collections"
	"github.com/subpy/subpy/internal/modules/contextvars"
	"github.com/subpy/subpy/internal/modules/csv"
	"github.com/subpy/subpy/internal/modules/errno"
	"github.com/subpy/subpy/internal/modules/fcntl"
	"github.com/subpy/subpy/internal/modules/formatstring"
	"github.com/subpy/subpy/internal/modules/functools"
	"github.com/subpy/subpy/internal/modules/gc"
	"github.com/subpy/subpy/internal/modules/io"
	"github.com/subpy/subpy/internal/modules/itertools"
	"github.com/subpy/subpy/internal/modules/marshal"
	"github.com/subpy/subpy/internal/modules/opcode"
	"github.com/subpy/subpy/internal/modules/operator"
	"github.com/subpy/subpy/internal/modules/posix"
	"github.com/subpy/subpy/internal/modules/posixsubprocess"
	"github.com/subpy/subpy/internal/modules/selector"
	"github.com/subpy/subpy/internal/modules/signal"
	"github.com/subpy/subpy/internal/modules/socket"
	"github.com/subpy/subpy/internal/modules/sre"
	"github.com/subpy/subpy/internal/modules/structs"
	"github.com/subpy/subpy/internal/modules/sys"
	"github.com/subpy/subpy/internal/modules/thread"
	"github.com/subpy/subpy/internal/modules/time"
	"github.com/subpy/subpy/internal/modules/tokenize"
	"github.com/subpy/subpy/internal/modules/typing"
	"github.com/subpy/subpy/internal/modules/unicodedata"
	"github.com/subpy/subpy/internal/modules/warnings"
	"github.com/subpy/subpy/internal/modules/weakref"
	"github.com/subpy/subpy/internal/object"
)

// All returns the modules that every interpreter can import.
func All() []*object.ModuleDef {
	return []*object.ModuleDef{
		abc.Module,
		array.Module,
		ast.Module,
		atexit.Module,
		binascii.Module,
		builtins.Module,
		codecs.Module,
		collections.Module,
		contextvars.Module,
		csv.Module,
		errno.Module,
		fcntl.Module,
		formatstring.Module,
		functools.Module,
		gc.Module,
		io.Module,
		itertools.Module,
		marshal.Module,
		opcode.Module,
		operator.Module,
		posix.Module,
		posixsubprocess.Module,
		selector.Module,
		signal.Module,
		socket.Module,
		sre.Module,
		structs.Module,
		sys.Module,
		thread.Module,
		time.Module,
		tokenize.Module,
		typing.Module,
		unicodedata.Module,
		warnings.Module,
		weakref.Module,
	}
}
