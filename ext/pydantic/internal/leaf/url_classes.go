package leaf

import (
	"slices"
	"strings"

	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/ext/pydantic/internal/weburl"
	"github.com/subpy/subpy/internal/engine/object"
)

// An address is the contents of a Url or a MultiHostUrl, which never change.
type address struct {
	text  string
	parts weburl.URL `walk:"more" copy:"shared"`
}

// extraSize estimates the memory that parts leads to.
func (a *address) extraSize() int { return len(a.text) + object.SliceSize(a.parts.Others) }

func (a *address) walkMore(w *object.Walker) { w.Charge(a.extraSize()) }

// URL is the class Url.
//
//py:type pydantic_core._pydantic_core.Url var=URLType subclassable
//py:doc A URL in normal form.
type URL struct {
	object.Header
	address address
}

// MultiHostURL is the class MultiHostUrl.
//
//py:type pydantic_core._pydantic_core.MultiHostUrl var=MultiHostURLType subclassable
//py:doc A URL that may have several hosts, as the addresses of some databases do.
type MultiHostURL struct {
	object.Header
	address address
}

// addressOf returns nil unless v is a Url or a MultiHostUrl.
func addressOf(v object.Value) *address {
	if u, ok := AsURL(v); ok {
		return &u.address
	}
	if u, ok := AsMultiHostURL(v); ok {
		return &u.address
	}
	return nil
}

func baseOf(cls *object.Type) *object.Type {
	if cls.IsSubtype(URLType) {
		return URLType
	}
	return MultiHostURLType
}

func newAddress(t *object.Thread, cls *object.Type, parts *weburl.URL) (v object.Value) {
	if baseOf(cls) == URLType {
		v = object.New[URL](t, cls).Value()
	} else {
		v = object.New[MultiHostURL](t, cls).Value()
	}
	a := addressOf(v)
	*a = address{parts.String(), *parts}
	t.Charge(len(a.text) + a.extraSize())
	return v
}

//py:new Url(url, *, preserve_empty_path=False)
//py:new MultiHostUrl(url, *, preserve_empty_path=False)
func newURL(t *object.Thread, cls *object.Type, source object.Value, preservesEmptyPath bool) (object.Value, error) {
	l := urlLeaf{basics: basics{name: "url"}, class: baseOf(cls), preservesEmptyPath: preservesEmptyPath, maxLength: -1}
	if l.class == MultiHostURLType {
		l.name = "multi-host-url"
	}
	parts, err := l.read(&input.Mode{T: t}, source)
	if err != nil {
		return object.Null, failure.Style{}.Raise(t, err, t.Text(l.name), input.Python)
	}
	return newAddress(t, cls, &parts), nil
}

func partsOf(self object.Value) *weburl.URL { return &addressOf(self).parts }

func textOrNone(t *object.Thread, text string) object.Value {
	if text == "" {
		return object.None
	}
	return t.Text(text)
}

// delimited returns a query or fragment without its first character.
func delimited(t *object.Thread, text string) object.Value {
	if text == "" {
		return object.None
	}
	return t.Text(text[1:])
}

func portOrNone(port int) object.Value {
	if port == weburl.NoPort {
		return object.None
	}
	return object.Int(port)
}

//py:getter Url.scheme
//py:getter MultiHostUrl.scheme
func urlScheme(self object.Value) string { return partsOf(self).Scheme }

//py:getter username
func (u *URL) username(t *object.Thread) object.Value { return textOrNone(t, u.address.parts.Username) }

//py:getter password
func (u *URL) password(t *object.Thread) object.Value { return textOrNone(t, u.address.parts.Password) }

//py:getter host
func (u *URL) host(t *object.Thread) object.Value { return textOrNone(t, u.address.parts.Host) }

//py:method unicode_host()
func (u *URL) unicodeHost(t *object.Thread) object.Value {
	return textOrNone(t, u.address.parts.UnicodeHost(u.address.parts.Authority))
}

//py:getter port
func (u *URL) port() object.Value {
	return portOrNone(u.address.parts.PortOf(u.address.parts.Authority))
}

//py:method hosts()
func (u *MultiHostURL) hosts(t *object.Thread) (*object.List, error) {
	parts, hosts := &u.address.parts, t.NewList(nil)
	if parts.Host == "" {
		return hosts, nil
	}
	defer t.Release(t.Hold(hosts.Value()))
	for _, a := range append(slices.Clip(parts.Others), parts.Authority) {
		d := t.NewDictSized(4)
		d.SetStr(t, names.username, textOrNone(t, a.Username))
		d.SetStr(t, names.password, textOrNone(t, a.Password))
		d.SetStr(t, names.host, t.Text(a.Host))
		d.SetStr(t, names.port, portOrNone(parts.PortOf(a)))
		hosts.Append(t, d.Value())
		if err := t.Poll(); err != nil {
			return nil, err
		}
	}
	return hosts, nil
}

//py:getter Url.path
//py:getter MultiHostUrl.path
func urlPath(t *object.Thread, self object.Value) object.Value {
	return textOrNone(t, partsOf(self).ShownPath())
}

//py:getter Url.query
//py:getter MultiHostUrl.query
func urlQuery(t *object.Thread, self object.Value) object.Value {
	return delimited(t, partsOf(self).Query)
}

//py:getter Url.fragment
//py:getter MultiHostUrl.fragment
func urlFragment(t *object.Thread, self object.Value) object.Value {
	return delimited(t, partsOf(self).Fragment)
}

//py:method Url.query_params()
//py:method MultiHostUrl.query_params()
func urlQueryPairs(t *object.Thread, self object.Value) (*object.List, error) {
	pairs := t.NewList(nil)
	defer t.Release(t.Hold(pairs.Value()))
	for name, value := range partsOf(self).QueryPairs() {
		pairs.Append(t, t.Pack(t.Text(name), t.Text(value)))
		if err := t.Poll(); err != nil {
			return nil, err
		}
	}
	return pairs, nil
}

//py:method Url.unicode_string()
//py:method MultiHostUrl.unicode_string()
func urlUnicodeString(self object.Value) string { return partsOf(self).UnicodeString() }

//py:slot Url.Str
//py:slot MultiHostUrl.Str
func urlStr(self object.Value) string { return addressOf(self).text }

//py:slot Url.Repr
//py:slot MultiHostUrl.Repr
func urlRepr(self object.Value) string {
	return baseOf(self.Type()).ShortName() + "('" + urlStr(self) + "')"
}

//py:slot Url.Bool
//py:slot MultiHostUrl.Bool
func urlBool(object.Value) bool { return true }

// urlKey is the text by which URLs are compared.
func urlKey(self object.Value) string {
	a := addressOf(self)
	switch {
	case self.IsA(MultiHostURLType):
		return a.parts.UnicodeString()
	case a.parts.HidesPath:
		whole := a.parts
		whole.HidesPath = false
		return whole.String()
	}
	return a.text
}

//py:slot Url.Hash
//py:slot MultiHostUrl.Hash
func urlHash(t *object.Thread, self object.Value) int64 { return t.NewStr(urlKey(self)).Hash() }

//py:slot Url.Compare
//py:slot MultiHostUrl.Compare
func compareURLs(self, other object.Value, op object.CompareOp) object.Value {
	if !other.IsA(baseOf(self.Type())) {
		return object.NotImplemented
	}
	return object.Bool(op.Holds(strings.Compare(urlKey(self), urlKey(other))))
}

//py:method Url.__deepcopy__(_memo)
//py:method MultiHostUrl.__deepcopy__(_memo)
func copyURL(t *object.Thread, self object.Value, _ *object.Dict) object.Value {
	return newAddress(t, baseOf(self.Type()), partsOf(self))
}

//py:method Url.__getnewargs__()
//py:method MultiHostUrl.__getnewargs__()
func urlArguments(t *object.Thread, self object.Value) object.Value {
	return t.Pack(t.Text(urlStr(self)))
}
