// Package sqlite supplies the module _sqlite3, on which Python's sqlite3 rests. Import it for its side effect:
//
//	import _ "github.com/subpy/subpy/ext/sqlite"
//
// Databases are files of the interpreter's mounts, and SQLite's memory and time count toward its limits.
// See docs/sqlite.md.
package sqlite

import (
	"github.com/subpy/subpy/ext/sqlite/internal/dbapi"
	"github.com/subpy/subpy/internal/modules"
)

func init() {
	modules.Register(modules.Extension{
		Module:    dbapi.Module,
		GoPackage: "github.com/subpy/subpy/ext/sqlite",
		Imports:   []string{"sqlite3.dump"},
	})
}
