package wasi

import (
	"slices"
	"syscall"
	"unsafe"

	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/host"
	"github.com/subpy/subpy/internal/host/filesys"
	"github.com/subpy/subpy/internal/host/inode"
)

// list reads a directory, with the entries "." and ".." that WASI includes.
func (f *file) list(h *host.Host) (entries []inode.DirEntry, err error) {
	if f.fd == root {
		entries, err = h.Files.ReadDir(filesys.At(rootName))
	} else {
		entries, err = h.Files.ReadDirFD(f.fd)
	}
	if err != nil {
		return nil, err
	}
	dot := func(name string) inode.DirEntry {
		st, _ := h.Files.Stat(f.path(name), true) // zero stands for an unknown number
		return inode.DirEntry{Name: name, Type: syscall.S_IFDIR, Inode: st.Ino}
	}
	return slices.Insert(entries, 0, dot("."), dot("..")), nil
}

// fdReaddir fills a buffer with entries, of which the last may be cut short. A cookie is an index in the listing.
func fdReaddir(g *Guest, fd uint32, buffer pointer, size uint32, cookie uint64, result pointer) error {
	collector.BeforeObserving(g.Thread)
	f, err := g.file(fd, rightReaddir)
	if err != nil {
		return err
	}
	out, err := g.bytes(buffer, size)
	if err != nil {
		return err
	}
	if cookie == 0 || f.listing == nil {
		listing, err := query(g, f.list)
		if err != nil {
			return err
		}
		if err := g.Thread.ReserveItems(len(listing), int(unsafe.Sizeof(listing[0]))); err != nil {
			return err
		}
		f.listing = listing
	}
	for ; cookie < uint64(len(f.listing)) && len(out) > 0; cookie++ {
		if err := g.Thread.Poll(); err != nil {
			return err
		}
		entry := f.listing[cookie]
		head := [24]byte{20: fileType(entry.Type)}
		le.PutUint64(head[:], cookie+1)
		le.PutUint64(head[8:], entry.Inode)
		le.PutUint32(head[16:], uint32(len(entry.Name)))
		out = out[copy(out, head[:]):]
		out = out[copy(out, entry.Name):]
	}
	return g.put32(result, size-uint32(len(out)))
}
