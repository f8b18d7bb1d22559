package importlib

import (
	"bytes"
	"encoding/binary"
	"io/fs"

	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/frontend"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/filesys"
	"github.com/subpy/subpy/loader"
)

// bytes returns a copy of the contents of a bytes-like object.
func (r *run) bytes(v object.Value) (data []byte) {
	r.attempt(func() (err error) {
		data, err = r.t.ToBytes(v)
		return err
	})
	return bytes.Clone(data)
}

// header parses the header of a module's .pyc file.
func (r *run) header(data []byte, name, path object.Value) loader.Header {
	header, err := loader.ParseHeader(data)
	switch err {
	case loader.ErrMagic:
		magic := r.t.NewBytes(string(data[:min(len(data), 4)])).Value()
		r.raiseAbout(object.ImportError, name, path, "bad magic number in %s: %s", name, magic)
	case loader.ErrTruncated:
		r.raise(object.EOFError, "reached EOF while reading pyc header of %s", name)
	case loader.ErrFlags:
		r.raiseAbout(object.ImportError, name, path, "invalid flags %d in %s", header.Flags, name)
	}
	return header
}

func (r *run) unmarshal(body []byte, name, path object.Value) object.Value {
	code, err := bytecode.Unmarshal(body)
	if err == bytecode.ErrNotCode {
		return r.raiseAbout(object.ImportError, name, path, "Non-code object in %s", path)
	}
	if !r.check(frontend.Error(r.t, err)) {
		return object.None
	}
	r.verbose(1, "code object from %s", path)
	return r.keep(frontend.NewCode(r.t, code).Value(), nil)
}

//py:function external._classify_pyc(data, name, exc_details)
func classifyPyc(t *object.Thread, data, name object.Value, details *object.Dict) (object.Value, error) {
	r := begin(t)
	return r.end(object.Int(r.header(r.bytes(data), name, details.GetStr(names.path)).Flags))
}

//py:function external._validate_hash_pyc(data, source_hash, name, exc_details)
func validateHash(t *object.Thread, data, hash []byte, name object.Value, details *object.Dict) error {
	if len(data) >= loader.HeaderSize && bytes.Equal(data[loader.HeaderSize-8:loader.HeaderSize], hash) {
		return nil
	}
	return t.ImportErrorf(object.ImportError, name, details.GetStr(names.path), "hash in bytecode doesn't match hash of source %s", name)
}

//py:function external._validate_timestamp_pyc(data, source_mtime, source_size, name, exc_details)
func validateTimestamp(t *object.Thread, data, modTime, size, name object.Value, details *object.Dict) error {
	r, path := begin(t), details.GetStr(names.path)
	if header := r.header(r.bytes(data), name, path); header.ModTime != r.low32(modTime) || !size.IsNone() && header.Size != r.low32(size) {
		r.raiseAbout(object.ImportError, name, path, "bytecode is stale for %s", name)
	}
	return r.finish()
}

// low32 returns the whole part of a number, modulo 2³².
func (r *run) low32(number object.Value) uint32 {
	low := r.method(r.call(object.IntType.Value(), number), names.__and__, object.Int(1<<32-1))
	return uint32(low.SmallInt())
}

func (r *run) pyc(header loader.Header, code object.Value) object.Value {
	body := r.bytes(r.call(r.imported("marshal", names.dumps), code))
	return r.t.NewByteArray(append(header.Append(nil), body...)).Value()
}

//py:function external._code_to_timestamp_pyc(code, mtime=0, source_size=0)
func timestampPyc(t *object.Thread, code, modTime, size object.Value) (object.Value, error) {
	r := begin(t)
	return r.end(r.pyc(loader.Header{ModTime: r.low32(modTime), Size: r.low32(size)}, code))
}

//py:function external._code_to_hash_pyc(code, source_hash, checked=True)
func hashPyc(t *object.Thread, code object.Value, hash []byte, checked bool) (object.Value, error) {
	if len(hash) != 8 {
		return object.Null, t.ValueErrorf("a source hash has 8 bytes")
	}
	header := loader.Header{Flags: loader.HashBased, Hash: binary.LittleEndian.Uint64(hash)}
	if checked {
		header.Flags |= loader.CheckSource
	}
	r := begin(t)
	return r.end(r.pyc(header, code))
}

//py:function external._calc_mode(path)
func cacheMode(t *object.Thread, source object.Value) (object.Value, error) {
	path, err := t.FSEncode(source)
	if err != nil {
		return object.Null, err
	}
	files := &t.Interp.Host.Files
	mode, err := filesys.Await(files, t.Sched, func() (fs.FileMode, error) { return loader.CachePerm(files.FS(), path), nil })
	return object.Int(mode), err
}

//py:function external._write_atomic(path, data, mode=438)
func writeAtomic(t *object.Thread, path, data object.Value, mode int) error {
	r := begin(t)
	if name, contents := r.osPath(path), r.bytes(data); !r.failed() {
		contents := bytes.Clone(contents) // a stop may leave the write behind
		err := withFiles(t, func(files filesys.FS) error { return loader.WriteAtomic(files, name, contents, fs.FileMode(mode)) })
		r.check(t.OSError(err, path))
	}
	return r.finish()
}

//py:function external._pack_uint32(x)
func packUint32(t *object.Thread, number object.Value) (object.Value, error) {
	r := begin(t)
	return r.end(t.AdoptBytes(binary.LittleEndian.AppendUint32(nil, r.low32(number))).Value())
}

//py:function external._unpack_uint16(data)
//py:function external._unpack_uint32(data)
//py:function external._unpack_uint64(data)
func unpackUint(t *object.Thread, data []byte) object.Value {
	var padded [8]byte
	copy(padded[:], data)
	return t.Uint(binary.LittleEndian.Uint64(padded[:]))
}
