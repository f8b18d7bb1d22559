package gateway

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// A field is a header whose name is canonical.
type field struct{ name, value string }

// A head collects the headers that a script gives, and refuses any that could corrupt the connection.
type head struct {
	fields []field
	length int64
	closes bool // Connection says so
	size   int
}

func (h *head) add(name, value string) error {
	if h.size += len(name) + len(value); h.size > http.DefaultMaxHeaderBytes {
		return fmt.Errorf("the headers are larger than %d bytes", http.DefaultMaxHeaderBytes)
	}
	if !isToken(name) {
		return fmt.Errorf("invalid header name %q", name)
	}
	if hasControl(value) {
		return fmt.Errorf("the value of the header %s has a control character", name)
	}
	value = strings.Trim(value, " \t")
	switch name = http.CanonicalHeaderKey(name); name {
	case "Keep-Alive", "Proxy-Connection", "Te", "Trailer": // the connection is net/http's business
	case "Connection":
		for option := range strings.SplitSeq(value, ",") {
			h.closes = h.closes || strings.EqualFold(strings.Trim(option, " \t"), "close")
		}
	case "Transfer-Encoding": // net/http frames the body, but cannot declare that it has another coding
		if !strings.EqualFold(value, "chunked") && !strings.EqualFold(value, "identity") {
			return fmt.Errorf("the Transfer-Encoding %q is not supported", value)
		}
	case "Content-Length":
		n, err := strconv.ParseUint(value, 10, 63)
		if err != nil || h.length != unknownLength && h.length != int64(n) {
			return fmt.Errorf("invalid or conflicting Content-Length %q", value)
		}
		h.length = int64(n)
	default:
		h.fields = append(h.fields, field{name, value})
	}
	return nil
}

func (h *head) withStatus(status int) response {
	return response{status: status, fields: h.fields, length: h.length, closes: h.closes}
}

// isCumulative reports whether each layer of a server adds to a header, rather than overrides it.
func isCumulative(name string) bool {
	switch name {
	case "Set-Cookie", "Vary", "Link", "Via", "Server-Timing":
		return true
	}
	return false
}

// setHeaders gives the ResponseWriter the application's headers, in place of any defaults that middleware has set.
func (x *Exchange) setHeaders(mustClose bool) {
	header := x.w.Header()
	for _, f := range x.fields {
		if !isCumulative(f.name) {
			delete(header, f.name)
		}
	}
	for _, f := range x.fields {
		header[f.name] = append(slices.Clip(header[f.name]), f.value) // middleware may share its slices between requests
	}
	if _, ok := header["Content-Type"]; !ok {
		header["Content-Type"] = nil // or net/http would guess, and might say HTML
	}
	if x.length != unknownLength && x.status != http.StatusNoContent {
		header["Content-Length"] = []string{strconv.FormatInt(x.length, 10)}
	} else {
		delete(header, "Content-Length")
	}
	if x.r.ProtoMajor > 1 { // RFC 9113, section 8.2.2
		delete(header, "Upgrade")
		return
	}
	if x.closes || mustClose {
		header.Set("Connection", "close")
	}
	if header["Upgrade"] != nil && x.r.ProtoAtLeast(1, 1) { // RFC 9110, section 7.8
		header["Connection"] = append(slices.Clip(header["Connection"]), "upgrade")
	}
}

// isToken follows RFC 9110, section 5.6.2.
func isToken(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool {
		isAlphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		return !isAlphanumeric && !strings.ContainsRune("-!#$%&'*+.^_`|~", r)
	})
}

func hasControl(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return r < ' ' && r != '\t' || r == 0x7F })
}
