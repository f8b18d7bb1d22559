package posix

import (
	"math"
	"slices"
	"syscall"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/accounts"
)

// asOwner makes a call that only the owner of the process may.
func asOwner(t *object.Thread, call func() error) error {
	return t.OSErrorOr(t.Interp.Host.Process.AsOwner(call))
}

// An account is the id of a user or a group, or -1 for no change.
type account int

func toAccount(t *object.Thread, v object.Value) (account, error) {
	id, err := t.ToInt64(v)
	if err == nil && (id < -1 || id >= math.MaxUint32) {
		err = t.Errorf(object.OverflowError, "id is out of range")
	}
	return account(id), err
}

//py:function setuid(uid, /)
func setuid(t *object.Thread, id account) error {
	return asOwner(t, func() error { return syscall.Setuid(int(id)) })
}

//py:function seteuid(euid, /)
func seteuid(t *object.Thread, id account) error {
	return asOwner(t, func() error { return syscall.Seteuid(int(id)) })
}

//py:function setgid(gid, /)
func setgid(t *object.Thread, id account) error {
	return asOwner(t, func() error { return syscall.Setgid(int(id)) })
}

//py:function setegid(egid, /)
func setegid(t *object.Thread, id account) error {
	return asOwner(t, func() error { return syscall.Setegid(int(id)) })
}

//py:function setreuid(ruid, euid, /)
func setreuid(t *object.Thread, id, effective account) error {
	return asOwner(t, func() error { return syscall.Setreuid(int(id), int(effective)) })
}

//py:function setregid(rgid, egid, /)
func setregid(t *object.Thread, id, effective account) error {
	return asOwner(t, func() error { return syscall.Setregid(int(id), int(effective)) })
}

func intList(t *object.Thread, numbers []int) *object.List {
	list := t.NewList(nil)
	for _, n := range numbers {
		list.Append(t, object.Int(n))
	}
	return list
}

//py:function getgroups()
func getgroups(t *object.Thread) (*object.List, error) {
	var groups []int
	err := asOwner(t, func() (err error) { groups, err = syscall.Getgroups(); return err })
	return intList(t, groups), err
}

// A groupList is a sequence of the ids of groups.
type groupList []int

func toGroupList(t *object.Thread, sequence object.Value) (groupList, error) {
	items, err := t.TupleOf(sequence)
	if err != nil {
		return nil, err
	}
	defer t.Release(t.Hold(items.Value()))
	groups := make(groupList, len(items.Items))
	for i, item := range items.Items {
		id, err := toAccount(t, item)
		if err != nil {
			return nil, err
		}
		groups[i] = int(id)
	}
	return groups, nil
}

//py:function setgroups(groups, /)
func setgroups(t *object.Thread, groups groupList) error {
	return asOwner(t, func() error { return syscall.Setgroups(groups) })
}

func groupsOf(t *object.Thread, user string, first account) []int {
	var known []accounts.Group
	t.Sched.Blocking(func() { known = t.Interp.Host.Accounts.Groups() })
	groups := []int{int(first)}
	for _, g := range known {
		if slices.Contains(g.Members, user) && !slices.Contains(groups, int(g.GID)) {
			groups = append(groups, int(g.GID))
		}
	}
	return groups
}

//py:function getgrouplist(user, group, /)
func getgrouplist(t *object.Thread, user string, group account) *object.List {
	return intList(t, groupsOf(t, user, group))
}

//py:function initgroups(username, gid, /)
func initgroups(t *object.Thread, user osString, group account) error {
	groups := groupsOf(t, string(user), group)
	return asOwner(t, func() error { return syscall.Setgroups(groups) })
}

//py:function getlogin()
//py:doc Return the name of the process's real user.
func getlogin(t *object.Thread) (object.Value, error) {
	var user *accounts.User
	t.Sched.Blocking(func() { user = t.Interp.Host.Accounts.UserByID(uint32(getuid(t))) })
	if user == nil {
		return object.Null, t.OSError(syscall.ENOENT)
	}
	return t.FSDecode(user.Name), nil
}
