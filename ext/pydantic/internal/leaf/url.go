package leaf

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/ext/pydantic/internal/weburl"
	"github.com/subpy/subpy/internal/engine/object"
)

// urlGrowth bounds the bytes that parsing needs for each byte of a URL.
const urlGrowth = 32

// A urlLeaf validates a Url or a MultiHostUrl.
type urlLeaf struct {
	basics
	class              *object.Type
	preservesEmptyPath bool
	maxLength          int // or -1
	schemes            []string
	expectedSchemes    string
	needsHost          bool
	host, path         *string // defaults
	port               int     // a default, or -1
}

func compileURL(typ string, d, config schema.Dict) input.Leaf {
	l := &urlLeaf{
		basics:             basicsOf(typ, d, config),
		class:              URLType,
		preservesEmptyPath: cmp.Or(d.Flag(names.preserve_empty_path), config.Flag(names.url_preserve_empty_path)).Or(false),
		maxLength:          d.Size(names.max_length),
		needsHost:          d.Flag(names.host_required).Or(false),
		host:               optionalText(d, names.default_host),
		path:               optionalText(d, names.default_path),
		port:               weburl.NoPort,
	}
	if d.Has(names.default_port) {
		var err error
		l.port, err = portOf(d.T, d.Get(names.default_port))
		d.Fail(err)
	}
	if typ != "url" {
		if l.class = MultiHostURLType; l.host != nil && strings.Contains(*l.host, ",") {
			d.Failf("default_host cannot contain a comma, see pydantic-core#326")
		}
	}
	if d.Has(names.allowed_schemes) {
		l.allowSchemes(d)
	}
	return l
}

func optionalText(d schema.Dict, key *object.Str) *string {
	if !d.Has(key) {
		return nil
	}
	return new(d.Text(key))
}

func portOf(t *object.Thread, v object.Value) (int, error) {
	port, err := t.ToInt(v)
	if err == nil && (port < 0 || port > math.MaxUint16) {
		err = t.Errorf(object.OverflowError, "out of range integral type conversion attempted")
	}
	return port, err
}

func (l *urlLeaf) allowSchemes(d schema.Dict) {
	for _, v := range d.List(names.allowed_schemes) {
		if scheme, ok := object.AsStr(v); ok {
			l.schemes = append(l.schemes, scheme.Text())
		} else {
			d.Fail(schema.WrongType(d.T, v, "str"))
		}
	}
	last := len(l.schemes) - 1
	if last < 0 {
		d.Failf("`allowed_schemes` should have length > 0")
		return
	}
	l.name += "['" + strings.Join(l.schemes, "','") + "']"
	if l.expectedSchemes = "'" + l.schemes[last] + "'"; last > 0 {
		l.expectedSchemes = "'" + strings.Join(l.schemes[:last], "', '") + "' or " + l.expectedSchemes
	}
}

func (l *urlLeaf) Validate(m *input.Mode, v object.Value) (object.Value, error) {
	t := m.T
	u, err := l.read(m, v)
	if err != nil {
		return object.Null, err
	}
	if l.schemes != nil && !slices.Contains(l.schemes, u.Scheme) {
		return reject(t, failure.URLScheme, v, t.Text(l.expectedSchemes))
	}
	isChanged, err := l.complete(&u)
	m.Floor(input.Lax) // even for an instance
	switch {
	case err != nil:
		return reject(t, failure.URLParsing, v, t.Text(err.Error()))
	case !isChanged && v.IsA(l.class):
		return v, nil
	}
	return newAddress(t, l.class, &u), nil
}

// read parses text, or takes a URL apart.
func (l *urlLeaf) read(m *input.Mode, v object.Value) (u weburl.URL, err error) {
	t, isStrict := m.T, m.IsStrict(l.isStrict)
	given, text := addressOf(v), ""
	if given != nil {
		text = given.text
	} else if text, err = urlText(t, v, isStrict); err != nil {
		return u, err
	}
	switch {
	case l.maxLength >= 0 && len(text) > l.maxLength:
		return u, failure.New(t, failure.URLTooLong, v, object.Int(l.maxLength))
	case v.IsA(l.class), v.IsA(URLType):
		return given.parts, nil
	}
	if err := t.ReserveItems(len(text), urlGrowth); err != nil {
		return u, err
	}
	options := weburl.Options{Strict: isStrict, PreserveEmptyPath: l.preservesEmptyPath, Poller: t}
	if l.class == URLType {
		u, err = weburl.Parse(text, options)
	} else {
		u, err = weburl.ParseMultiHost(text, options)
	}
	switch err.(type) {
	case weburl.Error:
		err = failure.New(t, failure.URLParsing, v, t.Text(err.Error()))
	case weburl.Violation:
		err = failure.New(t, failure.URLSyntaxViolation, v, t.Text(err.Error()))
	}
	return u, err
}

func urlText(t *object.Thread, v object.Value, isStrict bool) (string, error) {
	source, err := frozen(t, v)
	if err != nil {
		return "", err
	}
	if !isStrict && !v.Type().Lookup(names._member_map_).IsNull() && !v.IsA(object.StrType) { // an enum's member stands for its value
		if source, err = t.GetAttr(v, names.value); err != nil {
			return "", err
		}
		return t.StrText(source)
	}
	text, isText, err := textOf(t, source)
	if !isText || !v.IsA(object.StrType) && (isStrict || !utf8.ValidString(text)) {
		return "", failure.New(t, failure.URLType, v)
	}
	return text, err
}

// complete gives u the defaults for what it lacks.
func (l *urlLeaf) complete(u *weburl.URL) (isChanged bool, err error) {
	if u.Host == "" && l.host != nil {
		isChanged, err = true, u.SetHost(*l.host)
	} else if u.Host == "" && l.needsHost {
		err = weburl.ErrEmptyHost
	}
	if err == nil && u.Port == weburl.NoPort && l.port != weburl.NoPort {
		isChanged, err = true, u.SetPort(l.port)
	}
	if err == nil && l.path != nil && (u.Path == "" || u.Path == "/") {
		isChanged = true
		u.SetPath(*l.path)
	}
	return isChanged, err
}
