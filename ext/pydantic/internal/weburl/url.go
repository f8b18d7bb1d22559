// Package weburl parses URLs by the WHATWG URL standard, without a base. Where pydantic departs
// from the standard, as it does for some file URLs, this package follows pydantic.
package weburl

import (
	"strconv"
	"strings"
)

// An Error says why a text is no URL.
type Error string

func (e Error) Error() string { return string(e) }

// ErrEmptyHost is for a URL that needs a host and has none.
const ErrEmptyHost Error = "empty host"

const (
	errEmpty         Error = "input is empty"
	errRelative      Error = "relative URL without a base"
	errDomain        Error = "invalid international domain name"
	errHostCharacter Error = "invalid domain character"
	errPort          Error = "invalid port number"
	errIPv4          Error = "invalid IPv4 address"
	errIPv6          Error = "invalid IPv6 address"
	errOpaque        Error = "a cannot-be-a-base URL doesn’t have a host to set"
)

// NoPort stands for a port that is left out.
const NoPort = -1

// An Authority is what stands between the two slashes and the path. Its texts are encoded.
type Authority struct {
	Username, Password, Host string
	Port                     int
}

// A URL is in normal form.
type URL struct {
	Scheme string
	// Others are the authorities before the last, in a URL that has several.
	Others []Authority
	Authority
	Path string
	// Query and Fragment start with their delimiters, unless they are absent.
	Query, Fragment string
	// HidesPath says that the path is a slash which the input lacked, and is not to be shown.
	HidesPath bool

	hasAuthority, isOpaque bool
}

// special returns the default port of a scheme, and whether the standard has rules of its own for it.
func special(scheme string) (port int, isSpecial bool) {
	switch scheme {
	case "http", "ws":
		return 80, true
	case "https", "wss":
		return 443, true
	case "ftp":
		return 21, true
	}
	return NoPort, scheme == "file"
}

func (u *URL) isSpecial() bool {
	_, isSpecial := special(u.Scheme)
	return isSpecial
}

// PortOf returns the port of one of u's authorities, or else that of the scheme, or else NoPort.
func (u *URL) PortOf(a Authority) int {
	if a.Port == NoPort {
		a.Port, _ = special(u.Scheme)
	}
	return a.Port
}

// UnicodeHost returns the host of one of u's authorities with its Punycode decoded.
func (u *URL) UnicodeHost(a Authority) string {
	if u.isSpecial() && strings.Contains(a.Host, punycodePrefix) {
		if host, err := domains.ToUnicode(a.Host); err == nil {
			return host
		}
	}
	return a.Host
}

// ShownPath returns the path, unless it is hidden.
func (u *URL) ShownPath() string {
	if u.HidesPath {
		return ""
	}
	return u.Path
}

func (u *URL) String() string { return u.format(false) }

// UnicodeString is String with each host as UnicodeHost gives it.
func (u *URL) UnicodeString() string { return u.format(true) }

func (u *URL) format(isUnicode bool) string {
	b := append(append(make([]byte, 0, 128), u.Scheme...), ':')
	if u.hasAuthority {
		b = append(b, "//"...)
		for _, a := range u.Others {
			b = append(u.appendAuthority(b, a, isUnicode), ',')
		}
		b = u.appendAuthority(b, u.Authority, isUnicode)
	} else if strings.HasPrefix(u.Path, "//") {
		b = append(b, "/."...) // or the path would read as a host
	}
	return string(append(append(append(b, u.ShownPath()...), u.Query...), u.Fragment...))
}

func (u *URL) appendAuthority(b []byte, a Authority, isUnicode bool) []byte {
	if b = append(b, a.Username...); a.Password != "" {
		b = append(append(b, ':'), a.Password...)
	}
	if a.Username != "" || a.Password != "" {
		b = append(b, '@')
	}
	if isUnicode {
		a.Host = u.UnicodeHost(a)
	}
	if b = append(b, a.Host...); a.Port != NoPort {
		b = strconv.AppendInt(append(b, ':'), int64(a.Port), 10)
	}
	return b
}

// SetHost replaces the host. It ignores a port after that.
func (u *URL) SetHost(host string) (err error) {
	if u.isOpaque {
		return errOpaque
	}
	if !strings.HasPrefix(host, "[") || !strings.HasSuffix(host, "]") {
		if strings.HasPrefix(host, ":") {
			return errHostCharacter
		}
		host, _, _ = strings.Cut(host, ":")
	}
	if host, err = parseHost(host, u.isSpecial()); err == nil {
		u.Host, u.hasAuthority = host, true
	}
	return err
}

// SetPort replaces the port.
func (u *URL) SetPort(port int) error {
	if u.Host == "" || u.Scheme == "file" {
		return ErrEmptyHost
	}
	u.setPort(port)
	return nil
}

func (u *URL) setPort(port int) {
	if usual, _ := special(u.Scheme); port == usual {
		port = NoPort
	}
	u.Port = port
}

// SetPath replaces the path.
func (u *URL) SetPath(path string) {
	p := parser{URL: *u}
	path = withoutBreaks(path)
	if rest, isAbsolute := strings.CutPrefix(path, "/"); !u.isOpaque {
		p.path(path)
	} else if p.Path = encode(rest, controlSet); isAbsolute {
		p.Path = "%2F" + p.Path
	}
	u.Path, u.HidesPath = p.Path, u.HidesPath && path == ""
}
