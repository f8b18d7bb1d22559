// Package pwd is the module pwd: the users that the interpreter's host knows of.
package pwd

import (
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/accounts"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module defines pwd.
var Module = &object.ModuleDef{Name: "pwd", Doc: "The user database.", Functions: functions, Types: []*object.Type{entryType}}

var entryType = object.NewStructSequence("pwd.struct_passwd",
	[]string{"pw_name", "pw_passwd", "pw_uid", "pw_gid", "pw_gecos", "pw_dir", "pw_shell"}, 7)

func entry(t *object.Thread, u *accounts.User) object.Value {
	return t.NewStructSequence(entryType, t.FSDecode(u.Name), t.FSDecode(u.Password), object.Int(u.UID), object.Int(u.GID),
		t.FSDecode(u.FullName), t.FSDecode(u.Home), t.FSDecode(u.Shell))
}

//py:function getpwuid(uidobj, /)
//py:doc Return the user with an id.
func byID(t *object.Thread, id object.Value) (object.Value, error) {
	uid, err := t.ToSize(id, nil)
	if err != nil {
		return object.Null, err
	}
	var user *accounts.User
	if uid == int(uint32(uid)) {
		t.Sched.Blocking(func() { user = t.Interp.Host.Accounts.UserByID(uint32(uid)) })
	}
	if user == nil {
		return object.Null, t.Errorf(object.KeyError, "getpwuid(): uid not found: %d", uid)
	}
	return entry(t, user), nil
}

//py:function getpwnam(name, /)
//py:doc Return the user with a name.
func byName(t *object.Thread, name *object.Str) (object.Value, error) {
	encoded, err := t.FSEncode(name.Value())
	if err != nil {
		return object.Null, err
	}
	var user *accounts.User
	t.Sched.Blocking(func() { user = t.Interp.Host.Accounts.UserByName(encoded) })
	if user == nil {
		return object.Null, t.Errorf(object.KeyError, "getpwnam(): name not found: %s", name.Value())
	}
	return entry(t, user), nil
}

//py:function getpwall()
//py:doc Return a list of all users.
func all(t *object.Thread) *object.List {
	var users []accounts.User
	t.Sched.Blocking(func() { users = t.Interp.Host.Accounts.Users() })
	entries := t.NewList(nil)
	for _, user := range users {
		entries.Append(t, entry(t, &user))
	}
	return entries
}
