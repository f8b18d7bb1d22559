package process

import (
	"bytes"
	"fmt"
	"os"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/oscall"
)

const sysDup = unix.SYS_DUP3

func forkCall() oscall.Raw { return oscall.NewRaw(unix.SYS_CLONE, int(unix.SIGCHLD)) }

// isChild reads the results of fork.
//
//go:nosplit
//go:norace
func isChild(first, _ uintptr) bool { return first == 0 }

// processUmask reads the umask without changing it.
func processUmask() (mask int, isKnown bool) {
	status, _ := os.ReadFile("/proc/self/status")
	_, rest, _ := bytes.Cut(status, []byte("\nUmask:"))
	_, err := fmt.Sscanf(string(rest), "%o", &mask)
	return mask, err == nil
}

// parents maps each process to its parent.
func parents() map[int]int {
	found := map[int]int{}
	entries, _ := os.ReadDir("/proc") // without it there is no way to find them
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// The state and the parent follow the name, which is in parentheses and may hold any byte.
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(fields) > 1 {
			found[pid], _ = strconv.Atoi(string(fields[1]))
		}
	}
	return found
}
