package filesys

import (
	"math"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/subpy/subpy/internal/host/descriptor"
	"github.com/subpy/subpy/internal/host/memfs"
	"github.com/subpy/subpy/internal/host/oscall"
)

// maxLinks is how many symbolic links one path may pass through.
const maxLinks = 40

// An ending says what the last name of a path stands for.
type ending int

const (
	followLink ending = iota // what a link leads to, as for stat
	keepLink                 // a link itself, unless a slash follows, as for lstat
	entryOnly                // an entry of its directory, whatever that is, as for mkdir and unlink
)

func following(follow bool) ending {
	if follow {
		return followLink
	}
	return keepLink
}

// A walk traces a path to its place, as the kernel would. In a mount it takes one name at a time and follows
// links itself, so ".." is the parent of where a link led, and nothing reaches what lies around the tree.
type walk struct {
	view *View
	end  ending

	mount *mount // nil outside the mounts
	path  string // of the directory that has been reached
	rest  string // what is still to go
	given int    // how many bytes at the end of rest are known not to come from a link

	// Names in a mount count from the anchor: its top, or the open directory that the walk started in.
	anchor string
	cursor cursor          // in a Root
	memory memoryCursor    // in memory
	held   descriptor.File // the open file that the walk started in or arrived at

	// While the walk has seen only the real file system, the kernel can be given this name and heldFD.
	kernelName string
	heldFD     int

	links, steps int
}

func (w *walk) release() {
	w.cursor.close()
	if w.held != nil {
		_ = descriptor.Release(w.held) // if this closes the file, Close has already answered
	}
	w.held, w.cursor, w.memory = nil, cursor{steps: &w.steps}, memoryCursor{}
}

func (w *walk) run(name Path) (place, error) {
	if path.IsAbs(name.Name) {
		w.restart(name.Name)
		w.kernelName = name.Name
	} else if dir, err := w.view.directory(name.Dir); err != nil {
		return place{}, err
	} else if err := w.startIn(dir, name.Name); err != nil {
		return place{}, err
	}
	for {
		advance := w.advanceOutside
		if w.enterMount(); w.mount != nil {
			advance = w.advanceInside
		}
		if p, err := advance(); err != nil || p.volume != nil {
			return p, err
		}
	}
}

// restart goes on with an absolute path.
func (w *walk) restart(name string) {
	w.release()
	w.mount, w.path, w.rest, w.given = nil, "/", name, math.MaxInt
	w.kernelName, w.heldFD = "", CWD
}

// startIn goes on with a name in an open directory, and takes over the reference to that.
func (w *walk) startIn(dir descriptor.File, name string) error {
	w.restart(name)
	w.held = dir
	switch d := w.view.asDirectory(dir).(type) {
	case *virtualDir:
		w.rest = join(d.path, name)
	case *memoryDir:
		w.mount = d.mount
		w.anchorInMemory(d.Dir())
	case *diskDir:
		w.mount, w.path = d.mount, w.view.routingPath(d)
		w.anchor, w.kernelName, w.heldFD = w.path, name, d.FD
		if d.mount != nil {
			w.cursor.root, w.cursor.base = d.mount.root(), d
		}
	default:
		return syscall.ENOTDIR
	}
	return nil
}

func (w *walk) anchorInMemory(dir *memfs.Node) {
	w.path = w.view.routingPathInMemory(w.mount, dir)
	w.anchor, w.memory = w.path, memoryCursor{base: dir}
}

// cutName returns the first name in a path other than ".", and what follows it from the slash on.
func cutName(text string) (name, rest string) {
	for rest = text; rest != ""; {
		rest = strings.TrimLeft(rest, "/")
		name, _, _ = strings.Cut(rest, "/")
		if rest = rest[len(name):]; name != "." {
			return name, rest
		}
	}
	return "", ""
}

// ahead reports whether the walk is about to pass straight through target, and returns what is left to go from there.
func (w *walk) ahead(target string) (rest string, ok bool) {
	way, ok := below(w.path, target)
	for rest = w.rest; ok; {
		var want, name string
		if want, way = cutName(way); want == "" {
			return rest, true
		}
		name, rest = cutName(rest)
		ok = name == want
	}
	return "", false
}

// enterMount skips to the deepest mount that is straight ahead. What lies on the way is hidden, and need not exist.
func (w *walk) enterMount() {
	for i := range w.view.mounts {
		m := &w.view.mounts[i]
		if m == w.mount {
			return
		}
		if rest, ok := w.ahead(m.at); ok {
			w.release()
			w.mount, w.path, w.anchor, w.rest, w.cursor.root = m, m.at, m.at, rest, m.root()
			if v, ok := m.volume.(*memoryVolume); ok {
				w.memory.base = v.tree.Root()
			}
			return
		}
	}
}

// advanceOutside goes as far as the first "..". Like advanceInside, it returns no place unless it has arrived.
func (w *walk) advanceOutside() (place, error) {
	if number, rest, ok := w.descriptorAhead(); ok {
		return w.enterDescriptor(number, rest)
	}
	v := w.view
	before, after, turns := strings.Cut("/"+w.rest+"/", "/../")
	if !turns || v.realFS && len(v.mounts) == 0 {
		return w.arriveOutside(), nil
	}
	dir := path.Join(w.path, before)
	parent, err := "", error(syscall.ENOENT)
	if v.realFS {
		parent, err = filepath.EvalSymlinks(dir + "/..")
	}
	switch {
	case err == nil:
	case v.leadsToMount(dir):
		parent, w.kernelName = path.Dir(dir), ""
	case v.realFS:
		return w.arriveOutside(), nil // the kernel knows a directory that has no name, or else what is wrong
	default:
		return place{}, oscall.Errno(err)
	}
	w.path, w.rest = "/", parent+"/"+strings.TrimSuffix(after, "/")
	return place{}, nil
}

func (w *walk) arriveOutside() place {
	p := place{volume: noVolume{}, path: path.Join(w.path, w.rest), name: w.kernelName, dirfd: w.heldFD, from: w.anchor, follow: w.end == followLink}
	if p.name == "" {
		p.name, p.dirfd = join(w.path, w.rest), CWD
	}
	if w.view.realFS {
		p.volume = realVolume{}
	}
	return p
}

// advanceInside goes through a mount as far as the first ".." or link.
func (w *walk) advanceInside() (place, error) {
	for {
		if w.steps++; w.steps > maxSteps {
			return place{}, syscall.ENAMETOOLONG
		}
		name, rest := cutName(w.rest)
		switch {
		case name == "":
			return w.arriveInside(".", false)
		case name == "..":
			return place{}, w.ascend(rest)
		case w.end == entryOnly && strings.Trim(rest, "/") == "", w.end == keepLink && rest == "":
			return w.arriveInside(name, rest != "")
		}
		target, err := w.examine(name, rest)
		next := join(w.path, name)
		switch {
		case target != "":
			return place{}, w.followLink(target, rest)
		case rest == "" && (err == nil || err == syscall.ENOENT || err == syscall.ENOTDIR):
			return w.arriveInside(name, false) // it is not a link, and need not exist or be a directory
		case err != nil && (err != syscall.ENOENT || !w.view.leadsToMount(next)):
			return place{}, err
		}
		w.path, w.rest = next, rest
	}
}

// here returns the path of the directory that has been reached, relative to the anchor.
func (w *walk) here() string {
	name, _ := below(w.anchor, w.path)
	return name
}

// examine returns the target of a link. Anything else must be a directory if more follows.
func (w *walk) examine(name, rest string) (target string, err error) {
	if fsys, ok := w.mount.volume.(*fsVolume); ok {
		return fsys.examine(path.Join(w.here(), name), rest)
	}
	if w.memory.base != nil {
		return w.memory.examine(w.here(), name)
	}
	if err := w.cursor.reach(w.here()); err != nil {
		return "", err
	}
	if rest != "" {
		if err := w.cursor.descend(name); err != syscall.ENOTDIR {
			return "", err
		}
	}
	if target, err = readlinkAt(w.cursor.fd, name); err == syscall.EINVAL {
		err = syscall.ENOTDIR
	}
	return target, err
}

func (w *walk) followLink(target, rest string) error {
	if w.links++; w.links > maxLinks {
		return syscall.ELOOP
	}
	if path.IsAbs(target) {
		return syscall.EACCES
	}
	w.rest, w.given = target+rest, min(w.given, len(rest))
	return nil
}

// ascend takes a "..". From the top of a mount, the caller's leads to the folder that holds the mount, and a link's is refused.
func (w *walk) ascend(rest string) error {
	switch {
	case w.path != w.anchor:
		w.path, w.rest = path.Dir(w.path), rest
	case w.cursor.base != nil:
		return w.anchorAtTop()
	case w.memory.base != nil && w.anchor != w.mount.at:
		parent, err := w.memory.base.Parent()
		if err != nil {
			return err
		}
		w.anchorInMemory(parent)
		w.rest = rest
	case len(rest) >= w.given:
		return syscall.EACCES
	default:
		w.restart(path.Dir(w.mount.at) + rest)
	}
	return nil
}

// anchorAtTop prepares to go above the directory that the walk started in, by finding where in the mount that is now.
// One that was removed has no path, but may have an ancestor that has. One that was moved out of the mount has neither.
func (w *walk) anchorAtTop() error {
	const maxRemoved = 64
	err := w.cursor.reach(".")
	for guess, removed := w.path, 0; err == nil; guess, removed = path.Dir(guess), removed+1 {
		var found string
		if found, err = w.mount.pathOf(w.cursor.fd, guess); err == nil {
			w.release()
			w.path, w.anchor, w.cursor.root = found, w.mount.at, w.mount.root()
			return nil
		}
		if name, rest := cutName(w.rest); err == syscall.ENOENT && name == ".." && removed < maxRemoved {
			w.rest, err = rest, w.cursor.descend("..")
		}
	}
	return err
}

func (w *walk) arriveInside(name string, slash bool) (place, error) {
	p := place{volume: w.mount.volume, mount: w.mount, path: path.Join(w.path, name), name: name, slash: slash}
	var err error
	switch {
	case w.memory.base != nil:
		err = w.memory.enter(w.here())
	case p.onDisk():
		err = w.cursor.reach(w.here())
	default:
		p.name = path.Join(w.here(), name)
	}
	if w.view.isScaffold(p, err) {
		return place{volume: noVolume{}, path: p.path}, nil
	}
	p.dirfd, p.dir = w.cursor.fd, w.memory.dir
	return p, err
}
