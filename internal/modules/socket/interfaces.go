package socket

import (
	"cmp"
	"math"
	"syscall"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:function if_nameindex()
//py:doc Return an (index, name) pair for each network interface.
func listInterfaces(t *object.Thread) (*object.List, error) {
	all, err := t.Interp.Host.Network.Interfaces()
	pairs := t.NewList(nil)
	for _, each := range all {
		pairs.Append(t, t.Pack(object.Int(each.Index), t.FSDecode(each.Name)))
	}
	return pairs, t.OSError(err)
}

//py:function if_nametoindex(oname, /)
//py:doc Return the index of the network interface that has a name.
func interfaceIndex(t *object.Thread, v object.Value) (int, error) {
	name, err := t.FSEncode(v)
	if err != nil {
		return 0, err
	}
	index, err := indexOfInterface(t, name)
	return index, t.OSError(err)
}

func indexOfInterface(t *object.Thread, name string) (int, error) {
	all, err := t.Interp.Host.Network.Interfaces()
	for _, each := range all {
		if each.Name == name {
			return each.Index, nil
		}
	}
	return 0, cmp.Or(err, error(syscall.ENODEV))
}

//py:function if_indextoname(if_index, /)
//py:doc Return the name of the network interface that has an index.
func interfaceName(t *object.Thread, v object.Value) (object.Value, error) {
	index, err := unsigned(t, v, math.MaxUint32, "unsigned int")
	if err != nil {
		return object.Null, err
	}
	all, err := t.Interp.Host.Network.Interfaces()
	for _, each := range all {
		if each.Index == index {
			return t.FSDecode(each.Name), nil
		}
	}
	return object.Null, t.OSError(cmp.Or(err, error(syscall.ENXIO)))
}
