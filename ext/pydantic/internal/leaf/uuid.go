package leaf

import (
	"encoding/hex"
	"fmt"
	"math/big"
	"strings"
	"unicode/utf8"

	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/ext/pydantic/internal/release"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

const (
	uuidSize          = 16
	groupedUUIDLength = 36
)

type uuidLeaf struct {
	basics
	version       int // or 0 for any
	class, safety schema.Ref
}

func compileUUID(d, config schema.Dict) input.Leaf {
	l := &uuidLeaf{basics: basicsOf("uuid", d, config)}
	version, hasVersion := d.Int(names.version)
	if l.version = version; hasVersion && (version < 1 || version > 8 || version == 2) {
		d.Failf("Invalid UUID version: %d", version)
	}
	l.class = keepImported(d, "uuid", names.UUID)
	safeties := keepImported(d, "uuid", names.SafeUUID)
	if d.Err != nil {
		return l
	}
	if class, ok := object.AsType(d.Table.At(l.class)); !ok || !class.HasPlainNew() {
		d.Failf("uuid.UUID is not a plain class")
	}
	member := names.unknown
	if release.Is212(d.T) {
		member = names.safe
	}
	safety, err := d.T.GetAttr(d.Table.At(safeties), member)
	d.Fail(err)
	l.safety = d.Keep(safety)
	return l
}

func (l *uuidLeaf) Validate(m *input.Mode, v object.Value) (object.Value, error) {
	t, class := m.T, object.Unchecked[object.Type](m.Table.At(l.class))
	switch {
	case v.IsA(class):
		return v, l.checkInstance(t, v)
	case m.Source == input.Python && l.wantsInstance(m):
		return reject(t, failure.IsInstanceOf, v, t.Text(class.QualName()))
	}
	text, isText, err := textOf(t, v)
	switch {
	case err != nil:
		return object.Null, err
	case !isText:
		return reject(t, failure.UUIDType, v)
	}
	if m.Kind == input.Python {
		m.Floor(input.Lax)
	}
	id, ok := parseUUID(text)
	switch isBytes := v.IsA(object.BytesType); {
	case ok:
	case !isBytes:
		return reject(t, failure.UUIDParsing, v, t.Text(diagnoseUUID(text, release.Is212(t))))
	case len(text) != uuidSize:
		return reject(t, failure.UUIDParsing, v, t.Text(fmt.Sprintf("invalid length: expected 16 bytes, found %d", len(text))))
	default:
		copy(id[:], text)
	}
	const standardVariant = 0b10
	if l.version != 0 && (int(id[6]>>4) != l.version || id[8]>>6 != standardVariant) {
		return reject(t, failure.UUIDVersion, v, object.Int(l.version))
	}
	result := t.NewInstance(class)
	defer t.Release(t.Hold(result))
	if err := t.GenericSetAttr(result, names.int, t.BigInt(new(big.Int).SetBytes(id[:]))); err != nil {
		return object.Null, err
	}
	return result, t.GenericSetAttr(result, names.is_safe, m.Table.At(l.safety))
}

func (l *uuidLeaf) checkInstance(t *object.Thread, v object.Value) error {
	if l.version == 0 {
		return nil
	}
	version, err := t.GetAttr(v, names.version)
	if err == nil && version != object.Int(l.version) {
		return failure.New(t, failure.UUIDVersion, v, object.Int(l.version))
	}
	return err
}

// unwrapUUID removes braces or the prefix of a URN, and counts what it removed from the front.
func unwrapUUID(text string) (inner string, skipped int) {
	if len(text) >= 2 && text[0] == '{' && text[len(text)-1] == '}' {
		return text[1 : len(text)-1], 1
	}
	inner = strings.TrimPrefix(text, "urn:uuid:")
	return inner, len(text) - len(inner)
}

var uuidGroups = [...]int{8, 4, 4, 4, 12}

// parseUUID reads 32 hexadecimal digits, which must be in groups if they are wrapped.
func parseUUID(text string) (id [uuidSize]byte, ok bool) {
	digits := object.ViewBytes(text)
	if len(text) != 2*uuidSize {
		text, _ = unwrapUUID(text)
		if len(text) != groupedUUIDLength {
			return id, false
		}
		digits = make([]byte, 0, 2*uuidSize)
		for _, size := range uuidGroups {
			if digits, text = append(digits, text[:size]...), text[size:]; text != "" && text[0] != '-' {
				return id, false
			}
			text = strings.TrimPrefix(text, "-")
		}
	}
	_, err := hex.Decode(id[:], digits)
	return id, err == nil
}

// diagnoseUUID says why parseUUID failed. Its odd counts are those of pydantic's messages.
func diagnoseUUID(text string, isWordy bool) string {
	inner, skipped := unwrapUUID(text)
	if skipped > 0 && len(inner) == groupedUUIDLength {
		return diagnoseUUID(inner, isWordy)
	}
	if rest := strings.TrimLeft(inner, "0123456789abcdefABCDEF-"); rest != "" {
		r, _ := utf8.DecodeRuneInString(rest)
		position, expected := skipped+len(inner)-len(rest)+1, ""
		if isWordy {
			expected = "expected an optional prefix of `urn:uuid:` followed by [0-9a-fA-F-], "
		}
		return fmt.Sprintf("invalid character: %sfound `%c` at %d", expected, r, position)
	}
	switch count := strings.Count(inner, "-") + 1; {
	case count == 1 && skipped == 0:
		return fmt.Sprintf("invalid length: expected length 32 for simple format, found %d", len(text))
	case count != len(uuidGroups):
		return fmt.Sprintf("invalid group count: expected 5, found %d", count)
	}
	groups, i := strings.Split(inner, "-"), 0
	for i < len(groups)-1 && len(groups[i]) == uuidGroups[i] {
		i++
	}
	found := len(groups[i])
	if i == len(groups)-1 {
		found += len(text) - len(inner)
	}
	return fmt.Sprintf("invalid group length in group %d: expected %d, found %d", i, uuidGroups[i], found)
}
