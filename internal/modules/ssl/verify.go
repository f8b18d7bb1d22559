package ssl

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/subpy/subpy/internal/host/filesys"
)

// A verifyFault says why a certificate is refused, with OpenSSL's number and words.
type verifyFault struct {
	code    int
	message string
}

func (f *verifyFault) Error() string { return f.message }

// A verifier judges the certificates of one peer.
type verifier struct {
	policy
	trust    *trustStore
	files    filesys.FS
	now      time.Time
	ofClient bool
	hostname string
}

// verify returns the chain from the peer to an authority, or nil if none is called for.
func (v *verifier) verify(presented []*x509.Certificate) ([]*x509.Certificate, error) {
	if v.verifyMode == certNone || v.ofClient && v.verifyMode == certOptional && len(presented) == 0 {
		return nil, nil
	}
	if len(presented) == 0 {
		return nil, refusal("PEER_DID_NOT_RETURN_A_CERTIFICATE")
	}
	chain, err := v.findChain(presented, &v.trust.loaded)
	if err != nil && len(v.trust.folders) > 0 {
		chain, err = v.findChain(presented, v.trust.withFolders(v.files))
	}
	if err == nil && v.checkHostname && !v.ofClient {
		err = v.checkName(chain)
	}
	if err != nil {
		return nil, err
	}
	return chain, nil
}

func (v *verifier) findChain(presented []*x509.Certificate, trusted *bundle) ([]*x509.Certificate, error) {
	// Roots is never nil, which would mean those of the process.
	options := x509.VerifyOptions{Roots: x509.NewCertPool(), Intermediates: x509.NewCertPool(), CurrentTime: v.now}
	if v.ofClient {
		options.KeyUsages = []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}
	}
	for _, cert := range trusted.certificates {
		if v.verifyFlags&verifyPartialChain != 0 || isSelfIssued(cert) {
			options.Roots.AddCert(cert)
		} else {
			options.Intermediates.AddCert(cert)
		}
	}
	for _, cert := range presented[1:] {
		options.Intermediates.AddCert(cert)
	}
	chains, err := presented[0].Verify(options)
	if err != nil {
		return nil, v.explain(err, presented)
	}
	for _, chain := range chains {
		if err = v.checkChain(chain, trusted.revocations); err == nil {
			return chain, nil
		}
	}
	return nil, err
}

func isSelfIssued(cert *x509.Certificate) bool {
	return bytes.Equal(cert.RawSubject, cert.RawIssuer) &&
		(cert.AuthorityKeyId == nil || cert.SubjectKeyId == nil || bytes.Equal(cert.AuthorityKeyId, cert.SubjectKeyId))
}

func (v *verifier) explain(err error, presented []*x509.Certificate) error {
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok {
		switch invalid.Reason {
		case x509.Expired:
			if v.now.Before(invalid.Cert.NotBefore) {
				return &verifyFault{9, "certificate is not yet valid"}
			}
			return &verifyFault{10, "certificate has expired"}
		case x509.IncompatibleUsage:
			return &verifyFault{26, "unsuitable certificate purpose"}
		case x509.NotAuthorizedToSign:
			return &verifyFault{79, "invalid CA certificate"}
		case x509.TooManyIntermediates:
			return &verifyFault{25, "path length constraint exceeded"}
		case x509.CANotAuthorizedForThisName:
			return &verifyFault{47, "permitted subtree violation"}
		}
	}
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); !ok {
		return &verifyFault{1, strings.TrimPrefix(err.Error(), "x509: ")}
	}
	switch {
	case isSelfIssued(presented[0]):
		return &verifyFault{18, "self-signed certificate"}
	case isSelfIssued(presented[len(presented)-1]):
		return &verifyFault{19, "self-signed certificate in certificate chain"}
	}
	return &verifyFault{20, "unable to get local issuer certificate"}
}

// checkChain applies the rules that OpenSSL has and crypto/x509 has not.
func (v *verifier) checkChain(chain []*x509.Certificate, revocations []*x509.RevocationList) error {
	usable := x509.KeyUsageDigitalSignature | x509.KeyUsageKeyAgreement
	if !v.ofClient {
		usable |= x509.KeyUsageKeyEncipherment
	}
	if usage := chain[0].KeyUsage; usage != 0 && usage&usable == 0 {
		return &verifyFault{26, "unsuitable certificate purpose"}
	}
	for i, cert := range chain {
		if v.isWeak(cert) {
			if i == 0 {
				return &verifyFault{66, "EE certificate key too weak"}
			}
			return &verifyFault{67, "CA certificate key too weak"}
		}
		if v.verifyFlags&verifyStrict != 0 && len(chain) > 1 {
			if err := checkStrictly(cert, i == len(chain)-1); err != nil {
				return err
			}
		}
		if v.verifyFlags&verifyCRLChain == verifyCRLChain || v.verifyFlags&verifyCRLLeaf != 0 && i == 0 {
			if err := v.checkRevocation(cert, chain[min(i+1, len(chain)-1)], revocations); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *policy) isWeak(cert *x509.Certificate) bool {
	switch key := cert.PublicKey.(type) {
	case *rsa.PublicKey:
		return key.N.BitLen() < [...]int{0, 1024, 2048, 3072}[p.securityLevel]
	case *ecdsa.PublicKey:
		return key.Params().BitSize < [...]int{0, 160, 224, 256}[p.securityLevel]
	}
	return false
}

// The last numbers of the identifiers of standard extensions.
const (
	extensionKeyUsage         = 15
	extensionAltName          = 17
	extensionBasicConstraints = 19
)

func extension(cert *x509.Certificate, number int) (value []byte, critical bool) {
	for _, e := range cert.Extensions {
		if e.Id.Equal(asn1.ObjectIdentifier{2, 5, 29, number}) {
			return e.Value, e.Critical
		}
	}
	return nil, false
}

// checkStrictly applies the demands of RFC 5280 that VERIFY_X509_STRICT turns on.
func checkStrictly(cert *x509.Certificate, isAnchor bool) error {
	_, criticalConstraints := extension(cert, extensionBasicConstraints)
	usage, _ := extension(cert, extensionKeyUsage)
	altNames, criticalNames := extension(cert, extensionAltName)
	signs, nameless := cert.KeyUsage&x509.KeyUsageCertSign != 0, len(cert.Subject.Names) == 0
	hasPathLength := cert.MaxPathLen > 0 || cert.MaxPathLenZero
	switch {
	case hasPathLength && !cert.IsCA:
		return &verifyFault{80, "Path length invalid for non-CA cert"}
	case hasPathLength && !signs:
		return &verifyFault{81, "Path length given without key usage keyCertSign"}
	case cert.IsCA && !criticalConstraints:
		return &verifyFault{89, "Basic Constraints of CA cert not marked critical"}
	case cert.IsCA && usage == nil:
		return &verifyFault{92, "CA cert does not include key usage extension"}
	case !cert.IsCA && signs:
		return &verifyFault{82, "Key usage keyCertSign invalid for non-CA cert"}
	case len(cert.Issuer.Names) == 0:
		return &verifyFault{83, "Issuer name empty"}
	case nameless && (cert.IsCA || altNames == nil):
		return &verifyFault{84, "Subject name empty"}
	case nameless && !criticalNames:
		return &verifyFault{88, "Subject empty and Subject Alt Name extension not critical"}
	case altNames != nil && len(elements(altNames)) == 0:
		return &verifyFault{87, "Empty Subject Alternative Name extension"}
	case cert.Version >= 3 && !isAnchor && cert.AuthorityKeyId == nil:
		return &verifyFault{85, "Missing Authority Key Identifier"}
	case cert.IsCA && cert.SubjectKeyId == nil:
		return &verifyFault{86, "Missing Subject Key Identifier"}
	}
	return nil
}

func (v *verifier) checkRevocation(cert, issuer *x509.Certificate, lists []*x509.RevocationList) error {
	var verdict error = &verifyFault{3, "unable to get certificate CRL"}
	for _, list := range lists {
		if !bytes.Equal(list.RawIssuer, cert.RawIssuer) || list.CheckSignatureFrom(issuer) != nil {
			continue
		}
		for _, entry := range list.RevokedCertificateEntries {
			if entry.SerialNumber.Cmp(cert.SerialNumber) == 0 {
				return &verifyFault{23, "certificate revoked"}
			}
		}
		switch {
		case verdict == nil:
		case slices.ContainsFunc(list.Extensions, func(e pkix.Extension) bool { return e.Critical }):
			verdict = &verifyFault{36, "unhandled critical CRL extension"} // it may cover only some certificates
		case v.now.Before(list.ThisUpdate):
			verdict = &verifyFault{11, "CRL is not yet valid"}
		case !list.NextUpdate.IsZero() && v.now.After(list.NextUpdate):
			verdict = &verifyFault{12, "CRL has expired"}
		default:
			verdict = nil
		}
	}
	return verdict
}

func (v *verifier) checkName(chain []*x509.Certificate) error {
	leaf := chain[0]
	if ip := net.ParseIP(v.hostname); ip != nil {
		if slices.ContainsFunc(leaf.IPAddresses, ip.Equal) {
			return nil
		}
		return &verifyFault{64, fmt.Sprintf("IP address mismatch, certificate is not valid for '%s'.", v.hostname)}
	}
	patterns := leaf.DNSNames
	// Go does not hold a common name to an authority's name constraints, so under those it does not count.
	constrains := func(c *x509.Certificate) bool { return len(c.PermittedDNSDomains)+len(c.ExcludedDNSDomains) > 0 }
	if len(patterns) == 0 && v.hostFlags&hostNeverCheckSubject == 0 && !slices.ContainsFunc(chain, constrains) {
		patterns = []string{leaf.Subject.CommonName}
	}
	if slices.ContainsFunc(patterns, v.matchesName) {
		return nil
	}
	return &verifyFault{62, fmt.Sprintf("Hostname mismatch, certificate is not valid for '%s'.", v.hostname)}
}

// matchesName allows a wildcard only as the whole first label of three or more.
func (v *verifier) matchesName(pattern string) bool {
	name := v.hostname
	if domain, ok := strings.CutPrefix(pattern, "*."); ok && strings.Contains(strings.Trim(domain, "."), ".") && v.hostFlags&hostNoWildcards == 0 {
		_, name, _ = strings.Cut(name, ".")
		pattern = domain
	}
	// Equal lengths keep letters such as the Kelvin sign from folding to ASCII.
	return len(pattern) == len(name) && strings.EqualFold(pattern, name)
}
