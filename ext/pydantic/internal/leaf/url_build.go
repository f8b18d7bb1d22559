package leaf

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// A urlBuilder joins the arguments of build. It keeps its first error.
type urlBuilder struct {
	t    *object.Thread
	text []byte
	err  error
	// argument, if it is set, is blamed for whatever has the wrong type.
	argument string
}

func (b *urlBuilder) write(text string) {
	if b.err == nil {
		b.text, b.err = b.t.AppendText(b.text, text)
	}
}

func (b *urlBuilder) failType(name string, v object.Value, want string) {
	if b.err == nil {
		b.err = schema.WrongArgument(b.t, cmp.Or(b.argument, name), v, want)
	}
}

func (b *urlBuilder) required(name string, v object.Value) {
	if s, ok := object.AsStr(v); ok {
		b.write(s.Text())
	} else {
		b.failType(name, v, "str")
	}
}

func (b *urlBuilder) optional(prefix, name string, v object.Value) {
	if !v.IsAbsent() {
		b.write(prefix)
		b.required(name, v)
	}
}

func (b *urlBuilder) authority(username, password, host, port object.Value) {
	b.optional("", "username", username)
	if b.optional(":", "password", password); !username.IsAbsent() || !password.IsAbsent() {
		b.write("@")
	}
	if b.optional("", "host", host); port.IsAbsent() || b.err != nil {
		return
	}
	if !port.HasIndex() {
		b.err = b.t.TypeErrorf("argument '%s': '%s' object cannot be interpreted as an integer", cmp.Or(b.argument, "port"), port.TypeName())
		return
	}
	var n int
	n, b.err = portOf(b.t, port)
	b.write(":" + strconv.Itoa(n))
}

// authorities writes a sequence of dicts.
func (b *urlBuilder) authorities(hosts object.Value) {
	b.argument = "hosts"
	defer func() { b.argument = "" }()
	if !hosts.IsSequence() {
		b.failType("", hosts, "Sequence")
		return
	}
	separator := ""
	for host, err := range b.t.Items(hosts) {
		if b.err = cmp.Or(b.err, err); b.err != nil {
			return
		}
		d, ok := object.AsDict(host)
		if !ok {
			b.failType("", host, "dict")
			return
		}
		parts := []object.Value{d.GetStr(names.username), d.GetStr(names.password), d.GetStr(names.host), d.GetStr(names.port)}
		if !slices.ContainsFunc(parts, isGiven) {
			b.err = b.t.ValueErrorf("expected one of 'host', 'username', 'password' or 'port' to be set")
			return
		}
		mark := b.t.Hold(parts...)
		b.write(separator)
		b.authority(parts[0], parts[1], parts[2], parts[3])
		b.t.Release(mark)
		if separator = ","; b.err != nil {
			return
		}
	}
}

func isGiven(v object.Value) bool { return !v.IsAbsent() }

func startURL(t *object.Thread, scheme object.Value) *urlBuilder {
	b := &urlBuilder{t: t}
	b.required("scheme", scheme)
	b.write("://")
	return b
}

func (b *urlBuilder) finish(cls *object.Type, path, query, fragment object.Value) (object.Value, error) {
	b.optional("/", "path", path)
	b.optional("?", "query", query)
	if b.optional("#", "fragment", fragment); b.err != nil {
		return object.Null, b.err
	}
	return b.t.Call(cls.Value(), b.t.BuiltStr(b.text).Value())
}

//py:classmethod Url.build(*, scheme, host, username=None, password=None, port=None, path=None, query=None, fragment=None)
func buildURL(t *object.Thread, cls *object.Type, scheme, host, username, password, port, path, query, fragment object.Value) (object.Value, error) {
	b := startURL(t, scheme)
	if host.IsNone() {
		b.failType("host", host, "str")
	}
	b.authority(username, password, host, port)
	return b.finish(cls, path, query, fragment)
}

//py:classmethod MultiHostUrl.build(*, scheme, hosts=None, path=None, query=None, fragment=None, host=None, username=None, password=None, port=None)
func buildMultiHostURL(
	t *object.Thread, cls *object.Type, scheme, hosts, path, query, fragment, host, username, password, port object.Value,
) (object.Value, error) {
	switch {
	case isGiven(hosts) && slices.ContainsFunc([]object.Value{host, username, password, port}, isGiven):
		return object.Null, t.ValueErrorf("expected one of `hosts` or singular values to be set.")
	case !isGiven(hosts) && !isGiven(host):
		return object.Null, t.ValueErrorf("expected either `host` or `hosts` to be set")
	}
	b := startURL(t, scheme)
	if isGiven(hosts) {
		b.authorities(hosts)
	} else {
		b.authority(username, password, host, port)
	}
	return b.finish(cls, path, query, fragment)
}
