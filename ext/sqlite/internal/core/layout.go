package core

// The library leaves out sqlite3_serialize and sqlite3_deserialize, and is less durable in WAL mode than SQLite's default.
// Making up for that takes a few fields of its private structures. These are their offsets in the version that go.mod
// names, and the scripts of serialization and of defaults in testdata fail if one moves.
const (
	vfsName    = 16 // sqlite3_vfs.zName
	fileHandle = 4  // go_file.handle

	connDatabases     = 16 // sqlite3.aDb
	connDatabaseCount = 20 // sqlite3.nDb

	databaseTree    = 4  // Db.pBt
	databaseSyncSet = 9  // Db.bSyncSet
	databaseSchema  = 12 // Db.pSchema
	databaseSize    = 16

	treeShared        = 4  // Btree.pBt
	sharedTransaction = 20 // BtShared.inTransaction
)

func (c *Conn) database(i int32) int32 { return c.word(c.db+connDatabases) + i*databaseSize }

// findDatabase returns the entry of main, temp or an attached database, or 0 if it is not open.
func (c *Conn) findDatabase(name string) int32 {
	for i := range c.word(c.db + connDatabaseCount) {
		if equalFoldASCII(string(c.text(c.lib.Xsqlite3_db_name(c.db, i))), name) && c.word(c.database(i)+databaseTree) != 0 {
			return c.database(i)
		}
	}
	return 0
}

// keepSynchronous stops the library from lowering PRAGMA synchronous for a database that turns out to be in WAL mode.
// Setting the pragma would do that too, but it reads the database, which opening a connection must not.
func (c *Conn) keepSynchronous() {
	for i := range c.word(c.db + connDatabaseCount) {
		c.from(c.database(i))[databaseSyncSet] = 1
	}
}

// swapDatabases gives each of two names the other's contents.
func (c *Conn) swapDatabases(a, b int32) {
	for _, field := range [...]int32{databaseTree, databaseSchema} {
		ofA := c.word(a + field)
		c.setWord(a+field, c.word(b+field))
		c.setWord(b+field, ofA)
	}
}

// asReader calls f while a database seems to have no uncommitted changes, since a backup refuses to copy those.
func (c *Conn) asReader(database int32, f func()) {
	const reading, writing = 1, 2
	transaction := &c.from(c.word(c.word(database+databaseTree) + treeShared))[sharedTransaction]
	if *transaction != writing {
		f()
		return
	}
	*transaction = reading
	f()
	*transaction = writing
}
