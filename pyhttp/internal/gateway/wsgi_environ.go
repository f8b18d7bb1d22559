package gateway

import (
	"cmp"
	"net"
	"net/http"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/engine/object"
)

var (
	keyVersion         = object.SharedStr("wsgi.version")
	keyScheme          = object.SharedStr("wsgi.url_scheme")
	keyInput           = object.SharedStr("wsgi.input")
	keyInputTerminated = object.SharedStr("wsgi.input_terminated")
	keyErrors          = object.SharedStr("wsgi.errors")
	keyMultithread     = object.SharedStr("wsgi.multithread")
	keyMultiprocess    = object.SharedStr("wsgi.multiprocess")
	keyRunOnce         = object.SharedStr("wsgi.run_once")

	wsgiVersion = object.SharedTuple(object.Int(1), object.Int(0))
)

func newEnviron(t *object.Thread, x *Exchange) (*object.Dict, error) {
	const fixedKeys = 21
	stderr, err := t.Interp.Sys.Lookup(t, names.stderr)
	if err != nil {
		return nil, err
	}
	r, environ := x.r, t.NewDictSized(fixedKeys+len(x.r.Header))
	set := func(key *object.Str, text string) { environ.SetStr(t, key, fromLatin1(t, text)) }

	scheme, defaultPort := names.http, "80"
	if r.TLS != nil {
		scheme, defaultPort = names.https, "443"
	}
	serverName, serverPort := splitAddress(r.Host)
	if local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr); ok {
		serverName, serverPort = local.IP.String(), strconv.Itoa(local.Port)
	}
	remoteName, remotePort := splitAddress(r.RemoteAddr)
	target := r.RequestURI
	if target == "" { // no server has read this request
		target = r.URL.RequestURI()
	}
	set(names.REQUEST_METHOD, r.Method)
	set(names.SCRIPT_NAME, x.site.Prefix)
	set(names.PATH_INFO, x.path()[len(x.site.Prefix):])
	set(names.QUERY_STRING, r.URL.RawQuery)
	set(names.REQUEST_URI, target)
	set(names.SERVER_PROTOCOL, r.Proto)
	set(names.SERVER_NAME, cmp.Or(serverName, "localhost"))
	set(names.SERVER_PORT, cmp.Or(serverPort, defaultPort))
	set(names.REMOTE_ADDR, remoteName)
	set(names.REMOTE_PORT, remotePort)

	for name, values := range r.Header {
		switch {
		case len(values) == 0:
		case name == "Content-Type":
			set(names.CONTENT_TYPE, strings.Join(values, ","))
		case name == "Cookie":
			set(names.HTTP_COOKIE, strings.Join(values, "; "))
		case name == "Content-Length":
		case !strings.Contains(name, "_") && isToken(name): // X_User could pose as an X-User that a proxy vouches for
			set(t.NewStr(headerKey(name)), strings.Join(values, ","))
		}
	}
	if r.Host != "" {
		set(names.HTTP_HOST, r.Host)
	}
	if x.hasLength() {
		set(names.CONTENT_LENGTH, strconv.FormatInt(x.size, 10))
	}

	in := object.New[input](t, inputType)
	in.x = x
	environ.SetStr(t, keyVersion, wsgiVersion.Value())
	environ.SetStr(t, keyScheme, scheme.Value())
	environ.SetStr(t, keyInput, in.Value())
	environ.SetStr(t, keyInputTerminated, object.True)
	environ.SetStr(t, keyErrors, stderr.Or(object.None))
	environ.SetStr(t, keyMultithread, object.False)
	environ.SetStr(t, keyMultiprocess, object.True) // to an application, other interpreters are as other processes
	environ.SetStr(t, keyRunOnce, object.Bool(x.site.RunsOnce))
	return environ, nil
}

func splitAddress(address string) (host, port string) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return address, ""
	}
	return host, port
}

// headerKey turns User-Agent into HTTP_USER_AGENT.
func headerKey(name string) string {
	key := append(append(make([]byte, 0, 64), "HTTP_"...), name...)
	for i, c := range key {
		if key[i] = byte(unicode.ToUpper(rune(c))); c == '-' {
			key[i] = '_'
		}
	}
	return string(key)
}

// fromLatin1 returns a str with one character for each byte.
func fromLatin1(t *object.Thread, data string) object.Value {
	text := data
	if strings.ContainsFunc(data, func(r rune) bool { return r >= utf8.RuneSelf }) {
		encoded := make([]byte, 0, 2*len(data))
		for _, c := range []byte(data) {
			encoded = utf8.AppendRune(encoded, rune(c))
		}
		text = string(encoded)
	}
	return t.NewStrOfLength(text, len(data)).Value()
}

func toLatin1(s *object.Str) (data string, ok bool) {
	if s.IsASCII() {
		return s.Text(), true
	}
	var encoded []byte
	for _, r := range s.Text() {
		if r > unicode.MaxLatin1 {
			return "", false
		}
		encoded = append(encoded, byte(r))
	}
	return string(encoded), true
}
