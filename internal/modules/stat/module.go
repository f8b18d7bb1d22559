// Package stat is the module _stat: the meaning of a file's mode.
package stat

import "github.com/subpy/subpy/internal/engine/object"

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _stat.
var Module = &object.ModuleDef{Name: "_stat", Doc: "The constants and tests of module stat.", Functions: functions, Constants: addConstants}

const (
	kindPipe        = 0o010000
	kindCharDevice  = 0o020000
	kindDirectory   = 0o040000
	kindBlockDevice = 0o060000
	kindRegular     = 0o100000
	kindLink        = 0o120000
	kindSocket      = 0o140000
	kindMask        = 0o170000
)

type mode uint32

func toMode(t *object.Thread, v object.Value) (mode, error) {
	if !v.IsInt() {
		return 0, t.TypeErrorf("an integer is required")
	}
	if v.IntSign() < 0 {
		return 0, t.Errorf(object.OverflowError, "can't convert negative value to unsigned int")
	}
	n, large := v.IntParts()
	if large != nil || n != int64(mode(n)) {
		return 0, t.Errorf(object.OverflowError, "mode out of range")
	}
	return mode(n), nil
}

//py:function S_ISDIR(mode, /)
//py:doc Return whether mode is that of a directory.
func isDirectory(m mode) bool { return m&kindMask == kindDirectory }

//py:function S_ISCHR(mode, /)
//py:doc Return whether mode is that of a character device.
func isCharDevice(m mode) bool { return m&kindMask == kindCharDevice }

//py:function S_ISBLK(mode, /)
//py:doc Return whether mode is that of a block device.
func isBlockDevice(m mode) bool { return m&kindMask == kindBlockDevice }

//py:function S_ISREG(mode, /)
//py:doc Return whether mode is that of a regular file.
func isRegular(m mode) bool { return m&kindMask == kindRegular }

//py:function S_ISFIFO(mode, /)
//py:doc Return whether mode is that of a named pipe.
func isPipe(m mode) bool { return m&kindMask == kindPipe }

//py:function S_ISLNK(mode, /)
//py:doc Return whether mode is that of a symbolic link.
func isLink(m mode) bool { return m&kindMask == kindLink }

//py:function S_ISSOCK(mode, /)
//py:doc Return whether mode is that of a socket.
func isSocket(m mode) bool { return m&kindMask == kindSocket }

//py:function S_ISDOOR(mode, /)
//py:function S_ISPORT(mode, /)
//py:function S_ISWHT(mode, /)
//py:doc Return False: Linux has no files of this kind.
func isForeign(_ mode) bool { return false }

//py:function S_IMODE(mode, /)
//py:doc Return the part of mode that os.chmod can set.
func permissions(m mode) uint32 { return uint32(m & 0o7777) }

//py:function S_IFMT(mode, /)
//py:doc Return the part of mode that gives the kind of file.
func kind(m mode) uint32 { return uint32(m & kindMask) }

//py:function filemode(mode, /)
//py:doc Return mode in the form -rwxrwxrwx.
func fileMode(m mode) string {
	text := []byte("?rwxrwxrwx")
	text[0] = "?pc?d?b?-?l?s???"[m&kindMask>>12]
	for i := range 9 {
		if m&(0o400>>i) == 0 {
			text[1+i] = '-'
		}
	}
	// The setuid, setgid and sticky bits show in the places of the execute bits.
	for i := range 3 {
		switch execute := &text[3+3*i]; {
		case m&(0o4000>>i) == 0:
		case *execute == 'x':
			*execute = "sst"[i]
		default:
			*execute = "SST"[i]
		}
	}
	return string(text)
}
