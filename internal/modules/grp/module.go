// Package grp is the module grp: the groups that the interpreter's host knows of.
package grp

import (
	"math"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/accounts"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module defines grp.
var Module = &object.ModuleDef{Name: "grp", Doc: "The group database.", Functions: functions, Types: []*object.Type{entryType}}

var entryType = object.NewStructSequence("grp.struct_group", []string{"gr_name", "gr_passwd", "gr_gid", "gr_mem"}, 4)

func entry(t *object.Thread, g *accounts.Group) object.Value {
	members := t.NewList(nil)
	for _, member := range g.Members {
		members.Append(t, t.FSDecode(member))
	}
	return t.NewStructSequence(entryType, t.FSDecode(g.Name), t.FSDecode(g.Password), object.Int(g.GID), members.Value())
}

//py:function getgrgid(id)
//py:doc Return the group with an id.
func byID(t *object.Thread, gid int64) (object.Value, error) {
	if gid < -1 || gid >= math.MaxUint32 {
		return object.Null, t.Errorf(object.OverflowError, "gid is out of range")
	}
	var group *accounts.Group
	t.Sched.Blocking(func() { group = t.Interp.Host.Accounts.GroupByID(uint32(gid)) })
	if group == nil {
		return object.Null, t.Errorf(object.KeyError, "getgrgid(): gid not found: %d", gid)
	}
	return entry(t, group), nil
}

//py:function getgrnam(name)
//py:doc Return the group with a name.
func byName(t *object.Thread, name *object.Str) (object.Value, error) {
	encoded, err := t.FSEncode(name.Value())
	if err != nil {
		return object.Null, err
	}
	var group *accounts.Group
	t.Sched.Blocking(func() { group = t.Interp.Host.Accounts.GroupByName(encoded) })
	if group == nil {
		return object.Null, t.Errorf(object.KeyError, "getgrnam(): name not found: %s", name.Value())
	}
	return entry(t, group), nil
}

//py:function getgrall()
//py:doc Return a list of all groups.
func all(t *object.Thread) *object.List {
	var groups []accounts.Group
	t.Sched.Blocking(func() { groups = t.Interp.Host.Accounts.Groups() })
	entries := t.NewList(nil)
	for _, group := range groups {
		entries.Append(t, entry(t, &group))
	}
	return entries
}
