package pkitest

import (
	"cmp"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha1"
	"crypto/x509"
	"encoding/pem"
	"maps"
	"slices"
	"sync"
)

const (
	subjectKeyID       = "2.5.29.14"
	keyUsage           = "2.5.29.15"
	altNames           = "2.5.29.17"
	basicConstraints   = "2.5.29.19"
	nameConstraints    = "2.5.29.30"
	distributionPoints = "2.5.29.31"
	authorityKeyID     = "2.5.29.35"
	extendedKeyUsage   = "2.5.29.37"
	netscapeType       = "2.16.840.1.113730.1.1"
	unknownID          = "1.2.3.4"

	listNumber   = "2.5.29.20"
	reasonCode   = "2.5.29.21"
	deltaOf      = "2.5.29.27"
	issuingPoint = "2.5.29.28"
	entryIssuer  = "2.5.29.29"

	serverAuth = "1.3.6.1.5.5.7.3.1"
	clientAuth = "1.3.6.1.5.5.7.3.2"
	emailUse   = "1.3.6.1.5.5.7.3.4"
	anyPurpose = "2.5.29.37.0"
)

// The bits of the key usage.
const (
	signing, nonRepudiation, keyEncipherment, keyAgreement, certSigning, listSigning = 0, 1, 2, 4, 5, 6
)

// extensions holds, by identifier, the encodings of what follows the identifier.
type extensions map[string]der

func plain(value der) der    { return octets(value) }
func critical(value der) der { return slices.Concat(yes, octets(value)) }

func (e extensions) encode() (encoded []der) {
	for _, id := range slices.Sorted(maps.Keys(e)) {
		if e[id] != nil {
			encoded = append(encoded, sequence(oid(id), e[id]))
		}
	}
	return encoded
}

// optional returns nothing if there are no parts.
func optional(parts []der, encode func(...der) der) der {
	if len(parts) == 0 {
		return nil
	}
	return encode(parts...)
}

func ecKey(curve elliptic.Curve) crypto.Signer { return must(ecdsa.GenerateKey(curve, rand.Reader)) }

func edKey() crypto.Signer {
	return ed25519.NewKeyFromSeed([]byte(rand.Text() + rand.Text())[:ed25519.SeedSize])
}

func rsaKey(bits int) func() crypto.Signer {
	return sync.OnceValue(func() crypto.Signer { return must(rsa.GenerateKey(rand.Reader, bits)) })
}

var rsa1024, rsa2047, rsa2048 = rsaKey(1024), rsaKey(2047), rsaKey(2048)

// A style is how something is signed.
type style struct {
	hash    crypto.Hash // SHA-256 by default
	pss     bool        // if the key is for RSA
	damaged bool
}

// sign wraps the body that it asks for with a signature.
func (s style) sign(key crypto.Signer, body func(algorithm der) der) der {
	hash := cmp.Or(s.hash, crypto.SHA256)
	var options crypto.SignerOpts = hash
	var algorithm der
	switch _, isRSA := key.(*rsa.PrivateKey); {
	case isRSA && s.pss:
		options = &rsa.PSSOptions{Hash: crypto.SHA256, SaltLength: 24}
		sha256 := sequence(oid("2.16.840.1.101.3.4.2.1"))
		algorithm = sequence(oid("1.2.840.113549.1.1.10"),
			sequence(wrap(0, sha256), wrap(1, sequence(oid("1.2.840.113549.1.1.8"), sha256)), wrap(2, integer(24))))
	case isRSA:
		last := map[crypto.Hash]string{crypto.SHA1: "5", crypto.SHA224: "14", crypto.SHA256: "11", crypto.SHA512: "13"}[hash]
		algorithm = sequence(oid("1.2.840.113549.1.1."+last), null)
	default:
		last := map[crypto.Hash]string{crypto.SHA1: "1", crypto.SHA224: "3.1", crypto.SHA256: "3.2", crypto.SHA512: "3.4"}[hash]
		algorithm = sequence(oid("1.2.840.10045.4." + last))
	}
	if _, isEdwards := key.(ed25519.PrivateKey); isEdwards {
		algorithm, options = sequence(oid("1.3.101.112")), crypto.Hash(0)
	}
	signed := body(algorithm)
	signature := must(crypto.SignMessage(key, rand.Reader, signed, options))
	if s.damaged {
		signature[len(signature)-1] ^= 1
	}
	return sequence(signed, algorithm, bitString(signature))
}

// A certificate is the plan for one. Key identifiers are added unless ext has an entry for them, which may be nil.
type certificate struct {
	style
	subject, serial der
	from, until     der
	version1        bool
	key             crypto.Signer
	ext             extensions
	issuer          *certificate // nil for itself
	issuerName      der          // if it is spelled differently
	settings        der          // of a TRUSTED CERTIFICATE
	encoded         der
}

func (c *certificate) publicKey() der { return must(x509.MarshalPKIXPublicKey(c.key.Public())) }

func (c *certificate) keyID() []byte {
	sum := sha1.Sum(c.publicKey())
	return sum[:]
}

func (c *certificate) authorityID() der { return plain(sequence(field(0, string(c.keyID())))) }

func (c *certificate) encode() der {
	if c.encoded != nil {
		return c.encoded
	}
	issuer := cmp.Or(c.issuer, c)
	ext := extensions{subjectKeyID: plain(octets(c.keyID())), authorityKeyID: issuer.authorityID()}
	maps.Copy(ext, c.ext)
	version, tail, issuerName := wrap(0, integer(2)), optional(ext.encode(), func(e ...der) der { return wrap(3, sequence(e...)) }), issuer.subject
	if c.version1 {
		version, tail = nil, nil
	}
	if c.issuerName != nil {
		issuerName = c.issuerName
	}
	c.encoded = c.sign(issuer.key, func(algorithm der) der {
		return sequence(version, c.serial, algorithm, issuerName, sequence(c.from, c.until), c.subject, c.publicKey(), tail)
	})
	return c.encoded
}

// A list is the plan for a revocation list.
type list struct {
	style
	issuer      *certificate
	from, until der
	version1    bool
	ext         extensions
	entries     []entry
}

type entry struct {
	of  *certificate
	ext extensions
}

func (l *list) encode() der {
	ext := extensions{authorityKeyID: l.issuer.authorityID(), listNumber: plain(integer(1))}
	maps.Copy(ext, l.ext)
	version, tail := integer(1), optional(ext.encode(), func(e ...der) der { return wrap(0, sequence(e...)) })
	if l.version1 {
		version, tail = nil, nil
	}
	var entries []der
	for _, e := range l.entries {
		entries = append(entries, sequence(e.of.serial, days(-200), optional(e.ext.encode(), sequence)))
	}
	return l.sign(l.issuer.key, func(algorithm der) der {
		return sequence(version, algorithm, l.issuer.subject, l.from, l.until, optional(entries, sequence), tail)
	})
}

func armor(label string, parts ...der) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: label, Bytes: slices.Concat(parts...)}))
}
