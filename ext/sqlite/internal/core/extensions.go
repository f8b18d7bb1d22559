package core

import (
	library "github.com/ncruces/go-sqlite3-wasm/v6"
	"github.com/ncruces/go-sqlite3-wasm/v6/fts5"
	"github.com/ncruces/go-sqlite3-wasm/v6/rtree"

	"github.com/subpy/subpy/ext/sqlite/internal/vfs"
)

// An extension is a part of SQLite that was translated as a shared library.
type extension interface {
	X__wasm_apply_data_relocs()
	Xsqlite3_extension_init(db, message, api int32) int32
}

// linkage is what an extension imports: the library's functions, and where its own data and functions are.
type linkage struct {
	*library.Module
	customFTS5
	memory                *memory
	memoryBase, tableBase int32
}

func (l *linkage) Xmemory() library.Memory { return l.memory }
func (l *linkage) X__memory_base() *int32  { return &l.memoryBase }
func (l *linkage) X__table_base() *int32   { return &l.tableBase }

// customFTS5 is what FTS5 imports for tokenizers and functions in Go. None is ever made, so it stays nil.
type customFTS5 interface {
	Xgo_destroy(int32)
	Xgo_fts5_create(_, _, _, _ int32) int32
	Xgo_fts5_function(_, _, _, _, _ int32)
	Xgo_fts5_token(_, _, _, _, _, _ int32) int32
	Xgo_fts5_tokenize(_, _, _, _, _, _, _, _ int32) int32
}

func (c *Conn) linkExtensions() error {
	// FTS5 ends by running a statement that only tokenizers in Go need, and that would read the database. It is made to fail.
	longest := c.Limit(LimitSQLLength, 1)
	err := c.link(fts5.DylinkInfo, func(l *linkage) extension { return fts5.New(l) })
	if c.Limit(LimitSQLLength, longest); err != nil && CodeOf(err) != vfs.TooBig {
		return err
	}
	return c.link(rtree.DylinkInfo, func(l *linkage) extension { return rtree.New(l) })
}

func (c *Conn) link(needs func() (size, alignment, functions, _ int64), load func(*linkage) extension) error {
	size, alignment, functions, _ := needs()
	table := c.lib.X__indirect_function_table()
	l := &linkage{Module: c.lib, memory: &c.memory, memoryBase: c.lib.Xmemalign(int32(alignment), int32(size)), tableBase: int32(len(*table))}
	if l.memoryBase == 0 {
		return errNoMemory()
	}
	clear(c.bytes(l.memoryBase, int32(size)))
	*table = append(*table, make([]any, functions)...)
	loaded := load(l)
	loaded.X__wasm_apply_data_relocs()
	return c.plainFailure(vfs.Code(loaded.Xsqlite3_extension_init(c.db, 0, 0)))
}
