package ssl

import (
	"crypto/x509"
	"encoding/asn1"
	"encoding/pem"
	"errors"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/filesys"
)

// parsedSize is roughly how many bytes of memory one byte of DER takes once parsed.
const parsedSize = 4

// A bundle is some certificates and revocation lists.
type bundle struct {
	certificates []*x509.Certificate
	revocations  []*x509.RevocationList
}

// addPEM reports whether text has anything to add, and nothing malformed.
func (b *bundle) addPEM(text []byte) (found, wellFormed bool) {
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		switch block.Type {
		case "CERTIFICATE", "X509 CERTIFICATE":
			// Public bundles have certificates that Go rejects, such as one with a negative serial number.
			// Leaving them out only trusts less.
			if cert, err := x509.ParseCertificate(block.Bytes); err == nil {
				b.certificates, found = append(b.certificates, cert), true
			} else if len(elements(block.Bytes)) == 0 {
				return found, false
			}
		case "X509 CRL":
			list, err := x509.ParseRevocationList(block.Bytes)
			if err != nil {
				return found, false
			}
			b.revocations, found = append(b.revocations, list), true
		}
	}
	return found, true
}

// A trustStore is the authorities that a context trusts.
type trustStore struct {
	loaded  bundle
	known   map[string]bool // the encodings of what is loaded
	folders []string        // read only when what is loaded does not suffice
	size    int
}

func (s *trustStore) add(t *object.Thread, b *bundle) {
	if s.known == nil {
		s.known = map[string]bool{}
	}
	isNew := func(der []byte) bool {
		if s.known[string(der)] {
			return false
		}
		s.known[string(der)] = true
		s.size += parsedSize * len(der)
		t.Charge(parsedSize * len(der))
		return true
	}
	for _, cert := range b.certificates {
		if isNew(cert.Raw) {
			s.loaded.certificates = append(s.loaded.certificates, cert)
		}
	}
	for _, list := range b.revocations {
		if isNew(list.Raw) {
			s.loaded.revocations = append(s.loaded.revocations, list)
		}
	}
}

func (s *trustStore) addFolders(t *object.Thread, list string) {
	for folder := range strings.SplitSeq(list, ":") {
		if folder != "" && !slices.Contains(s.folders, folder) {
			s.folders, s.size = append(s.folders, folder), s.size+len(folder)
			t.Charge(len(folder))
		}
	}
}

// withFolders returns what is loaded, and the files of the folders that are named as by "openssl rehash".
func (s *trustStore) withFolders(files filesys.FS) *bundle {
	all := &bundle{slices.Clone(s.loaded.certificates), slices.Clone(s.loaded.revocations)}
	for _, folder := range s.folders {
		entries, _ := files.ReadDir(folder) // as in OpenSSL, what cannot be read is not trusted
		for _, entry := range entries {
			hash, suffix, _ := strings.Cut(entry.Name(), ".")
			if len(hash) != 8 || strings.Trim(hash, "0123456789abcdef") != "" || suffix == "" || strings.Trim(suffix, "r0123456789") != "" {
				continue
			}
			if text, err := readLimited(files, path.Join(folder, entry.Name())); err == nil {
				all.addPEM(text)
			}
		}
	}
	return all
}

// maxFileSize bounds a file of certificates or keys.
const maxFileSize = 32 << 20

// readLimited refuses devices and pipes, which could fill memory or never answer.
func readLimited(files filesys.FS, name string) ([]byte, error) {
	info, err := files.Stat(name)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, syscall.EISDIR
	case !info.Mode().IsRegular():
		return nil, nil
	case info.Size() > maxFileSize:
		return nil, syscall.EFBIG
	}
	return files.ReadFile(name)
}

func readFile(t *object.Thread, name string) (data []byte, err error) {
	collector.FlushDropped(t)
	t.Sched.Blocking(func() { data, err = readLimited(t.Interp.Host.Files.FS(), name) })
	if number, ok := errors.AsType[syscall.Errno](err); ok {
		err = number
	}
	if err != nil {
		return nil, t.OSError(err)
	}
	return data, t.Reserve(len(data))
}

func pathArgument(t *object.Thread, v object.Value, role string) (string, error) {
	name, err := t.FSEncode(v)
	if object.Matches(err, object.TypeError) {
		err = t.TypeErrorf("%s should be a valid filesystem path", role)
	}
	return name, err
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
	var b bundle
	switch found, wellFormed := b.addPEM(text); {
	case !wellFormed:
		return failure(t, "X509", "PEM_LIB")
	case !found:
		return failure(t, "X509", "NO_CERTIFICATE_OR_CRL_FOUND")
	}
	ctx.trust.add(t, &b)
	return nil
}

func (ctx *context) trustData(t *object.Thread, data object.Value) error {
	var b bundle
	text, isText := object.AsStr(data)
	switch {
	case isText && text.IsASCII():
		if err := t.Reserve(parsedSize * text.Len()); err != nil {
			return err
		}
		if _, wellFormed := b.addPEM([]byte(text.Text())); !wellFormed || b.certificates == nil {
			return condition(t, sslError, codeSSL, "no start line: cadata does not contain a certificate")
		}
	case isText || !data.HasBuffer():
		return t.TypeErrorf("cadata should be an ASCII string or a bytes-like object")
	default:
		der, err := t.ToBytes(data)
		if err == nil && len(der) == 0 {
			err = t.ValueErrorf("Empty certificate data")
		}
		if err == nil {
			err = t.Reserve(parsedSize * len(der))
		}
		if err != nil {
			return err
		}
		if b.certificates, err = x509.ParseCertificates(slices.Clone(der)); err != nil {
			return condition(t, sslError, codeSSL, "not enough data: cadata does not contain a certificate")
		}
	}
	ctx.trust.add(t, &b)
	return nil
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

func isAuthority(cert *x509.Certificate) bool {
	return cert.IsCA || cert.Version == 1 && isSelfIssued(cert)
}

//py:method cert_store_stats()
func (ctx *context) storeStats(t *object.Thread) *object.Dict {
	loaded, stats := ctx.trust.loaded, t.NewDict()
	put(t, stats, "x509", object.Int(len(loaded.certificates)))
	put(t, stats, "crl", object.Int(len(loaded.revocations)))
	put(t, stats, "x509_ca", object.Int(len(ctx.authorities(t, true).Items)))
	return stats
}

//py:method get_ca_certs(binary_form=False)
func (ctx *context) authorities(t *object.Thread, der bool) *object.List {
	list := t.NewList(nil)
	for _, cert := range ctx.trust.loaded.certificates {
		switch {
		case !isAuthority(cert):
		case der:
			list.Append(t, t.NewBytes(string(cert.Raw)).Value())
		default:
			list.Append(t, describe(t, cert))
		}
	}
	return list
}

// elements returns the parts of a DER sequence, or nil if it is malformed.
func elements(der []byte) []asn1.RawValue {
	var parts []asn1.RawValue
	if _, err := asn1.Unmarshal(der, &parts); err != nil {
		return nil
	}
	return parts
}
