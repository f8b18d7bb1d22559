package dbapi

import (
	"cmp"
	"errors"
	"strings"

	"github.com/subpy/subpy/ext/sqlite/internal/core"
	"github.com/subpy/subpy/ext/sqlite/internal/vfs"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:exception sqlite3.Warning var=warning

//py:exception sqlite3.Error var=baseError

//py:exception sqlite3.InterfaceError var=interfaceError base=baseError

//py:exception sqlite3.DatabaseError var=databaseError base=baseError

//py:exception sqlite3.DataError var=dataError base=databaseError

//py:exception sqlite3.OperationalError var=operationalError base=databaseError

//py:exception sqlite3.IntegrityError var=integrityError base=databaseError

//py:exception sqlite3.InternalError var=internalError base=databaseError

//py:exception sqlite3.ProgrammingError var=programmingError base=databaseError

//py:exception sqlite3.NotSupportedError var=notSupportedError base=databaseError

func classOf(code vfs.Code) *object.Type {
	switch code.Primary() {
	case vfs.Internal, vfs.NotFound:
		return internalError
	case vfs.Failed, vfs.Denied, vfs.Abort, vfs.Busy, vfs.Locked, vfs.ReadOnly, vfs.Interrupt, vfs.IO, vfs.Full, vfs.CantOpen,
		vfs.Protocol, vfs.Empty, vfs.Schema:
		return operationalError
	case vfs.TooBig:
		return dataError
	case vfs.Constraint, vfs.Mismatch:
		return integrityError
	case vfs.Misuse, vfs.Range:
		return interfaceError
	default:
		return databaseError
	}
}

// raise turns an error of SQLite's into an exception, and returns any other as it is.
func raise(t *object.Thread, err error) error {
	failure, ok := errors.AsType[*core.Error](err)
	switch {
	case !ok:
		return err
	case failure.Code.Primary() == vfs.NoMemory || failure.Code == vfs.IONoMemory:
		return t.NoMemory()
	}
	exc := t.NewException(classOf(failure.Code), t.Text(strings.ToValidUTF8(failure.Message, "\uFFFD")))
	t.SetOwnAttr(exc.Value(), names.sqlite_errorcode, object.Int(failure.Code))
	t.SetOwnAttr(exc.Value(), names.sqlite_errorname, t.Text(cmp.Or(nameOf(resultCodes, int32(failure.Code)), "unknown")))
	return t.Raise(exc)
}

func errClosed(t *object.Thread) error {
	return t.Errorf(programmingError, "Cannot operate on a closed database.")
}

// addConnectionAttributes gives each connection the exception classes, as an extension of DB-API 2.0 has it.
func addConnectionAttributes(add func(string, object.Value)) {
	for _, class := range exceptionClasses() {
		add(strings.TrimPrefix(class.Name, "sqlite3."), class.Value())
	}
}

func exceptionClasses() []*object.Type {
	return []*object.Type{
		warning, baseError, interfaceError, databaseError, dataError, operationalError,
		integrityError, internalError, programmingError, notSupportedError,
	}
}
