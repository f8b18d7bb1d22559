package failure

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:slot Str Repr
func (e *validationError) display(t *object.Thread) (string, error) {
	site, err := siteOf(t)
	if err != nil {
		return "", err
	}
	title, err := t.StrText(e.title)
	if err != nil {
		return "", err
	}
	b := []byte(object.Plural(len(e.lines), "validation error") + " for " + title)
	if len(e.lines) == 0 {
		b = append(b, '\n')
	}
	for i := range e.lines {
		text, err := e.displayLine(t, &e.lines[i], site)
		if err == nil {
			b, err = t.AppendText(b, text)
		}
		if err = cmp.Or(err, t.Poll()); err != nil {
			return "", err
		}
	}
	return string(b), nil
}

func (e *validationError) displayLine(t *object.Thread, l *line, site *site) (string, error) {
	text := "\n"
	if len(l.path) > 0 {
		text += l.dottedPath() + "\n"
	}
	message, err := l.message(t, e.source != input.Python)
	if IsOrdinary(err) {
		description, err := Describe(t, err)
		if err != nil {
			return "", err
		}
		message = "(error rendering message: " + object.Unchecked[object.Str](description).Text() + ")"
	} else if err != nil {
		return "", err
	}
	text += "  " + message + " [type=" + l.typeName()
	if !e.hidesInput && l.kind != DefaultFactoryNotCalled {
		value, err := SafeRepr(t, l.input)
		if err != nil {
			return "", err
		}
		text += ", input_value=" + abridge(value) + ", input_type=" + l.input.Type().QualName()
	}
	if text += "]"; site.isShown && l.kind != nil {
		text += "\n    For further information visit " + site.prefix + l.kind.name
	}
	return text, nil
}

func (l *line) dottedPath() string {
	var steps []string
	for _, step := range slices.Backward(l.path) {
		switch s, ok := object.AsStr(step); {
		case !ok:
			steps = append(steps, strconv.FormatInt(step.SmallInt(), 10))
		case strings.Contains(s.Text(), "."):
			steps = append(steps, "`"+s.Text()+"`")
		default:
			steps = append(steps, s.Text())
		}
	}
	return strings.Join(steps, ".")
}

// abridge cuts the middle out of a long repr, between characters.
func abridge(text string) string {
	const most = 50
	if len(text) <= most {
		return text
	}
	head, tail := most/2, len(text)-most/2+1
	for !utf8.RuneStart(text[head]) {
		head--
	}
	for !utf8.RuneStart(text[tail]) {
		tail++
	}
	return text[:head] + "..." + text[tail:]
}

// A site says where errors are explained. An interpreter decides that once.
//
//py:state
type site struct {
	prefix  string
	isShown bool // by str()
}

var siteKey = object.NewStateKey[site]()

func siteOf(t *object.Thread) (*site, error) {
	s := siteKey.Get(t)
	if s.prefix != "" {
		return s, nil
	}
	version := "latest"
	if v, err := t.ImportAttr("pydantic", names.__version__); err != nil && !IsOrdinary(err) {
		return nil, err
	} else if err == nil && v.IsA(object.StrType) {
		numbers := strings.Split(object.Unchecked[object.Str](v).Text(), ".")
		version = strings.Join(numbers[:min(2, len(numbers))], ".")
	}
	isShown, err := showsURLs(t)
	if err == nil {
		*s = site{"https://errors.pydantic.dev/" + version + "/v/", isShown}
	}
	return s, err
}

func showsURLs(t *object.Thread) (bool, error) {
	v, err := t.CallImported("os", names.getenv, t.Text("PYDANTIC_ERRORS_OMIT_URL"))
	if err != nil {
		return false, err
	}
	if s, ok := object.AsStr(v); ok {
		return s.Len() == 0, t.Warn(object.DeprecationWarning, "PYDANTIC_ERRORS_OMIT_URL is deprecated, use PYDANTIC_ERRORS_INCLUDE_URL instead")
	}
	if v, err = t.CallImported("os", names.getenv, t.Text("PYDANTIC_ERRORS_INCLUDE_URL")); err != nil {
		return false, err
	}
	s, ok := object.AsStr(v)
	return !ok || s.Text() == "1" || strings.EqualFold(s.Text(), "true"), nil
}
