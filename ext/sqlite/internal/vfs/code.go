package vfs

// A Code is one of SQLite's extended result codes. See https://sqlite.org/rescode.html.
type Code int32

// The codes that Go code gives or looks for.
const (
	OK         Code = 0
	Failed     Code = 1
	Internal   Code = 2
	Denied     Code = 3
	Abort      Code = 4
	Busy       Code = 5
	Locked     Code = 6
	NoMemory   Code = 7
	ReadOnly   Code = 8
	Interrupt  Code = 9
	IO         Code = 10
	NotFound   Code = 12
	Full       Code = 13
	CantOpen   Code = 14
	Protocol   Code = 15
	Empty      Code = 16
	Schema     Code = 17
	TooBig     Code = 18
	Constraint Code = 19
	Mismatch   Code = 20
	Misuse     Code = 21
	Range      Code = 25
	Row        Code = 100
	Done       Code = 101

	IORead            = IO | 1<<8
	ShortRead         = IO | 2<<8
	IOWrite           = IO | 3<<8
	IOSync            = IO | 4<<8
	IOTruncate        = IO | 6<<8
	IOStat            = IO | 7<<8
	IODelete          = IO | 10<<8
	IONoMemory        = IO | 12<<8
	IOAccess          = IO | 13<<8
	IOLock            = IO | 15<<8
	IOClose           = IO | 16<<8
	IOIndexOpen       = IO | 18<<8
	IOIndexSize       = IO | 19<<8
	IOIndexMap        = IO | 21<<8
	IODeleteMissing   = IO | 23<<8
	ReadOnlyCantInit  = ReadOnly | 5<<8
	ReadOnlyDirectory = ReadOnly | 6<<8
)

// Primary returns the code without its extension.
func (c Code) Primary() Code { return c & 0xff }

// onError returns c if err is not nil, and otherwise OK.
func (c Code) onError(err error) Code {
	if err == nil {
		return OK
	}
	return c
}
