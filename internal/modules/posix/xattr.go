package posix

import (
	"bytes"
	"syscall"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/descriptor"
)

//py:function linux.listxattr(path=None, *, follow_symlinks=True)
func listAttributes(t *object.Thread, v object.Value, follow bool) (*object.List, error) {
	p := byNameOrFD("listxattr").audited("os.listxattr")
	p.takesNone = true
	attributes, err := withFile(t, p, v, follow, descriptor.Attributes)
	items := make([]object.Value, len(attributes))
	for i, name := range attributes {
		items[i] = t.FSDecode(name)
	}
	return t.NewList(items), err
}

//py:function linux.getxattr(path, attribute, *, follow_symlinks=True)
func getAttribute(t *object.Thread, v, attribute object.Value, follow bool) ([]byte, error) {
	name, err := t.FSEncode(attribute)
	if err != nil {
		return nil, err
	}
	p := byNameOrFD("getxattr").audited("os.getxattr", attribute)
	return withFile(t, p, v, follow, func(f descriptor.File) ([]byte, error) { return descriptor.Attribute(f, name) })
}

//py:function linux.setxattr(path, attribute, value, flags=0, *, follow_symlinks=True)
func setAttribute(t *object.Thread, v, attribute, value object.Value, flags int32, follow bool) error {
	name, err := t.FSEncode(attribute)
	if err != nil {
		return err
	}
	data, err := t.ToBytes(value)
	if err != nil {
		return err
	}
	if len(data) > descriptor.MaxAttribute {
		return t.OSError(syscall.E2BIG, v)
	}
	data = bytes.Clone(data) // a stop may leave the call behind
	p := byNameOrFD("setxattr").audited("os.setxattr", attribute, value, object.Int(flags))
	_, err = withFile(t, p, v, follow, func(f descriptor.File) (struct{}, error) {
		return struct{}{}, descriptor.SetAttribute(f, name, data, int(flags))
	})
	return err
}

//py:function linux.removexattr(path, attribute, *, follow_symlinks=True)
func removeAttribute(t *object.Thread, v, attribute object.Value, follow bool) error {
	name, err := t.FSEncode(attribute)
	if err != nil {
		return err
	}
	p := byNameOrFD("removexattr").audited("os.removexattr", attribute)
	_, err = withFile(t, p, v, follow, func(f descriptor.File) (struct{}, error) { return struct{}{}, descriptor.RemoveAttribute(f, name) })
	return err
}
