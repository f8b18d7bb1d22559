package core

import (
	"time"

	library "github.com/ncruces/go-sqlite3-wasm/v6"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/clocks"
)

// imports is all that the library can call. This file has time and memory; files.go and callbacks.go have the rest.
type imports struct {
	*Conn
	// Xenv is nil. It stands for the imports of features that are never turned on, such as virtual tables
	// in Go and the library's test programs.
	library.Xenv
}

func (c imports) Xmemory() library.Memory { return &c.memory }

func (c imports) Xgo_randomness(_, size, p int32) int32 {
	random := make([]byte, size) // the source may be the embedding program's
	if c.fs.Host.Machine.Random(random) != nil {
		return 0
	}
	return int32(copy(c.bytes(p, size), random))
}

func (c imports) Xgo_current_time_64(_, result int32) int32 {
	const unixEpoch = 210_866_760_000_000 // in milliseconds of the Julian day number
	c.setLong(result, unixEpoch+clocks.Now(c.client.Thread()).UnixMilli())
	return 0
}

func (c imports) Xgo_sleep(_, microseconds int32) int32 {
	c.sleep(time.Duration(microseconds) * time.Microsecond)
	return microseconds
}

// Xgo_busy_timeout waits for a lock, and reports whether to try it again.
func (c imports) Xgo_busy_timeout(tries, milliseconds int32) int32 {
	const longestPause = 16 * time.Millisecond
	now := c.client.Thread().Turn().Now()
	if tries == 0 {
		c.busySince = now
	}
	left := time.Duration(milliseconds)*time.Millisecond - now.Sub(c.busySince)
	return truth(left > 0 && c.sleep(min(left, longestPause, time.Millisecond<<min(tries, 8))))
}

// sleep reports whether the thread may go on. Signal handlers wait until SQLite returns, as they do in CPython.
func (c *Conn) sleep(d time.Duration) bool {
	t := c.client.Thread()
	err := t.Wait(ceval.Wait{What: "database", Deadline: t.Deadline(d), Uninterruptible: true}, nil)
	if err != ceval.ErrTimeout {
		c.client.Fail(err)
	}
	return err == ceval.ErrTimeout
}

// poll lets other threads run, and reports whether this one may go on.
func (c *Conn) poll() bool {
	t := c.client.Thread()
	if turn := t.Turn(); turn.Tripped() {
		if err := t.Poll(); err != nil {
			c.client.Fail(err)
		} else if turn.Now().Sub(c.lastYield) >= turn.SwitchInterval() { // an event that is put off leaves the breaker tripped
			t.Blocking(func() {})
			c.lastYield = turn.Now()
		}
	}
	return !c.client.HasFailed()
}
