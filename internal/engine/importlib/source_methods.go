package importlib

import (
	"io/fs"
	"time"

	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/frontend"
	"github.com/subpy/subpy/internal/engine/object"
)

// loaderMethods presents a Python loader as the file system and the compiler of a loader.Loader.
type loaderMethods struct {
	r           *run
	self        object.Value
	source      string
	sourceValue object.Value // source, as the loader gave it
	isCached    bool         // false if there are no .pyc files at all
}

// outcome takes the run's failure. An OSError becomes the kind that a loader can do without.
func (m *loaderMethods) outcome(path string) error {
	err := m.r.err
	m.r.err = nil
	if object.Matches(err, object.OSError) {
		return &fs.PathError{Op: "load", Path: path, Err: err}
	}
	return err
}

func (m *loaderMethods) pathValue(path string) object.Value {
	if path == m.source {
		return m.sourceValue
	}
	return m.r.str(path)
}

func (m *loaderMethods) Stat(path string) (fs.FileInfo, error) {
	if !m.isCached {
		return nil, &fs.PathError{Op: "stat", Path: path, Err: fs.ErrNotExist}
	}
	r := m.r
	stats := r.method(m.self, names.path_stats, m.pathValue(path))
	info := sourceInfo{modTime: r.low32(r.item(stats, names.mtime.Value())), size: -1}
	if size := r.find(stats, names.size.Value()); !size.IsAbsent() {
		info.size = int64(r.low32(size))
	}
	return info, m.outcome(path)
}

func (m *loaderMethods) ReadFile(path string) ([]byte, error) {
	data := m.r.method(m.self, names.get_data, m.pathValue(path))
	if text, ok := object.AsStr(data); ok { // compile takes either
		return []byte(text.Text()), nil
	}
	return m.r.bytes(data), m.outcome(path)
}

func (m *loaderMethods) Compile(source []byte, path string, _ int) (object.Value, error) {
	code := m.r.method(m.self, names.source_to_code, m.r.t.NewBytes(string(source)).Value(), m.pathValue(path))
	return code, m.outcome(path)
}

func (m *loaderMethods) Marshal(code object.Value, path string) ([]byte, error) {
	return m.r.bytes(m.r.call(m.r.imported("marshal", names.dumps), code)), m.outcome(path)
}

func (m *loaderMethods) Unmarshal(data []byte) (object.Value, error) {
	stored, err := bytecode.Unmarshal(data)
	if err != nil {
		return object.Null, err
	}
	code := frontend.NewCode(m.r.t, stored)
	code.SetFilename(m.r.t.NewStr(m.source))
	return m.r.keep(code.Value(), nil), nil
}

func (m *loaderMethods) save(source, pyc string, data []byte) error {
	r := m.r
	r.method(m.self, names._cache_bytecode, m.pathValue(source), r.str(pyc), r.t.NewByteArray(data).Value())
	r.catch(object.NotImplementedError)
	err := r.err
	r.err = nil
	return err
}

// sourceInfo is what path_stats tells. A loader uses no other method of fs.FileInfo.
type sourceInfo struct {
	fs.FileInfo
	modTime uint32
	size    int64
}

func (i sourceInfo) ModTime() time.Time { return time.Unix(int64(i.modTime), 0) }
func (i sourceInfo) Size() int64        { return i.size }
