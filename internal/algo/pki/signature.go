package pki

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	_ "crypto/md5" // these are used through crypto.Hash
	"crypto/rsa"
	_ "crypto/sha256"
	_ "crypto/sha3"
	_ "crypto/sha512"
	"crypto/x509"
	"math"

	"golang.org/x/crypto/cryptobyte/asn1"
)

const (
	oidRSA     = "1.2.840.113549.1.1.1"
	oidMGF1    = "1.2.840.113549.1.1.8"
	oidPSS     = "1.2.840.113549.1.1.10"
	oidEC      = "1.2.840.10045.2.1"
	oidEd25519 = "1.3.101.112"

	maxRSABits = 16384 // bounds the work for one signature
)

// A scheme is a way to sign.
type scheme struct {
	key  string // the identifier of the kind of key; empty if the scheme is not known
	hash crypto.Hash
	salt int // for PSS
}

var schemes = map[string]scheme{
	"1.2.840.113549.1.1.4":    {key: oidRSA, hash: crypto.MD5},
	"1.2.840.113549.1.1.5":    {key: oidRSA, hash: crypto.SHA1},
	"1.3.14.3.2.29":           {key: oidRSA, hash: crypto.SHA1},
	"1.2.840.113549.1.1.14":   {key: oidRSA, hash: crypto.SHA224},
	"1.2.840.113549.1.1.11":   {key: oidRSA, hash: crypto.SHA256},
	"1.2.840.113549.1.1.12":   {key: oidRSA, hash: crypto.SHA384},
	"1.2.840.113549.1.1.13":   {key: oidRSA, hash: crypto.SHA512},
	"2.16.840.1.101.3.4.3.14": {key: oidRSA, hash: crypto.SHA3_256},
	"2.16.840.1.101.3.4.3.15": {key: oidRSA, hash: crypto.SHA3_384},
	"2.16.840.1.101.3.4.3.16": {key: oidRSA, hash: crypto.SHA3_512},
	"1.2.840.10045.4.1":       {key: oidEC, hash: crypto.SHA1},
	"1.2.840.10045.4.3.1":     {key: oidEC, hash: crypto.SHA224},
	"1.2.840.10045.4.3.2":     {key: oidEC, hash: crypto.SHA256},
	"1.2.840.10045.4.3.3":     {key: oidEC, hash: crypto.SHA384},
	"1.2.840.10045.4.3.4":     {key: oidEC, hash: crypto.SHA512},
	"2.16.840.1.101.3.4.3.10": {key: oidEC, hash: crypto.SHA3_256},
	"2.16.840.1.101.3.4.3.11": {key: oidEC, hash: crypto.SHA3_384},
	"2.16.840.1.101.3.4.3.12": {key: oidEC, hash: crypto.SHA3_512},
	oidEd25519:                {key: oidEd25519},
}

var hashes = map[string]crypto.Hash{
	"1.3.14.3.2.26":          crypto.SHA1,
	"2.16.840.1.101.3.4.2.4": crypto.SHA224,
	"2.16.840.1.101.3.4.2.1": crypto.SHA256,
	"2.16.840.1.101.3.4.2.2": crypto.SHA384,
	"2.16.840.1.101.3.4.2.3": crypto.SHA512,
}

type algorithm struct {
	id         string
	parameters []byte
}

func (r *reader) algorithm() (a algorithm) {
	r = r.sequence()
	if a.id = r.oid(); r.more() {
		a.parameters = r.next().raw
	}
	r.end()
	return a
}

func (a algorithm) scheme() scheme {
	if a.id != oidPSS {
		return schemes[a.id]
	}
	// The parameters are in RFC 4055 section 3.1. Go masks only with the hash that it signs with.
	r, s, mask := newReader(a.parameters).sequence(), scheme{oidPSS, crypto.SHA1, 20}, crypto.SHA1
	if r.has(constructed(0)) {
		s.hash = hashes[r.enter(constructed(0)).algorithm().id]
	}
	if r.has(constructed(1)) {
		function := r.enter(constructed(1)).sequence()
		r.require(function.oid() == oidMGF1)
		mask = hashes[function.algorithm().id]
	}
	if r.has(constructed(2)) {
		s.salt = r.enter(constructed(2)).count(asn1.INTEGER)
	}
	r.require(!r.more() || r.enter(constructed(3)).count(asn1.INTEGER) == 1)
	if r.failed || s.hash == 0 || mask != s.hash {
		return scheme{}
	}
	return s
}

type publicKey struct {
	algorithm
	raw, bits []byte
}

func (r *reader) publicKey() publicKey {
	whole := r.take(asn1.SEQUENCE)
	r = r.inside(whole)
	key := publicKey{algorithm: r.algorithm(), raw: whole.raw}
	key.bits, _ = r.bitString(asn1.BIT_STRING)
	r.end()
	return key
}

// PublicKey returns the subject's key, or nil if Go cannot use it.
func (c *Certificate) PublicKey() crypto.PublicKey {
	switch c.key.id {
	case oidRSA, oidPSS:
		if key, err := x509.ParsePKCS1PublicKey(c.key.bits); err == nil && key.N.BitLen() <= maxRSABits {
			return key
		}
	case oidEC, oidEd25519:
		if key, err := x509.ParsePKIXPublicKey(c.key.raw); err == nil {
			return key
		}
	}
	return nil
}

// A Level is one of OpenSSL's security levels, from 0 to 5.
type Level int

func (l Level) bits() int { return [...]int{0, 80, 112, 128, 192, 256}[l] }

// AllowsKey reports whether a certificate's key is strong enough. One that cannot be used at all is refused elsewhere.
func (l Level) AllowsKey(c *Certificate) bool {
	switch key := c.PublicKey().(type) {
	case *rsa.PublicKey:
		// The estimate of NIST SP 800-56B, appendix D, which is rounded to a multiple of eight.
		n := float64(key.N.BitLen()) * math.Ln2
		strength := (1.923*math.Cbrt(n*math.Log(n)*math.Log(n)) - 4.69) / math.Ln2
		return l == 0 || 8*int(math.Round(strength/8)) >= l.bits()
	case *ecdsa.PublicKey:
		return key.Params().BitSize/2 >= l.bits()
	case ed25519.PublicKey:
		return 128 >= l.bits()
	}
	return true
}

// AllowsSignature reports whether the hash in a certificate's signature is strong enough. Nothing rests on a root's.
func (l Level) AllowsSignature(c *Certificate) bool {
	switch hash := c.signature.scheme().hash; {
	case hash == 0 || c.isSelfSigned():
		return true
	case hash == crypto.MD5 || hash == crypto.SHA1:
		return l == 0
	default:
		return 8*hash.Size()/2 >= l.bits()
	}
}

// A signature is the envelope that certificates and revocation lists share.
type signature struct {
	algorithm
	declared    algorithm // its copy in the signed part
	data, value []byte
}

// read parses the envelope, and returns a reader for what is signed.
func (s *signature) read(r *reader) *reader {
	body := r.take(asn1.SEQUENCE)
	s.data, s.algorithm = body.raw, r.algorithm()
	if value, unused := r.bitString(asn1.BIT_STRING); unused == 0 {
		s.value = value
	}
	r.end()
	return r.inside(body)
}

func (s *signature) isConsistent() bool {
	return s.id == s.declared.id && bytes.Equal(s.parameters, s.declared.parameters)
}

// suits reports whether a key of this kind could have made the signature, as far as is known.
func (s *signature) suits(key publicKey) bool {
	needed := s.declared.scheme().key
	return needed == "" || needed == key.id || needed == oidPSS && key.id == oidRSA
}

func (s *signature) isBy(issuer *Certificate) bool {
	how, digest := s.scheme(), s.data
	if how.key == "" || !s.isConsistent() || !s.suits(issuer.key) {
		return false
	}
	if issuer.key.id == oidPSS && issuer.key.parameters != nil {
		if least := issuer.key.scheme(); how.hash != least.hash || how.salt < least.salt {
			return false
		}
	}
	if how.hash != 0 {
		h := how.hash.New()
		h.Write(s.data)
		digest = h.Sum(nil)
	}
	switch key := issuer.PublicKey().(type) {
	case *rsa.PublicKey:
		if how.key == oidPSS {
			return rsa.VerifyPSS(key, how.hash, digest, s.value, &rsa.PSSOptions{SaltLength: how.salt}) == nil
		}
		return rsa.VerifyPKCS1v15(key, how.hash, digest, s.value) == nil
	case *ecdsa.PublicKey:
		return ecdsa.VerifyASN1(key, digest, s.value)
	case ed25519.PublicKey:
		return ed25519.Verify(key, digest, s.value)
	}
	return false
}
