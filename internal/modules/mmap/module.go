// Package mmap is the module mmap. [host.Mapping] says how it stays memory-safe.
package mmap

import (
	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module defines mmap.
var Module = &object.ModuleDef{Name: "mmap", Doc: "Files as memory.", Types: []*object.Type{mappingType}, Constants: addConstants}

// The values of the argument access.
const (
	accessDefault = iota
	accessRead
	accessWrite
	accessCopy
)

var accessNames = [...]string{"ACCESS_DEFAULT", "ACCESS_READ", "ACCESS_WRITE", "ACCESS_COPY"}

func addConstants(add func(string, object.Value)) {
	add("error", object.OSError.Value())
	for access, name := range accessNames {
		add(name, object.Int(access))
	}
	for _, c := range append(constants, systemConstants...) {
		add(c.name, object.Int(c.value))
	}
	add("PAGESIZE", object.Int(unix.Getpagesize()))
	add("ALLOCATIONGRANULARITY", object.Int(unix.Getpagesize()))
}

type constant struct {
	name  string
	value int
}

var constants = []constant{
	{"PROT_READ", unix.PROT_READ}, {"PROT_WRITE", unix.PROT_WRITE}, {"PROT_EXEC", unix.PROT_EXEC},
	{"MAP_SHARED", unix.MAP_SHARED}, {"MAP_PRIVATE", unix.MAP_PRIVATE}, {"MAP_NORESERVE", unix.MAP_NORESERVE},
	{"MAP_ANON", unix.MAP_ANON}, {"MAP_ANONYMOUS", unix.MAP_ANON},
	{"MADV_NORMAL", unix.MADV_NORMAL}, {"MADV_RANDOM", unix.MADV_RANDOM}, {"MADV_SEQUENTIAL", unix.MADV_SEQUENTIAL},
	{"MADV_WILLNEED", unix.MADV_WILLNEED}, {"MADV_DONTNEED", unix.MADV_DONTNEED}, {"MADV_FREE", unix.MADV_FREE},
}
