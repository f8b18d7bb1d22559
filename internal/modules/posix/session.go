package posix

import "github.com/subpy/subpy/internal/engine/object"

//py:function getsid(pid, /)
func getsid(t *object.Thread, pid int32) (int, error) {
	session, err := t.Interp.Host.Process.Session(int(pid))
	return session, t.OSErrorOr(err)
}

//py:function getpgid(pid)
func getpgid(t *object.Thread, pid int32) (int, error) {
	group, err := t.Interp.Host.Process.ProcessGroup(int(pid))
	return group, t.OSErrorOr(err)
}

//py:function getpgrp()
func getpgrp(t *object.Thread) (int, error) { return getpgid(t, 0) }

//py:function setsid()
func setsid(t *object.Thread) error { return t.OSErrorOr(t.Interp.Host.Process.NewSession()) }

//py:function setpgid(pid, pgrp, /)
func setpgid(t *object.Thread, pid, group int32) error {
	return t.OSErrorOr(t.Interp.Host.Process.SetProcessGroup(int(pid), int(group)))
}

//py:function setpgrp()
func setpgrp(t *object.Thread) error { return setpgid(t, 0, 0) }
