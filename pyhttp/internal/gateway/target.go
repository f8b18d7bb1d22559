package gateway

import (
	"net/http"
	"net/url"
	"strings"
)

// IsMounted reports whether the request is for a path at or below the site's prefix.
func (x *Exchange) IsMounted() bool {
	u, prefix := x.r.URL, x.site.Prefix
	if u.Path == "*" {
		return prefix == "" && x.r.Method == http.MethodOptions
	}
	if rest, ok := strings.CutPrefix(u.Path, prefix); !ok || rest != "" && rest[0] != '/' || u.Opaque != "" {
		return false
	}
	if prefix == "" || u.RawPath == "" {
		return true
	}
	// An encoded slash does not end a segment: to a ServeMux, /shop%2Fadmin is not below /shop.
	count := strings.Count(prefix, "/") + 1
	segments := strings.SplitN(x.rawPath(), "/", count+1)
	start, err := url.PathUnescape(strings.Join(segments[:min(count, len(segments))], "/"))
	return err == nil && start == prefix
}

// path is percent-decoded. In a target such as http://example.com, an empty one stands for the root.
func (x *Exchange) path() string {
	if x.r.URL.Path == "" && x.r.Method != http.MethodConnect {
		return "/"
	}
	return x.r.URL.Path
}

// rawPath is the path as the client spelled it, unless middleware has changed it.
// URL.EscapedPath would spell it anew if it has a character that ought to be encoded.
func (x *Exchange) rawPath() string {
	u := x.r.URL
	if u.Path == "" {
		return x.path()
	}
	if decoded, err := url.PathUnescape(u.RawPath); err == nil && decoded == u.Path {
		return u.RawPath
	}
	return u.EscapedPath()
}
