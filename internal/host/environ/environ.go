// Package environ holds an interpreter's environment variables, apart from those of the process.
package environ

import (
	"slices"
	"strings"
	"sync"
	"syscall"
)

// maxEnvironment bounds, in bytes, what no memory limit counts. Linux passes on about as much to a program.
const maxEnvironment = 2 << 20

// Vars are the variables of one interpreter.
type Vars struct {
	mu      sync.Mutex
	entries []string // replaced, never changed in place
}

// New returns variables that start as the "name=value" entries, which are never written to.
func New(entries []string) Vars { return Vars{entries: entries} }

// All returns the "name=value" entries of the environment. The caller must not change them.
func (v *Vars) All() []string {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.entries
}

// Get returns the value of a variable, and whether it is set.
func (v *Vars) Get(name string) (string, bool) {
	for _, entry := range v.All() {
		if key, value, ok := strings.Cut(entry, "="); ok && key == name {
			return value, true
		}
	}
	return "", false
}

// Set sets a variable for this interpreter and the programs it starts.
func (v *Vars) Set(name, value string) error {
	if strings.Contains(value, "\x00") {
		return syscall.EINVAL
	}
	return v.replace(name, name+"="+value)
}

// Unset removes a variable.
func (v *Vars) Unset(name string) error { return v.replace(name) }

func (v *Vars) replace(name string, entries ...string) error {
	if name == "" || strings.ContainsAny(name, "=\x00") {
		return syscall.EINVAL
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	prefix := name + "="
	others := slices.DeleteFunc(slices.Clone(v.entries), func(entry string) bool { return strings.HasPrefix(entry, prefix) })
	env, size := append(others, entries...), 0
	for _, entry := range env {
		size += len(entry)
	}
	if size > maxEnvironment && len(entries) > 0 {
		return syscall.ENOMEM
	}
	v.entries = env
	return nil
}
