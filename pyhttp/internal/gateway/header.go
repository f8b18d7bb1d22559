package gateway

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
)

// A field is a header whose name is canonical.
type field struct{ name, value string }

// A head collects the headers that a script gives, and refuses any that could corrupt the connection.
type head struct {
	fields []field
	length int64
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
	switch name = http.CanonicalHeaderKey(name); name {
	case "Connection", "Keep-Alive", "Proxy-Authenticate", "Proxy-Authorization", "Te", "Trailer", "Trailers", "Transfer-Encoding", "Upgrade":
		return fmt.Errorf("the hop-by-hop header %s is not allowed", name)
	case "Content-Length":
		n, err := strconv.ParseUint(strings.Trim(value, " \t"), 10, 63)
		if err != nil || h.length != unknownLength && h.length != int64(n) {
			return fmt.Errorf("invalid or conflicting Content-Length %q", value)
		}
		h.length = int64(n)
	default:
		h.fields = append(h.fields, field{name, value})
	}
	return nil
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
