package core

import (
	"strings"

	"github.com/subpy/subpy/ext/sqlite/internal/vfs"
)

// A Backup copies a database to an image, which is a file with no name. Connections share no memory, so that is
// how a database gets from one to another.
type Backup struct {
	conn      *Conn
	image     vfs.File
	target, p int32
}

// A loan is an image as a connection sees it. Nobody else has it open, and reading and writing it are
// the only places at which a copy can safely be stopped.
type loan struct {
	vfs.File
	conn *Conn
}

func (l loan) Read(p []byte, offset int64) vfs.Code {
	if !l.conn.poll() {
		return vfs.Interrupt
	}
	return l.File.Read(p, offset)
}

func (l loan) Write(p []byte, offset int64) vfs.Code {
	if !l.conn.poll() {
		return vfs.Interrupt
	}
	return l.File.Write(p, offset)
}

func (loan) Sync() vfs.Code            { return vfs.OK }
func (loan) Lock(vfs.Level) vfs.Code   { return vfs.OK }
func (loan) Unlock(vfs.Level) vfs.Code { return vfs.OK }
func (loan) Close() vfs.Code           { return vfs.OK }

const lentURI = "file:image?vfs=" + memoryVFS

// openImage returns a second handle. Its exclusive mode lets it read an image in WAL mode with no index.
func (c *Conn) openImage(image vfs.File) (int32, error) {
	c.lent = loan{image, c}
	db, err := c.openHandle(lentURI)
	if c.lent = nil; err != nil {
		return 0, err
	}
	if err := c.exec(db, "PRAGMA locking_mode = EXCLUSIVE"); err != nil {
		c.lib.Xsqlite3_close_v2(db)
		return 0, err
	}
	return db, nil
}

func (c *Conn) startCopy(to, from int32, name string) (p int32, err error) {
	err = c.withTexts(func(names []int32) error {
		if p = c.lib.Xsqlite3_backup_init(to, names[0], from, names[1]); p == 0 {
			return c.failureOf(to, c.lib.Xsqlite3_errcode(to))
		}
		return nil
	}, "main", name)
	return p, err
}

// NewBackup starts to copy one of the connection's databases. The caller must close it.
func (c *Conn) NewBackup(name string) (*Backup, error) {
	if !c.HasFiles() {
		return c.newBackup(name, c.fs.InMemory()) // what is kept off the disk stays off it
	}
	return c.newBackup(name, c.fs.Temporary())
}

func (c *Conn) newBackup(name string, image vfs.File) (_ *Backup, err error) {
	b := &Backup{conn: c, image: image}
	if c.backups == nil {
		c.backups = map[*Backup]struct{}{}
	}
	c.backups[b] = struct{}{}
	if b.target, err = c.openImage(image); err == nil {
		b.p, err = c.startCopy(b.target, c.db, name)
	}
	if err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

// Step copies some pages, or all if that is negative. It returns OK, Done, Busy or Locked unless it fails.
func (b *Backup) Step(pages int32) (vfs.Code, error) {
	return b.conn.outcome(b.conn.lib.Xsqlite3_backup_step(b.p, pages))
}

func (c *Conn) outcome(result int32) (vfs.Code, error) {
	code := vfs.Code(result)
	if status := code.Primary(); status == vfs.OK || status == vfs.Done || status == vfs.Busy || status == vfs.Locked {
		return status, nil
	}
	return code, c.plainFailure(code)
}

// Pages returns how many pages are left, and how many there are.
func (b *Backup) Pages() (left, all int32) {
	return b.conn.lib.Xsqlite3_backup_remaining(b.p), b.conn.lib.Xsqlite3_backup_pagecount(b.p)
}

// Close drops the image. Later calls do nothing.
func (b *Backup) Close() {
	c := b.conn
	if _, isOpen := c.backups[b]; isOpen {
		c.lib.Xsqlite3_backup_finish(b.p)
		c.lib.Xsqlite3_close_v2(b.target)
		delete(c.backups, b)
		b.image.Close()
	}
}

// isInUse reports whether one of the connection's databases is being read or written.
func (c *Conn) isInUse(name string) (isInUse bool, err error) {
	err = c.withTexts(func(p []int32) error {
		isInUse = c.lib.Xsqlite3_txn_state(c.db, p[0]) > 0
		return nil
	}, name)
	return isInUse, err
}

// CheckRestorable fails if Restore would refuse at once.
func (c *Conn) CheckRestorable() error {
	isInUse, err := c.isInUse("main")
	if isInUse {
		return &Error{vfs.Failed, "destination database is in use"}
	}
	return err
}

// Restore replaces the main database, in one transaction, with the image of another connection's finished backup.
// It returns Done, Busy or Locked unless it fails. The other connection must be inside Run too.
func (c *Conn) Restore(b *Backup) (vfs.Code, error) {
	source, err := c.openImage(b.image)
	if err != nil {
		return 0, err
	}
	var result int32
	p, err := c.startCopy(c.db, source, "main")
	if err == nil {
		result = c.lib.Xsqlite3_backup_step(p, -1)
		c.lib.Xsqlite3_backup_finish(p)
	}
	if c.lib.Xsqlite3_close_v2(source); err != nil {
		return 0, err
	}
	return c.outcome(result)
}

// Serialize returns a database as it would be in a file, with its uncommitted changes.
func (c *Conn) Serialize(name string) (data []byte, err error) {
	database := c.findDatabase(name)
	if database == 0 {
		return nil, c.plainFailure(vfs.Failed)
	}
	b, err := c.newBackup(name, c.fs.InMemory())
	if err != nil {
		return nil, err
	}
	var status vfs.Code
	if c.asReader(database, func() { status, err = b.Step(-1) }); err == nil && status != vfs.Done {
		err = c.plainFailure(status)
	}
	if size, _ := b.image.Size(); err == nil && c.client.Allocate(int(size)) {
		data = make([]byte, size)
		b.image.Read(data, 0)
	} else if err == nil {
		err = errNoMemory()
	}
	b.Close()
	return data, err
}

// Deserialize lets go of one of the connection's databases, and gives its name to one in memory that starts as data.
func (c *Conn) Deserialize(name string, data []byte) error {
	if c.findDatabase(name) == 0 || equalFoldASCII(name, "temp") {
		return &Error{vfs.Failed, "unknown database " + name}
	}
	if isInUse, err := c.isInUse(name); err != nil {
		return err
	} else if isInUse || len(c.backups) > 0 {
		return c.plainFailure(vfs.Busy)
	}
	contents := c.fs.InMemory()
	if code := contents.Write(data, 0); code != vfs.OK {
		return c.plainFailure(code)
	}
	const formatOffset, walFormat, rollbackFormat = 18, "\x02\x02", "\x01\x01"
	if len(data) > formatOffset && strings.HasPrefix(view(data[formatOffset:]), walFormat) {
		contents.Write([]byte(rollbackFormat), formatOffset) // a file in memory has no WAL
	}
	// It is attached while it is empty, since data that is no database must be refused only when it is used.
	file := c.fs.InMemory()
	if err := c.replaceDatabase(name, file); err != nil {
		return err
	}
	*file = *contents
	return nil
}

func (c *Conn) replaceDatabase(name string, file vfs.File) error {
	const alias = "subpy_deserialized"
	wasWritable, err := c.Configure(writableSchema, -1)
	if err != nil {
		return err
	}
	c.lent = file
	err = c.execInternal(c.db, "ATTACH '"+lentURI+"' AS "+alias)
	if c.lent = nil; err != nil {
		return err
	}
	_ = c.execInternal(c.db, "PRAGMA "+alias+".journal_mode = MEMORY") // otherwise the journal is a file in memory
	c.swapDatabases(c.findDatabase(name), c.findDatabase(alias))
	if err := c.execInternal(c.db, "PRAGMA writable_schema = RESET; DETACH "+alias+"; PRAGMA writable_schema = RESET"); err != nil {
		return err
	}
	_, err = c.Configure(writableSchema, truth(wasWritable))
	return err
}
