// Package core runs SQLite, as package go-sqlite3-wasm has it in Go. It knows no Python value.
//
// Each connection has a copy of the library to itself. The library can reach only its own memory and the methods of
// [imports], so there is no file system but [vfs] for any statement or URI to name, and no state of the process.
// That is why the usual wrapper, package go-sqlite3, is not used: it always offers the real file system, sleeps where
// nothing can wake it, and panics when memory runs out.
//
// All calls need the interpreter's turn, and belong inside [Conn.Run] unless they say otherwise. Slices that they return
// are SQLite's memory, and last only until the next call.
package core

import (
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"
	"time"

	library "github.com/ncruces/go-sqlite3-wasm/v6"

	"github.com/subpy/subpy/ext/sqlite/internal/vfs"
	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/host/arena"
)

// Version is that of the library.
const Version = "3.54.1"

// An Error is a failure that SQLite reported.
type Error struct {
	Code    vfs.Code
	Message string
}

func (e *Error) Error() string { return e.Message }

// CodeOf returns the primary code of an Error, and OK for anything else.
func CodeOf(err error) vfs.Code {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code.Primary()
	}
	return vfs.OK
}

func errNoMemory() error { return &Error{vfs.NoMemory, "out of memory"} }

// Config says how to open a connection.
type Config struct {
	Host   *host.Host
	Client Client
	// Store has the interpreter's shared databases in memory.
	Store *vfs.Store
	// MaxMemory is a bound that Client.Allocate would never let the connection pass.
	MaxMemory int64
}

// A Conn is a connection to a database.
type Conn struct {
	memory
	lib *library.Module // nil once the connection is closed
	db  int32

	watchdog *watchdog
	client   Client
	fs       vfs.FS
	store    *vfs.Store
	files    []openFile // a handle is an index
	lent     vfs.File   // the next database to be opened is this one

	statements map[int32]*Stmt
	blobs      map[*Blob]struct{}
	backups    map[*Backup]struct{}
	progress   progress
	fence      atomic.Int32 // changing it orders the reads and writes of shared memory
	lastYield  time.Time
	busySince  time.Time

	state        state
	isMisordered bool // a collation has failed in the statement in hand
	isInternal   bool // the statements are this package's own, which the client must not see
}

// A state says whose code is running.
type state uint8

const (
	idle state = iota
	inLibrary
	inClient
)

// New returns a connection that has no database yet. It needs no Run. The caller must Close it.
func New(config Config) (*Conn, error) {
	space, err := arena.New(int(min(config.MaxMemory, maxMemory-(1+stackPages)*arena.PageSize) + (1+stackPages)*arena.PageSize))
	if err != nil {
		return nil, errNoMemory()
	}
	return &Conn{
		memory: memory{arena: space, owner: config.Client},
		client: config.Client, fs: vfs.FS{Host: config.Host, Owner: config.Client}, store: config.Store,
		statements: map[int32]*Stmt{}, watchdog: &watchdog{memory: space},
	}, nil
}

// Open starts the library, and opens a database by its path or URI.
func (c *Conn) Open(name string, timeout time.Duration) (err error) {
	if err := c.start(); err != nil {
		return err
	}
	name, isShared := redirectSharedMemory(name)
	if c.db, err = c.openHandle(name); err != nil {
		return err
	}
	// The library was built with other defaults than SQLite's own.
	for option, isOn := range map[int32]bool{foreignKeys: false, quotedStringsInDML: true, quotedStringsInDDL: true, trustedSchema: true} {
		if _, err := c.Configure(option, truth(isOn)); err != nil {
			return err
		}
	}
	if err := c.linkExtensions(); err != nil {
		return err
	}
	c.lib.Xsqlite3_busy_timeout(c.db, int32(min(timeout.Milliseconds(), 1<<31-1)))
	c.SetProgressPeriod(0)
	c.lib.Xsqlite3_commit_hook_go(c.db, 1)
	if isShared {
		_ = c.execInternal(c.db, "PRAGMA journal_mode = MEMORY") // if it is busy, the journal is a file in memory
	}
	return nil
}

func (c *Conn) start() error {
	if !c.client.Allocate(overhead) || c.Grow(firstPages, 0) < 0 {
		return errNoMemory()
	}
	c.lib = library.New(imports{Conn: c})
	c.lib.X_initialize()
	top, ok := c.newStack()
	if !ok {
		return errNoMemory()
	}
	*c.lib.X__stack_pointer() = top
	return nil
}

func (c *Conn) openHandle(name string) (db int32, err error) {
	err = c.withTexts(func(p []int32) error {
		code := c.withResults(func(results int32) int32 {
			code := c.lib.Xsqlite3_open_v2(p[0], results, int32(vfs.OpenReadWrite|vfs.OpenCreate|vfs.OpenURI), 0)
			db = c.word(results)
			return code
		})
		return c.failureOf(db, code)
	}, name)
	if err != nil {
		c.lib.Xsqlite3_close_v2(db)
		return 0, err
	}
	return db, nil
}

// IsSealed reports whether SQLite is in the middle of something that it cannot be re-entered from. It needs no Run.
func (c *Conn) IsSealed() bool { return c.state == inLibrary }

// IsOpen reports whether the connection can be used. It needs no Run.
func (c *Conn) IsOpen() bool { return c.lib != nil }

// Run calls f, which uses the connection. If SQLite crashes, as when its stack overflows or a mapped file shrinks, the
// connection ends as a killed process would, and the next one recovers the database.
func (c *Conn) Run(f func() error) (err error) {
	outer := c.state
	c.state = inLibrary
	c.watchdog.enter(c.client.Thread())
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if crash := recover(); c.watchdog.leave() {
			c.abandon()
			err = &Error{vfs.Interrupt, "a statement could not be interrupted, and the connection is closed"}
		} else if crash != nil {
			err = c.crashed(crash)
		}
		c.state = outer
	}()
	return f()
}

// QuotaExplains reports whether the error of the last Run, which may be nil, is due to the quota of a mount. Ask once after each.
func (c *Conn) QuotaExplains(err error) bool {
	met, code := c.fs.MetQuota, CodeOf(err)
	c.fs.MetQuota = false
	return met && (code == vfs.Full || code == vfs.CantOpen || code == vfs.IO)
}

func (c *Conn) crashed(crash any) error {
	reason := fmt.Sprint(crash)
	if _, isFault := crash.(interface{ Addr() uintptr }); isFault {
		reason = "a statement is nested too deeply, or the file of shared memory has shrunk"
	} else if c.state != inLibrary {
		panic(crash) // it is the client's
	}
	c.abandon()
	return &Error{vfs.Internal, "SQLite has failed, and the connection is closed: " + reason}
}

// Close ends every statement, blob and backup, rolls back, and releases everything. Later calls do nothing.
func (c *Conn) Close() {
	if c.lib != nil {
		for b := range c.backups {
			b.Close()
		}
		for b := range c.blobs {
			_ = b.Close() // nobody is left to tell
		}
		for _, s := range c.statements {
			s.Close()
		}
		c.isInternal = true
		c.lib.Xsqlite3_close_v2(c.db)
	}
	c.abandon()
}

func (c *Conn) abandon() {
	for _, f := range c.files {
		f.close()
	}
	for b := range c.backups {
		b.image.Close()
	}
	c.watchdog.dismiss()
	c.arena.Close()
	c.lib, c.files, c.statements, c.blobs, c.backups = nil, nil, nil, nil, nil
}

// Size returns the memory that the connection holds. It needs no Run.
func (c *Conn) Size() int {
	size := overhead + max(len(c.arena.Data)-c.free, 0)
	for _, f := range c.files {
		size += sizeOf(f.File)
	}
	for b := range c.backups {
		size += sizeOf(b.image)
	}
	return size
}

// failure returns the error that goes with a result code.
func (c *Conn) failure(code int32) error { return c.failureOf(c.db, code) }

func (c *Conn) failureOf(db, code int32) error {
	if code == 0 {
		return nil
	}
	extended := vfs.Code(c.lib.Xsqlite3_extended_errcode(db))
	if extended.Primary() != vfs.Code(code).Primary() {
		return c.plainFailure(vfs.Code(code))
	}
	return &Error{extended, string(c.text(c.lib.Xsqlite3_errmsg(db)))}
}

func (c *Conn) plainFailure(code vfs.Code) error {
	if code == vfs.OK {
		return nil
	}
	return &Error{code, string(c.text(c.lib.Xsqlite3_errstr(int32(code))))}
}

// copyIn returns a copy of data with a zero after it, in memory that SQLite can free, or 0.
func (c *Conn) copyIn(data string) int32 {
	p := c.lib.Xsqlite3_malloc64(int64(len(data)) + 1)
	if p != 0 {
		to := c.from(p)
		to[copy(to, data)] = 0
	}
	return p
}

// withTexts calls f with a C string for each text.
func (c *Conn) withTexts(f func(p []int32) error, texts ...string) (err error) {
	pointers := make([]int32, len(texts))
	for i, text := range texts {
		if pointers[i] = c.copyIn(text); pointers[i] == 0 {
			err = errNoMemory()
		}
	}
	if err == nil {
		err = f(pointers)
	}
	for _, p := range pointers {
		c.lib.Xsqlite3_free(p)
	}
	return err
}

// withResults calls f with four words of the stack, in which the library can return things.
func (c *Conn) withResults(f func(results int32) int32) int32 {
	const size = 16
	stack := c.lib.X__stack_pointer()
	*stack -= size
	code := f(*stack)
	*stack += size
	return code
}

// Exec runs statements, and drops their rows.
func (c *Conn) Exec(script string) error {
	err := c.exec(c.db, redirectAttached(script))
	c.undoMisordered(true)
	return err
}

func (c *Conn) exec(db int32, script string) error {
	return c.withTexts(func(p []int32) error { return c.failureOf(db, c.lib.Xsqlite3_exec(db, p[0], 0, 0, 0)) }, script)
}

func (c *Conn) execInternal(db int32, script string) error {
	c.isInternal = true
	defer func() { c.isInternal = false }()
	return c.exec(db, script)
}

// InTransaction reports whether BEGIN is in force. It needs no Run.
func (c *Conn) InTransaction() (isOpen bool) {
	c.watchdog.protect(func() { isOpen = c.lib.Xsqlite3_get_autocommit(c.db) == 0 })
	return isOpen
}

// Changes returns the number of rows that the last statement changed.
func (c *Conn) Changes() int64 { return c.lib.Xsqlite3_changes64(c.db) }

// TotalChanges returns the number of rows that the connection has changed. It needs no Run.
func (c *Conn) TotalChanges() (count int64) {
	c.watchdog.protect(func() { count = c.lib.Xsqlite3_total_changes64(c.db) })
	return count
}

// LastRowID returns the key of the row that was last inserted.
func (c *Conn) LastRowID() int64 { return c.lib.Xsqlite3_last_insert_rowid(c.db) }

// Interrupt makes the running statements fail. It needs no Run.
func (c *Conn) Interrupt() { c.watchdog.protect(func() { c.lib.Xsqlite3_interrupt(c.db) }) }

// Categories of Limit.
const (
	LimitSQLLength = 1
	LimitArguments = 6
)

// Limit returns a limit, or -1 if there is none such, and sets it unless value is negative.
func (c *Conn) Limit(category, value int32) int32 { return c.lib.Xsqlite3_limit(c.db, category, value) }

// Options of Configure.
const (
	foreignKeys        = 1002
	writableSchema     = 1011
	quotedStringsInDML = 1013
	quotedStringsInDDL = 1014
	trustedSchema      = 1017
)

// Configure turns an option of sqlite3_db_config off or on, unless value is negative, and reports whether it is on.
// The option must be one that takes an int and a pointer.
func (c *Conn) Configure(option, value int32) (isOn bool, err error) {
	code := c.withResults(func(arguments int32) int32 {
		result := arguments + 8
		c.setWord(arguments, value)
		c.setWord(arguments+4, result)
		code := c.lib.Xsqlite3_db_config(c.db, option, arguments)
		isOn = c.word(result) != 0
		return code
	})
	return isOn, c.plainFailure(vfs.Code(code))
}
