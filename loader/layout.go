package loader

import (
	"cmp"
	"errors"
	"strings"
	"unicode"
)

// CacheTag is in the name of each cached .pyc file. It is CPython's, because
// the two can run each other's files.
const CacheTag = "cpython-314"

const cacheDir = "__pycache__"

// The reasons for which a path is not that of a cached .pyc file.
var (
	ErrCacheDir  = errors.New("not in a " + cacheDir + " directory")
	ErrCacheName = errors.New("not named MODULE.TAG[.opt-LEVEL].pyc")
)

// A Layout says where cached .pyc files go. The zero value is CPython's default.
type Layout struct {
	// Tag replaces [CacheTag].
	Tag string

	// Prefix is the root of a tree that mirrors the sources, in place of
	// __pycache__ directories. Source paths must then be absolute.
	Prefix string
}

// CachePath returns the path of the .pyc file for a source file. The
// optimization level is alphanumeric, or empty for none.
func (l Layout) CachePath(source, optimization string) string {
	dir, name := splitPath(source)
	switch dot := strings.LastIndexByte(name, '.'); {
	case dot > 0:
		name = name[:dot+1]
	case dot == 0:
		name = name[1:] + "."
	}
	name += cmp.Or(l.Tag, CacheTag)
	if optimization != "" {
		name += ".opt-" + optimization
	}
	if l.Prefix != "" {
		return joinPath(l.Prefix, strings.TrimLeft(dir, "/"), name+".pyc")
	}
	return joinPath(dir, cacheDir, name+".pyc")
}

// SourcePath is the inverse of [Layout.CachePath], for any tag and level.
// Its error is [ErrCacheDir] or [ErrCacheName].
func (l Layout) SourcePath(pyc string) (string, error) {
	dir, name := splitPath(pyc)
	if root := strings.TrimRight(l.Prefix, "/"); l.Prefix != "" && strings.HasPrefix(dir, root+"/") {
		dir = dir[len(root):]
	} else if parent, last := splitPath(dir); last == cacheDir {
		dir = parent
	} else {
		return "", ErrCacheDir
	}
	parts := strings.SplitN(name, ".", 5)
	if len(parts) != 3 && (len(parts) != 4 || !isOptimizationPart(parts[2])) {
		return "", ErrCacheName
	}
	return joinPath(dir, parts[0]+".py"), nil
}

func isOptimizationPart(s string) bool {
	level, ok := strings.CutPrefix(s, "opt-")
	return ok && level != "" && !strings.ContainsFunc(level, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r)
	})
}

// splitPath and joinPath do not clean paths: those that Python code sees keep
// the spelling it gave.
func splitPath(name string) (dir, base string) {
	i := strings.LastIndexByte(name, '/')
	if i == 0 {
		return "/", name[1:]
	}
	return name[:max(i, 0)], name[i+1:]
}

func joinPath(parts ...string) string {
	kept := parts[:0]
	for _, part := range parts {
		if part != "" {
			kept = append(kept, strings.TrimRight(part, "/"))
		}
	}
	return strings.Join(kept, "/")
}
