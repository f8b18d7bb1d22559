package environ_test

import (
	"os"
	"syscall"
	"testing"

	"github.com/subpy/subpy/internal/host"
	. "github.com/subpy/subpy/internal/host/hosttest"
)

func TestEnvironmentIsPrivate(t *testing.T) {
	const name = "SUBPY_TEST_VARIABLE"
	env := append(make([]string, 0, 4), name+"=old", "OTHER=1")
	a, b := NewGuest(t, host.Config{Env: env}), NewGuest(t, host.Config{Env: env})
	child := a.Child()
	defer child.Close()
	Check(t, a.Env.Set(name, "new"))
	Check(t, b.Env.Unset(name))

	for h, value := range map[*host.Host]string{a.Host: "new", b.Host: "", child: "old"} {
		got, set := h.Env.Get(name)
		Want(t, got, value)
		Want(t, set, value != "")
	}
	Want(t, env[0], name+"=old")
	Want(t, os.Getenv(name), "")
	for _, bad := range [][2]string{{"", "x"}, {"a=b", "x"}, {"a\x00", "x"}, {"a", "x\x00"}} {
		WantErr(t, a.Env.Set(bad[0], bad[1]), syscall.EINVAL)
	}
}
