package host

import (
	"slices"
	"strings"
	"syscall"
)

// maxEnvironment bounds, in bytes, what no memory limit counts. Linux passes on about as much to a program.
const maxEnvironment = 2 << 20

// Environ returns the "name=value" entries of the environment. The caller must not change them.
func (h *Host) Environ() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.env
}

// Getenv returns the value of a variable, and whether it is set.
func (h *Host) Getenv(name string) (string, bool) {
	for _, entry := range h.Environ() {
		if key, value, ok := strings.Cut(entry, "="); ok && key == name {
			return value, true
		}
	}
	return "", false
}

// Setenv sets a variable for this interpreter and the programs it starts.
func (h *Host) Setenv(name, value string) error {
	if strings.Contains(value, "\x00") {
		return syscall.EINVAL
	}
	return h.replaceEnv(name, name+"="+value)
}

// Unsetenv removes a variable.
func (h *Host) Unsetenv(name string) error { return h.replaceEnv(name) }

func (h *Host) replaceEnv(name string, entries ...string) error {
	if name == "" || strings.ContainsAny(name, "=\x00") {
		return syscall.EINVAL
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	prefix := name + "="
	others := slices.DeleteFunc(slices.Clone(h.env), func(entry string) bool { return strings.HasPrefix(entry, prefix) })
	env, size := append(others, entries...), 0
	for _, entry := range env {
		size += len(entry)
	}
	if size > maxEnvironment && len(entries) > 0 {
		return syscall.ENOMEM
	}
	h.env = env
	return nil
}

// Umask sets the permission bits that new files lack, and returns the old ones.
// The process's own mask applies as well.
func (h *Host) Umask(mask uint32) uint32 {
	mask &= 0o777
	if h.process {
		syscall.Umask(int(mask))
	}
	return h.umask.Swap(mask)
}
