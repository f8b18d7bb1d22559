package weburl

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/subpy/subpy/internal/algo/pace"
)

// A Violation is a flaw that only strict parsing refuses.
type Violation string

func (v Violation) Error() string { return string(v) }

const (
	outerSpace       Violation = "leading or trailing control or space character are ignored in URLs"
	innerBreak       Violation = "tabs or newlines are ignored in URLs"
	missingSlashes   Violation = "expected //"
	missingFileSlash Violation = "expected // after file:"
	hostAndDrive     Violation = "file: with host and Windows drive letter"
	backslash        Violation = "backslash"
	bareAtSign       Violation = "unencoded @ sign in username or password"
	badEscape        Violation = "expected 2 hex digits after %"
	badCodePoint     Violation = "non-URL code point"
	nullInFragment   Violation = "NULL characters are ignored in URL fragment identifiers"
)

// Options say how to parse.
type Options struct {
	Strict            bool // fail with the last Violation, if there is one
	PreserveEmptyPath bool
	Poller            pace.Poller // asked between hosts
}

type parser struct {
	URL
	isStrict, isSpecial bool
	violation           Violation
	tail                string // the query and the fragment
}

// Parse reads a URL from valid UTF-8. It fails with an Error or a Violation.
func Parse(text string, options Options) (URL, error) {
	if text == "" {
		return URL{}, errEmpty
	}
	p := parser{isStrict: options.Strict}
	p.Port = NoPort
	trimmed := strings.TrimFunc(text, isBlank)
	p.noteIf(len(trimmed) < len(text), outerSpace)
	joined := withoutBreaks(trimmed)
	p.noteIf(len(joined) < len(trimmed), innerBreak)
	if err := p.parse(joined); err != nil {
		return URL{}, err
	}
	if p.isStrict && p.violation != "" {
		return URL{}, p.violation
	}
	p.HidesPath = options.PreserveEmptyPath && p.Path == "/" && p.isSpecial && !spellsPath(text)
	return p.URL, nil
}

// spellsPath reports whether a slash follows the authority.
func spellsPath(text string) bool {
	_, rest, _ := strings.Cut(text, ":")
	_, rest = cutAtAny(strings.TrimLeft(rest, "/"), "/?#")
	return strings.HasPrefix(rest, "/")
}

// ParseMultiHost is Parse for a URL that may have several authorities, with commas between them.
func ParseMultiHost(text string, options Options) (URL, error) {
	colon := strings.IndexByte(text, ':')
	scheme := strings.TrimLeftFunc(text[:max(colon, 0)], isBlank)
	if text != "" && !isScheme(scheme) {
		return URL{}, errRelative
	} else if !strings.Contains(text, ",") {
		return Parse(text, options)
	}
	rest, ends := strings.TrimLeft(text[colon+1:], `/\`), "/?#"
	prefix := text[:len(text)-len(rest)]
	if _, isSpecial := special(strings.ToLower(scheme)); isSpecial {
		ends += `\`
	}
	authorities, _ := cutAtAny(rest, ends)
	if strings.HasPrefix(authorities, ",") || strings.Contains(authorities, ",,") {
		return URL{}, ErrEmptyHost
	}
	last := strings.LastIndexByte(authorities, ',') + 1
	u, err := Parse(prefix+rest[last:], options)
	switch {
	case err != nil || last == 0:
		return u, err
	case u.Host == "":
		return URL{}, ErrEmptyHost
	case strings.Count(authorities, ",") > maxRepeatedPrefix/len(prefix):
		return URL{}, errTooManyHosts
	}
	for authority := range strings.SplitSeq(authorities[:last-1], ",") {
		other, err := Parse(prefix+authority, options)
		if err == nil && other.Host == "" {
			err = ErrEmptyHost
		}
		if err == nil && options.Poller != nil {
			err = options.Poller.Poll()
		}
		if err != nil {
			return URL{}, err
		}
		u.Others = append(u.Others, other.Authority)
	}
	return u, nil
}

// Each authority is parsed with the scheme before it, which without a bound would take quadratic time.
const (
	maxRepeatedPrefix       = 1 << 20
	errTooManyHosts   Error = "too many hosts"
)

func isBlank(r rune) bool { return r <= ' ' }

var breakRemover = strings.NewReplacer("\t", "", "\n", "", "\r", "")

func withoutBreaks(text string) string {
	if controlSet.index(text) < 0 {
		return text
	}
	return breakRemover.Replace(text)
}

// cutAtAny splits text before the first of delimiters.
func cutAtAny(text, delimiters string) (before, from string) {
	if i := strings.IndexAny(text, delimiters); i >= 0 {
		return text[:i], text[i:]
	}
	return text, ""
}

func isLetter(c byte) bool { return c|0x20-'a' < 26 }

func isScheme(text string) bool {
	for i, c := range []byte(text) {
		if !isLetter(c) && (i == 0 || c-'0' > 9 && c != '+' && c != '-' && c != '.') {
			return false
		}
	}
	return text != ""
}

func (p *parser) noteIf(isViolated bool, v Violation) {
	if isViolated {
		p.violation = v
	}
}

// check notes what is wrong with the code points of a component.
func (p *parser) check(text string) {
	if !p.isStrict {
		return
	}
	for i, r := range text {
		switch _, isEscape := escapeAt(text, i); {
		case r == '%':
			p.noteIf(!isEscape, badEscape)
		case r == 0 && p.Fragment != "":
			p.violation = nullInFragment
		case r < 0xA0:
			p.noteIf(notURLUnits.has(byte(r)), badCodePoint)
		default:
			p.noteIf(r&0xFFFE == 0xFFFE || 0xFDD0 <= r && r <= 0xFDEF || 0xE0000 <= r && r <= 0xE0FFF, badCodePoint)
		}
	}
}

func (p *parser) parse(text string) (err error) {
	scheme, rest, hasScheme := strings.Cut(text, ":")
	if !hasScheme || !isScheme(scheme) {
		return errRelative
	}
	p.Scheme = strings.ToLower(scheme)
	p.isSpecial = p.URL.isSpecial()
	rest, p.tail = cutAtAny(rest, "?#")
	switch {
	case p.Scheme == "file":
		err = p.file(rest)
	case p.isSpecial:
		after := strings.TrimLeft(rest, `/\`)
		p.noteIf(rest[:len(rest)-len(after)] != "//", missingSlashes)
		err = p.authorityAndPath(cutAtAny(after, `/\`))
	case strings.HasPrefix(rest, "//"):
		err = p.authorityAndPath(cutAtAny(rest[2:], "/"))
	case strings.HasPrefix(rest, "/"):
		p.path(rest)
	default:
		p.check(rest)
		p.Path, p.isOpaque = encode(rest, controlSet), true
	}
	query, fragment := cutAtAny(p.tail, "#")
	if p.check(query); p.isSpecial {
		p.Query = encode(query, specialQuerySet)
	} else {
		p.Query = encode(query, querySet)
	}
	p.Fragment = encode(fragment, fragmentSet)
	p.check(strings.TrimPrefix(fragment, "#"))
	return err
}

func (p *parser) authorityAndPath(authority, path string) (err error) {
	p.hasAuthority = true
	if at := strings.LastIndexByte(authority, '@'); at >= 0 {
		username, password, _ := strings.Cut(authority[:at], ":")
		p.noteIf(strings.Contains(authority[:at], "@"), bareAtSign)
		p.check(username)
		p.check(password)
		p.Username, p.Password = encode(username, userinfoSet), encode(password, userinfoSet)
		if authority = authority[at+1:]; authority == "" && (p.Username != "" || p.Password != "" || at == 0 && path+p.tail != "") {
			return ErrEmptyHost
		}
	}
	host, port := cutPort(authority)
	if host == "" && (p.isSpecial || port != "") {
		return ErrEmptyHost
	}
	if p.Host, err = parseHost(host, p.isSpecial); err != nil {
		return err
	}
	port, stray := cutAtAny(port, `\`)
	if path = stray + path; len(port) > len(":") {
		n, err := strconv.ParseUint(port[1:], 10, 16)
		if err != nil {
			return errPort
		}
		p.setPort(int(n))
	}
	p.path(path)
	return nil
}

// cutPort splits an authority before its first colon outside brackets.
func cutPort(authority string) (host, port string) {
	isInside := false
	for i, c := range []byte(authority) {
		if c == '[' || c == ']' {
			isInside = c == '['
		} else if c == ':' && !isInside {
			return authority[:i], authority[i:]
		}
	}
	return authority, ""
}

func isDrive(segment string) bool {
	return len(segment) == 2 && isLetter(segment[0]) && (segment[1] == ':' || segment[1] == '|')
}

// cutSlash removes one slash or backslash from the start of the path of a special URL.
func (p *parser) cutSlash(text string) (rest string, ok bool) {
	if ok = text != "" && (text[0] == '/' || text[0] == '\\' && p.isSpecial); !ok {
		return text, false
	}
	p.noteIf(text[0] == '\\', backslash)
	return text[1:], true
}

func (p *parser) file(text string) (err error) {
	p.hasAuthority = true
	p.noteIf(!strings.HasPrefix(text, "//"), missingFileSlash)
	if rest, ok := p.cutSlash(text); ok {
		if rest, ok = p.cutSlash(rest); ok {
			host, path := cutAtAny(rest, `/\`)
			if text = "/" + rest; host != "" && !isDrive(host) {
				if p.Host, err = parseHost(host, true); p.Host == "localhost" {
					p.Host, path = "", "/"+path
				}
				text = path
			}
		}
	}
	p.path(text)
	p.Path = "/" + strings.TrimLeft(p.Path, "/")
	return err
}

// dots counts the dots of a segment that has nothing else.
func dots(segment string) int {
	if len(segment) > len("%2e%2e") || segment == "" || segment[0] != '.' && segment[0] != '%' {
		return 0
	}
	if segment = decode(segment); segment == "." || segment == ".." {
		return len(segment)
	}
	return 0
}

// path encodes a path and resolves its dots.
func (p *parser) path(text string) {
	separators := "/"
	if p.isSpecial = p.URL.isSpecial(); p.isSpecial {
		separators = `/\`
	} else if text == "" {
		p.Path = ""
		return
	}
	b, isFile := append(make([]byte, 0, 128), '/'), p.Scheme == "file"
	rest, _ := p.cutSlash(text)
	for hasMore := true; hasMore; {
		var segment string
		segment, rest = cutAtAny(rest, separators)
		p.check(segment)
		rest, hasMore = p.cutSlash(rest)
		switch dots(segment) {
		case 2:
			if start := bytes.LastIndexByte(b[:len(b)-1], '/') + 1; start > 0 && !isDrive(string(b[start:len(b)-1])) {
				b = b[:start]
			}
		case 0:
			if isFile && len(b) == 1 && isDrive(segment) {
				p.noteIf(p.Host != "", hostAndDrive)
				segment, p.Host = segment[:1]+":", ""
			}
			if b = append(b, encode(segment, pathSet)...); hasMore {
				b = append(b, '/')
			}
		}
	}
	if p.Path = text; string(b) != text {
		p.Path = string(b)
	}
}
