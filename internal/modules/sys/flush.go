package sys

import "github.com/subpy/subpy/internal/engine/object"

// Flush flushes sys.stdout and sys.stderr, if they were ever used, and reports whether that worked.
func Flush(t *object.Thread) (flushed bool) {
	flushed = true
	streams := [...]*object.Str{names.stdout, names.stderr, names.__stdout__, names.__stderr__}
	for i, name := range streams {
		stream := t.Interp.Sys.Get(name)
		isRepeat := i >= 2 && stream == t.Interp.Sys.Get(streams[i-2])
		if stream.IsAbsent() || isRepeat || isClosed(t, stream) {
			continue
		}
		if _, err := t.CallMethod(stream, names.flush); err != nil && (name == names.stdout || name == names.stderr) {
			if flushed = false; name == names.stdout {
				t.Unraisable(err, "Exception ignored while flushing sys.stdout", object.Null)
			}
		}
	}
	t.Interp.Host.Descriptors.FlushConsole(t.Sched)
	return flushed
}

func isClosed(t *object.Thread, stream object.Value) bool {
	closed, _ := t.LookupAttr(stream, names.closed) // flushing reports a stream that is broken
	return closed == object.True
}
