package ssl

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/algo/pki"
	"github.com/subpy/subpy/internal/engine/object"
)

// A trustStore is the authorities and revocation lists that a context trusts.
type trustStore struct {
	pki.Store
	folders  []string
	read     map[string]stamp // the files in folders whose contents are in the store
	isShared bool             // Store is a template's, and is cloned before it changes
}

// A stamp changes when a file does.
type stamp struct{ size, modified int64 }

// copied returns a store that shares what s has loaded. Each copy searches the folders with its own rights.
func (s *trustStore) copied(c *object.Copier) *trustStore {
	twin := &trustStore{Store: s.Store, folders: slices.Clone(s.folders), read: maps.Clone(s.read), isShared: true}
	if !s.isShared {
		twin.Store = s.Clone()
		c.Thread().Charge(s.Size)
	}
	return twin
}

func (s *trustStore) add(t *object.Thread, b pki.Bundle) {
	if s.isShared {
		s.Store, s.isShared = s.Clone(), false
		t.Charge(s.Size)
	}
	before := s.Size
	s.Add(b)
	t.Charge(s.Size - before)
}

func (s *trustStore) addFolders(t *object.Thread, list string) {
	for folder := range strings.SplitSeq(list, ":") {
		if folder != "" && !slices.Contains(s.folders, folder) {
			s.folders, s.Size = append(s.folders, folder), s.Size+len(folder)
			t.Charge(len(folder))
		}
	}
}

// A lookup is a pki.Source that adds to a store what it finds in the store's folders.
type lookup struct {
	*trustStore
	t *object.Thread
}

func (l lookup) Certificates(subject pki.Name) ([]*pki.Certificate, error) {
	if known, _ := l.Store.Certificates(subject); known != nil {
		return known, nil
	}
	// Leaving out a damaged certificate only trusts less.
	if _, err := l.search(subject.Hash()+".", pki.Certificates|pki.TrustedCertificates); err != nil {
		return nil, err
	}
	return l.Store.Certificates(subject)
}

// Lists searches every time, since a newer list may have come.
func (l lookup) Lists(issuer pki.Name) ([]*pki.List, error) {
	damaged, err := l.search(issuer.Hash()+".r", pki.Lists)
	if err != nil {
		return nil, err
	}
	if damaged {
		return nil, pki.NoList // the others may be out of date
	}
	return l.Store.Lists(issuer)
}

// search loads the files that "openssl rehash" names with a prefix and 0, 1 and so on. It reports whether any was of no use.
func (l lookup) search(prefix string, wanted pki.Contents) (damaged bool, err error) {
	for _, folder := range l.folders {
		for n := 0; ; n++ {
			name := path.Join(folder, fmt.Sprint(prefix, n))
			var info fs.FileInfo
			l.t.Sched.Blocking(func() { info, _ = l.t.Interp.Host.Files.FS().Stat(name) })
			if info == nil {
				break
			}
			if err = l.load(name, info, wanted); err == pki.ErrMalformed || object.Matches(err, object.OSError) {
				damaged = true
			} else if err != nil {
				return false, err
			}
		}
	}
	return damaged, nil
}

func (l lookup) load(name string, info fs.FileInfo, wanted pki.Contents) error {
	now := stamp{info.Size(), info.ModTime().UnixNano()}
	if before, ok := l.read[name]; ok && before == now {
		return l.t.Poll()
	}
	text, err := readFile(l.t, name)
	if err != nil {
		return err
	}
	b, err := parsePEM(l.t, text, wanted)
	if err != nil {
		return err
	}
	if b.IsEmpty() {
		return pki.ErrMalformed
	}
	if l.read == nil {
		l.read = map[string]stamp{}
	}
	l.add(l.t, b)
	l.read[name] = now
	return nil
}

//py:method load_verify_locations(cafile=None, capath=None, cadata=None)
//py:doc Trust the authorities in a file, in a folder, or in PEM or DER data.
func (ctx *context) loadVerifyLocations(t *object.Thread, file, folder, data object.Value) error {
	if file.IsNone() && folder.IsNone() && data.IsNone() {
		return t.TypeErrorf("cafile, capath and cadata cannot be all omitted")
	}
	if !data.IsNone() {
		if err := ctx.trustData(t, data); err != nil {
			return err
		}
	}
	if !file.IsNone() {
		name, err := pathArgument(t, file, "cafile")
		if err == nil {
			err = ctx.trustFile(t, name)
		}
		if err != nil {
			return err
		}
	}
	if folder.IsNone() {
		return nil
	}
	name, err := pathArgument(t, folder, "capath")
	if err == nil {
		ctx.trust.addFolders(t, name)
	}
	return err
}

func (ctx *context) trustFile(t *object.Thread, name string) error {
	text, err := readFile(t, name)
	if err != nil {
		return err
	}
	b, err := parsePEM(t, text, pki.Certificates|pki.TrustedCertificates|pki.Lists)
	switch {
	case err == pki.ErrMalformed:
		return badPEM(t, "X509", err)
	case err != nil:
		return err
	case b.IsEmpty():
		return failure(t, "X509", "NO_CERTIFICATE_OR_CRL_FOUND")
	}
	ctx.trust.add(t, b)
	return nil
}

func (ctx *context) trustData(t *object.Thread, data object.Value) (err error) {
	var b pki.Bundle
	complaint := "not enough data"
	switch text, isText := object.AsStr(data); {
	case isText && text.IsASCII() && text.Len() == 0:
		return t.ValueErrorf("Empty certificate data")
	case isText && text.IsASCII():
		complaint = "no start line"
		if err = t.Reserve(2 * text.Len()); err == nil {
			b, err = parsePEM(t, []byte(text.Text()), pki.Certificates)
		}
	case isText || !data.HasBuffer():
		return t.TypeErrorf("cadata should be an ASCII string or a bytes-like object")
	default:
		b, err = parseDER(t, data)
	}
	if err == pki.ErrMalformed || err == nil && b.IsEmpty() {
		return condition(t, sslError, codeSSL, complaint+": cadata does not contain a certificate")
	}
	if err == nil {
		ctx.trust.add(t, b)
	}
	return err
}

// parseDER parses certificates that follow one another in a buffer.
func parseDER(t *object.Thread, data object.Value) (b pki.Bundle, err error) {
	der, err := t.ToBytes(data)
	if err == nil && len(der) == 0 {
		err = t.ValueErrorf("Empty certificate data")
	}
	for size := 0; len(der) > 0 && err == nil; err = cmp.Or(t.Poll(), t.Reserve(size)) {
		c, err := pki.ParseCertificate(der)
		if err != nil {
			return b, err
		}
		b.Certificates, der, size = append(b.Certificates, c), der[len(c.Raw):], size+c.Size
	}
	return b, err
}

const (
	fileVariable   = "SSL_CERT_FILE"
	folderVariable = "SSL_CERT_DIR"
	defaultFolder  = "/etc/ssl/certs"
)

// defaultFile returns the system's bundle, among the files that the interpreter can see.
func defaultFile(t *object.Thread) string {
	for _, name := range [...]string{"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem"} {
		if _, err := t.Interp.Host.Files.FS().Stat(name); err == nil {
			return name
		}
	}
	return "/etc/ssl/cert.pem"
}

//py:function get_default_verify_paths()
//py:doc Return the variable that names the default file of authorities and its default, then the same for the folder.
func defaultVerifyPaths(t *object.Thread) object.Value {
	return t.Pack(t.Text(fileVariable), t.Text(defaultFile(t)), t.Text(folderVariable), t.Text(defaultFolder))
}

//py:method set_default_verify_paths()
func (ctx *context) setDefaultVerifyPaths(t *object.Thread) error {
	file, ok := t.Interp.Host.Env.Get(fileVariable)
	if !ok {
		file = defaultFile(t)
	}
	folder, ok := t.Interp.Host.Env.Get(folderVariable)
	if !ok {
		folder = defaultFolder
	}
	ctx.trust.addFolders(t, folder)
	if err := ctx.trustFile(t, file); !object.Matches(err, object.OSError) {
		return err
	}
	return nil
}

//py:method cert_store_stats()
func (ctx *context) storeStats(t *object.Thread) *object.Dict {
	loaded, stats := ctx.trust.All, t.NewDict()
	put(t, stats, "x509", object.Int(len(loaded.Certificates)))
	put(t, stats, "crl", object.Int(len(loaded.Lists)))
	put(t, stats, "x509_ca", object.Int(len(ctx.authorities(t, true).Items)))
	return stats
}

//py:method get_ca_certs(binary_form=False)
func (ctx *context) authorities(t *object.Thread, der bool) *object.List {
	list := t.NewList(nil)
	for _, cert := range ctx.trust.All.Certificates {
		switch {
		case !cert.IsAuthority():
		case der:
			list.Append(t, t.NewBytes(string(cert.Raw)).Value())
		default:
			list.Append(t, describe(t, cert))
		}
	}
	return list
}
