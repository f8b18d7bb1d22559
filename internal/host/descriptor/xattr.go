package descriptor

import (
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// MaxAttribute is the most that Linux keeps in an extended attribute, or lists.
const MaxAttribute = 64 << 10

// mayUseAttribute reports whether an attribute is the script's business. In a mount only the user's are,
// since the others grant rights.
func (f *OSFile) mayUseAttribute(name string) bool {
	return f.Unconfined || strings.HasPrefix(name, "user.")
}

// onAttributes goes by the kernel's name for the file, which serves even if that was opened with O_PATH.
func onAttributes(file File, call func(f *OSFile, path string) error) error {
	f, ok := AsOSFile(file)
	if !ok {
		return syscall.ENOTSUP
	}
	err := f.Control(func(fd int) error { return call(f, KernelName(fd)) })
	if err == syscall.ENOENT {
		return syscall.ENOTSUP // there is no /proc
	}
	return err
}

// readSized asks for the size of a value and then reads it, again if it has grown meanwhile.
func readSized(read func([]byte) (int, error)) ([]byte, error) {
	size, err := read(nil)
	if err != nil || size == 0 {
		return nil, err
	}
	value := make([]byte, size)
	if size, err = read(value); err == syscall.ERANGE {
		value = make([]byte, MaxAttribute)
		size, err = read(value)
	}
	return value[:max(size, 0)], err
}

// Attributes returns the names of a file's extended attributes.
func Attributes(file File) (names []string, err error) {
	err = onAttributes(file, func(f *OSFile, path string) error {
		list, err := readSized(func(p []byte) (int, error) { return unix.Listxattr(path, p) })
		names = slices.DeleteFunc(strings.Split(string(list), "\x00"), func(name string) bool { return name == "" || !f.mayUseAttribute(name) })
		return err
	})
	return names, err
}

// Attribute returns the value of an extended attribute.
func Attribute(file File, name string) (value []byte, err error) {
	err = onAttributes(file, func(f *OSFile, path string) (err error) {
		if !f.mayUseAttribute(name) {
			return syscall.EPERM
		}
		value, err = readSized(func(p []byte) (int, error) { return unix.Getxattr(path, name, p) })
		return err
	})
	return value, err
}

// SetAttribute sets an extended attribute, as setxattr(2) does.
func SetAttribute(file File, name string, value []byte, flags int) error {
	return changeAttribute(file, name, func(path string) error { return unix.Setxattr(path, name, value, flags) })
}

// RemoveAttribute removes an extended attribute.
func RemoveAttribute(file File, name string) error {
	return changeAttribute(file, name, func(path string) error { return unix.Removexattr(path, name) })
}

func changeAttribute(file File, name string, change func(path string) error) error {
	return onAttributes(file, func(f *OSFile, path string) error {
		switch {
		case !f.Mutable:
			return syscall.EROFS
		case !f.mayUseAttribute(name):
			return syscall.EPERM
		case f.Metered:
			return syscall.ENOTSUP // they would take room that is not counted
		}
		return change(path)
	})
}
