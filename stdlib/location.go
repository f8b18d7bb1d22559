package stdlib

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
)

// userCache finds the user's cache folder even in an empty environment, such as a service or a child process may have.
func userCache() (string, error) {
	dir, err := os.UserCacheDir()
	if err == nil {
		return filepath.Join(dir, "subpy"), nil
	}
	account, err := user.LookupId(strconv.Itoa(os.Geteuid()))
	switch {
	case err != nil:
		return "", err
	case !filepath.IsAbs(account.HomeDir):
		return "", errors.New("the user has no home")
	case runtime.GOOS == "darwin":
		return filepath.Join(account.HomeDir, "Library", "Caches", "subpy"), nil
	}
	return filepath.Join(account.HomeDir, ".cache", "subpy"), nil
}

func temporaryCache() (string, error) {
	return filepath.Join(os.TempDir(), "subpy-"+strconv.Itoa(os.Geteuid())), nil
}

// trust knows the users who could change the library anyway.
type trust struct {
	self uint32
	// administrator owns the root folder. In a user namespace, root's files have an owner other than 0.
	administrator uint32
}

func newTrust() (trust, error) {
	root, err := os.Lstat("/")
	if err != nil {
		return trust{}, err
	}
	return trust{uint32(os.Geteuid()), ownership(root).Uid}, nil
}

func ownership(info fs.FileInfo) *syscall.Stat_t { return info.Sys().(*syscall.Stat_t) }

func (t trust) trustsOwner(info fs.FileInfo) bool {
	owner := ownership(info).Uid
	return owner == t.self || owner == t.administrator || owner == 0
}

// isSafe reports whether no other user can change a file or folder.
func (t trust) isSafe(info fs.FileInfo) bool { return t.trustsOwner(info) && info.Mode()&0o022 == 0 }

// isSafeAbove reports whether no other user can replace what this one keeps in a folder. That holds for
// /tmp, which is sticky, and for a folder that is open to a group of the user alone.
func (t trust) isSafeAbove(info fs.FileInfo) bool {
	isOwnGroup := t.self != 0 && ownership(info).Gid == t.self
	return t.isSafe(info) || t.trustsOwner(info) && (info.Mode()&fs.ModeSticky != 0 || isOwnGroup && info.Mode()&0o002 == 0)
}

// makeFolder makes an absolute path a folder, unless another user could replace it. It returns
// the path without links, so that none of those has a say later. Below top, no folder may be open to others at all.
func (t trust) makeFolder(dir, top string) (string, error) {
	above := filepath.Dir(dir)
	if above == dir {
		return dir, nil
	}
	isSafe := t.isSafe
	if len(dir) < len(top) {
		isSafe = t.isSafeAbove
	}
	above, err := t.makeFolder(above, top)
	if err != nil {
		return "", err
	}
	dir = filepath.Join(above, filepath.Base(dir))
	info, err := lstatOrMkdir(dir)
	switch {
	case err != nil:
		return "", err
	case info.Mode().Type() == fs.ModeSymlink && t.trustsOwner(info):
		if dir, err = filepath.EvalSymlinks(dir); err != nil {
			return "", err
		}
		if _, err = t.makeFolder(filepath.Dir(dir), dir); err == nil {
			info, err = os.Lstat(dir)
		}
		if err != nil {
			return "", err
		}
	}
	if !info.IsDir() || !isSafe(info) {
		return "", fmt.Errorf("%s is not a folder that is safe from other users", dir)
	}
	return dir, nil
}

// lstatOrMkdir describes what is at a path, which is a new folder if there was nothing.
func lstatOrMkdir(dir string) (fs.FileInfo, error) {
	info, err := os.Lstat(dir)
	if !errors.Is(err, fs.ErrNotExist) {
		return info, err
	}
	if err := os.Mkdir(dir, 0o755); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	return os.Lstat(dir)
}
