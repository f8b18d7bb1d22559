package core

import "github.com/subpy/subpy/ext/sqlite/internal/vfs"

// A Blob is a value that is read and written in place.
type Blob struct {
	conn *Conn
	p    int32
	// Len is its size, which cannot change.
	Len int

	reported vfs.Code // the last failure, which SQLite repeats on closing
}

// OpenBlob opens the value in one row and column.
func (c *Conn) OpenBlob(database, table, column string, row int64, isWritable bool) (*Blob, error) {
	b := &Blob{conn: c}
	err := c.withTexts(func(p []int32) error {
		code := c.withResults(func(results int32) int32 {
			code := c.lib.Xsqlite3_blob_open(c.db, p[0], p[1], p[2], row, truth(isWritable), results)
			b.p = c.word(results)
			return code
		})
		return c.failure(code)
	}, database, table, column)
	if err != nil {
		return nil, err
	}
	if c.blobs == nil {
		c.blobs = map[*Blob]struct{}{}
	}
	c.blobs[b], b.Len = struct{}{}, int(c.lib.Xsqlite3_blob_bytes(b.p))
	return b, nil
}

// ReadAt fills data.
func (b *Blob) ReadAt(data []byte, offset int) error {
	c, size := b.conn, int32(len(data))
	p := c.lib.Xsqlite3_malloc64(int64(size) + 1)
	if p == 0 {
		return errNoMemory()
	}
	err := b.failure(c.lib.Xsqlite3_blob_read(b.p, p, size, int32(offset)))
	copy(data, c.bytes(p, size))
	c.lib.Xsqlite3_free(p)
	return err
}

// WriteAt writes data.
func (b *Blob) WriteAt(data []byte, offset int) error {
	c := b.conn
	return c.withTexts(func(p []int32) error {
		return b.failure(c.lib.Xsqlite3_blob_write(b.p, p[0], int32(len(data)), int32(offset)))
	}, view(data))
}

// Close commits what was written, unless a transaction is open.
func (b *Blob) Close() error {
	p := b.p
	b.p = 0
	delete(b.conn.blobs, b)
	if code := b.conn.lib.Xsqlite3_blob_close(p); vfs.Code(code) != b.reported {
		return b.conn.failure(code)
	}
	return nil
}

func (b *Blob) failure(code int32) error {
	b.reported = vfs.Code(code)
	return b.conn.failure(code)
}
