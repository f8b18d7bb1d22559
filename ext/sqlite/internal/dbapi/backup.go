package dbapi

import (
	"cmp"
	"time"

	"github.com/subpy/subpy/ext/sqlite/internal/core"
	"github.com/subpy/subpy/ext/sqlite/internal/vfs"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:method backup(target, *, pages=-1, progress=None, name="main", sleep=0.25)
//py:doc Copy a database to another connection's, some pages at a time.
func (c *connection) backup(t *object.Thread, target *connection, pages int32, progress object.Value, name *object.Str, pause float64) error {
	database, err := cText(t, name)
	if err != nil {
		return err
	}
	from, err := c.settled(t)
	if err != nil {
		return err
	}
	defer t.Release(t.Hold(from.Value()))
	to, err := target.settled(t)
	switch {
	case err != nil:
		return err
	case c == target:
		return t.ValueErrorf("target cannot be the same connection instance")
	case !progress.IsNone() && !progress.IsCallable():
		return t.TypeErrorf("progress argument must be a callable")
	}
	t.Hold(to.Value())
	const longestPause = 1e6 // seconds
	b := transfer{from: from, to: to, pages: cmp.Or(pages, -1), pause: time.Duration(min(max(pause, 0), longestPause) * float64(time.Second))}
	if err := to.use(t, func() error { return to.conn.CheckRestorable() }); err != nil {
		return err
	}
	if err := from.use(t, func() (err error) { b.image, err = from.conn.NewBackup(database); return err }); err != nil {
		return err
	}
	err = b.run(t, progress)
	t.HoldError(err)
	_ = from.use(t, func() error { b.image.Close(); return nil }) // otherwise it is closed with the connection
	return err
}

// A transfer is a backup in progress. The target changes only in its last step.
type transfer struct {
	from, to  *session
	image     *core.Backup
	pages     int32
	pause     time.Duration
	left, all int32
	isCopied  bool // the image is complete
}

func (b *transfer) run(t *object.Thread, progress object.Value) error {
	for {
		var status vfs.Code
		err := b.from.use(t, func() (err error) { status, err = b.step(t); return err })
		if err == nil && !progress.IsNone() {
			_, err = t.Call(progress, object.Int(status), object.Int(b.left), object.Int(b.all))
		}
		switch {
		case err != nil || status == vfs.Done:
			return err
		case status == vfs.OK:
			err = t.Poll()
		default:
			err = t.Sched.Sleep(b.pause)
		}
		if err != nil {
			return err
		}
	}
}

func (b *transfer) step(t *object.Thread) (status vfs.Code, err error) {
	if !b.isCopied {
		status, err = b.image.Step(b.pages)
		if b.left, b.all = b.image.Pages(); err != nil || status != vfs.Done {
			return status, err
		}
		b.isCopied = true
	}
	err = b.to.use(t, func() (err error) { status, err = b.to.conn.Restore(b.image); return err })
	return status, err
}

//py:method serialize(*, name="main")
//py:doc Return a database as the bytes that its file would have.
func (c *connection) serialize(t *object.Thread, name *object.Str) (data []byte, err error) {
	database, err := cText(t, name)
	if err != nil {
		return nil, err
	}
	err = c.use(t, func(s *session) (err error) {
		if data, err = s.conn.Serialize(database); err != nil && core.CodeOf(err) != vfs.NoMemory && core.CodeOf(err) != vfs.IO {
			return t.Errorf(operationalError, "unable to serialize '%s'", database)
		}
		return err
	})
	return data, err
}

//py:method deserialize(data, /, *, name="main")
//py:doc Let go of a database, and use in its place one in memory that starts as data.
func (c *connection) deserialize(t *object.Thread, data object.Value, name *object.Str) (err error) {
	var contents []byte
	if text, ok := object.AsStr(data); ok {
		contents = object.ViewBytes(text.Text())
	} else if contents, err = t.ToBytes(data); err != nil {
		return err
	}
	database, err := cText(t, name)
	if err != nil {
		return err
	}
	s, err := c.settled(t)
	if err != nil {
		return err
	}
	return s.use(t, func() error { return s.conn.Deserialize(database, contents) })
}
