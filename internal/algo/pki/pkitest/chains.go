package pkitest

import (
	"crypto"
	"crypto/elliptic"
	"fmt"
	"slices"

	tags "golang.org/x/crypto/cryptobyte/asn1"
)

type chain = []*certificate

// all joins some changes.
func all(changes ...func(*scene)) func(*scene) {
	return func(s *scene) {
		for _, change := range changes {
			change(s)
		}
	}
}

func peer(s *scene) *certificate   { return s.peer }
func middle(s *scene) *certificate { return s.middle }
func root(s *scene) *certificate   { return s.root }

func set(which func(*scene) *certificate, id string, value der) func(*scene) {
	return func(s *scene) { which(s).ext[id] = value }
}

func purposes(ids ...string) der { return plain(sequence(oids(ids...)...)) }
func pathLength(n int64) der     { return critical(sequence(yes, integer(n))) }

func asClient(s *scene)    { s.IsClient = true }
func strictly(s *scene)    { s.Flags |= strict }
func partially(s *scene)   { s.Flags |= partial }
func inFolder(s *scene)    { s.inFolder = true }
func atLevel0(s *scene)    { s.Level = 0 }
func trustMiddle(s *scene) { s.trusted = chain{s.middle} }
func alone(s *scene)       { s.peer.issuer, s.sent = nil, nil }
func trustPeer(s *scene)   { s.trusted = chain{s.peer} }

// deepen puts a second intermediate under the first.
func deepen(s *scene) {
	s.peer.issuer = s.authority("O=Acme/CN=Lower", s.middle)
	s.sent = append(s.sent, s.peer.issuer)
}

// rollOver gives the intermediate a new key, which its old one certifies.
func rollOver(s *scene) {
	deepen(s)
	s.peer.issuer.subject = s.middle.subject
}

// crossSign sends a certificate for the root from another root, which has expired.
func crossSign(s *scene) *certificate {
	old := s.authority("CN=Old root", nil)
	old.until = days(-1)
	s.sent = append(s.sent, s.twin(s.root, old))
	return old
}

var settings = []twist{
	{"nothing", 0, all()},
	{"a client", 0, asClient},
	{"strict", 0, strictly},
	{"partial chains", 0, partially},
	{"strict and partial, as by default", 0, all(strictly, partially)},
	{"capath", 0, inFolder},
	{"TLS 1.2", 0, func(s *scene) { s.TLS12 = true }},
	{"security level 0", 0, atLevel0},
	{"security level 3", 0, func(s *scene) { s.Level = 3 }},
}

var paths = []twist{
	{"intermediate missing", 20, func(s *scene) { s.sent = nil }},
	{"intermediate only in the store", 0, func(s *scene) { s.sent, s.trusted = nil, append(s.trusted, s.middle) }},
	{"root sent too", 0, func(s *scene) { s.sent = append(chain{s.root}, s.sent...) }},
	{"strangers and repeats sent", 0, func(s *scene) { s.sent = slices.Concat(chain{s.authority("CN=Stranger", nil)}, s.sent, s.sent) }},
	{"root unknown", 20, func(s *scene) { s.trusted = chain{s.authority("CN=Stranger", nil)} }},
	{"root unknown but sent", 19, func(s *scene) { s.sent, s.trusted = append(s.sent, s.root), chain{s.authority("CN=Stranger", nil)} }},
	{"only the intermediate trusted", 2, trustMiddle},
	{"only the intermediate trusted, partial", 0, all(trustMiddle, partially)},
	{"only the peer trusted", 20, trustPeer},
	{"only the peer trusted, partial", 0, all(trustPeer, partially)},
	{"self-signed", 18, alone},
	{"self-signed and trusted", 0, all(alone, trustPeer)},
	{"self-signed like a trusted one", 18, all(alone, func(s *scene) { s.trusted = chain{s.twin(s.peer, nil)} })},
	{"root with another key", 20, func(s *scene) { s.trusted = chain{s.authority("O=Acme/CN=Root", nil)} }},
	{"root with another key, and no identifier", 7, all(set(middle, authorityKeyID, nil), func(s *scene) {
		s.trusted = chain{s.authority("O=Acme/CN=Root", nil)}
	})},
	{"two roots of one name", 0, func(s *scene) { s.trusted = append(chain{s.authority("O=Acme/CN=Root", nil)}, s.trusted...) }},
	{"an expired root before its renewal", 0, func(s *scene) {
		s.trusted = append(chain{s.twin(s.root, nil)}, s.trusted...)
		s.trusted[0].until = days(-1)
	}},
	{"an expired intermediate before its renewal", 0, func(s *scene) {
		s.sent = append(chain{s.twin(s.middle, s.root)}, s.sent...)
		s.sent[0].until = days(-1)
	}},
	{"cross-signed by an expired root", 0, func(s *scene) { s.trusted = append(s.trusted, crossSign(s)) }},
	{"trusted only through an expired root", 10, func(s *scene) { s.trusted = chain{crossSign(s)} }},
	{"the first path is a dead end", 20, func(s *scene) { s.sent = append(chain{s.twin(s.middle, s.authority("CN=Far", nil))}, s.sent...) }},
	{"authorities that sign each other", 20, func(s *scene) {
		s.sent, s.trusted = append(s.sent, s.twin(s.root, s.middle)), chain{s.authority("CN=Stranger", nil)}
	}},
	{"two intermediates", 0, deepen},
	{"a new key for the intermediate", 0, rollOver},
	{"issuer spelled in other case and spacing", 0, func(s *scene) { s.peer.issuerName = nameOf(tags.PrintableString, "O= ACME/CN=middle  ") }},
	{"issuer spelled in UTF-16", 0, func(s *scene) { s.middle.issuerName = nameOf(bmpString, "O=Acme/CN=Root") }},
	{"root with a name of several values, in capath", 0, all(inFolder, func(s *scene) { s.root.subject = name("O=Z  z+OU=a/CN=Röot") })},
	{"issuer named by its serial", 0, func(s *scene) {
		s.peer.ext[authorityKeyID] = plain(sequence(wrap(1, generalName("dir:O=Acme/CN=Root")), field(2, "\x02")))
	}},
	{"issuer named by another serial", 20, func(s *scene) {
		s.peer.ext[authorityKeyID] = plain(sequence(wrap(1, generalName("dir:O=Acme/CN=Root")), field(2, "\x7f")))
	}},
	{"peer expired", 10, func(s *scene) { s.peer.until = days(-1) }},
	{"peer not yet valid", 9, func(s *scene) { s.peer.from = days(1) }},
	{"intermediate expired", 10, func(s *scene) { s.middle.until = days(-2) }},
	{"root expired", 10, func(s *scene) { s.root.until = days(-3) }},
	{"root valid for ever", 0, func(s *scene) {
		s.root.from, s.root.until = tagged(tags.GeneralizedTime, der("00010101000000Z")), tagged(tags.GeneralizedTime, der("99991231235959Z"))
	}},
	{"root with a negative serial", 0, func(s *scene) { s.root.serial = integer(-5) }},
	{"peer with a negative serial", 0, func(s *scene) { s.peer.serial = integer(-500) }},
	{"peer with serial 0", 0, func(s *scene) { s.peer.serial = integer(0) }},
	{"peer with a long serial", 0, func(s *scene) { s.peer.serial = powerOfTwo(255) }},
	{"root with an underscore in a PrintableString", 0, func(s *scene) {
		s.root.subject, s.middle.issuerName = name("CN=my_root"), nil
		s.trusted = chain{s.twin(s.root, nil)}
		s.trusted[0].subject = nameOf(tags.PrintableString, "CN=my_root")
	}},
	{"root trusted for servers", 0, func(s *scene) { s.root.settings = sequence(sequence(oid(serverAuth))) }},
	{"root trusted only for mail", 28, func(s *scene) { s.root.settings = sequence(sequence(oid(emailUse))) }},
	{"root rejected for everything", 28, func(s *scene) { s.root.settings = sequence(wrap(0, oid(anyPurpose))) }},
	{"root rejected for clients", 0, func(s *scene) { s.root.settings = sequence(wrap(0, oid(clientAuth))) }},
	{"intermediate rejected", 28, func(s *scene) {
		s.middle.settings, s.trusted = sequence(wrap(0, oid(serverAuth))), append(s.trusted, s.middle)
	}},
	{"intermediate trusted for anything", 0, all(trustMiddle, func(s *scene) { s.middle.settings = sequence(sequence(oid(anyPurpose))) })},
}

func intermediates(n int) func(*scene) {
	return func(s *scene) {
		for len(s.sent) < n {
			s.peer.issuer = s.authority(fmt.Sprint("CN=", len(s.sent)), s.peer.issuer)
			s.sent = append(s.sent, s.peer.issuer)
		}
	}
}

var limits = []twist{
	{"the longest chain", 0, intermediates(100)},
	{"a longer chain", 22, intermediates(101)},
	{"too many names for so many constraints", 1, all(
		constrain(middle, slices.Repeat([]string{"dns:test"}, 1100)...), certify(slices.Repeat([]string{"dns:host.a.test"}, 1000)...))},
}

var roles = []twist{
	{"peer for servers", 0, set(peer, extendedKeyUsage, purposes(serverAuth))},
	{"peer for clients", 26, set(peer, extendedKeyUsage, purposes(clientAuth))},
	{"client for servers", 26, all(asClient, set(peer, extendedKeyUsage, purposes(serverAuth)))},
	{"peer for both and more", 0, set(peer, extendedKeyUsage, critical(sequence(oids(unknownID, serverAuth, clientAuth)...)))},
	{"peer for any purpose", 26, set(peer, extendedKeyUsage, purposes(anyPurpose))},
	{"peer for no purpose", 26, set(peer, extendedKeyUsage, purposes())},
	{"peer for step-up", 0, set(peer, extendedKeyUsage, purposes("2.16.840.1.113730.4.1"))},
	{"intermediate for mail", 26, set(middle, extendedKeyUsage, purposes(emailUse))},
	{"intermediate for any purpose", 26, set(middle, extendedKeyUsage, purposes(anyPurpose))},
	{"intermediate for servers", 0, set(middle, extendedKeyUsage, purposes(serverAuth))},
	{"root for clients", 26, set(root, extendedKeyUsage, purposes(clientAuth))},
	{"peer's key for signing", 0, set(peer, keyUsage, critical(bits(signing)))},
	{"peer's key for agreement", 0, all(asClient, set(peer, keyUsage, critical(bits(keyAgreement))))},
	{"peer's key for non-repudiation", 26, all(asClient, set(peer, keyUsage, critical(bits(nonRepudiation))))},
	{"client's key for encipherment", 26, all(asClient, set(peer, keyUsage, plain(bits(keyEncipherment))))},
	{"Netscape server", 0, set(peer, netscapeType, critical(bits(1)))},
	{"Netscape client as a server", 26, set(peer, netscapeType, plain(bits(0)))},
	{"Netscape server as a client", 26, all(asClient, set(peer, netscapeType, plain(bits(1))))},
	{"Netscape mail authority with constraints", 0, set(middle, netscapeType, plain(bits(6)))},
	{"root only by Netscape", 0, func(s *scene) { s.root.ext = extensions{netscapeType: plain(bits(5))} }},
	{"root only by Netscape, for mail", 26, func(s *scene) { s.root.ext = extensions{netscapeType: plain(bits(6))} }},
	{"root only by key usage", 0, set(root, basicConstraints, nil)},
	{"root with no sign of authority", 79, func(s *scene) { s.root.ext = extensions{} }},
	{"root of version 1", 0, func(s *scene) { s.root.version1 = true }},
	{"root of version 1, strict", 79, all(strictly, func(s *scene) { s.root.version1 = true })},
	{"intermediate of version 1", 79, func(s *scene) { s.middle.version1 = true }},
	{"client of version 1", 0, all(asClient, func(s *scene) { s.peer.version1 = true })},
	{"intermediate only by key usage", 79, set(middle, basicConstraints, nil)},
	{"intermediate is no authority", 79, set(middle, basicConstraints, critical(sequence()))},
	{"root is no authority", 79, set(root, basicConstraints, critical(sequence()))},
	{"intermediate may not sign certificates", 79, set(middle, keyUsage, critical(bits(signing, listSigning)))},
	{"root may not sign certificates", 79, set(root, keyUsage, critical(bits(signing)))},
	{"root with damaged constraints", 20, set(root, basicConstraints, critical(null))},
	{"peer is an authority", 0, set(peer, basicConstraints, critical(sequence(yes)))},
	{"root allows no intermediate", 25, set(root, basicConstraints, pathLength(0))},
	{"root allows one intermediate", 0, set(root, basicConstraints, pathLength(1))},
	{"intermediate allows no other", 0, set(middle, basicConstraints, pathLength(0))},
	{"one intermediate too many", 25, all(deepen, set(middle, basicConstraints, pathLength(0)))},
	{"a new key does not count to the length", 0, all(rollOver, set(root, basicConstraints, pathLength(1)))},
	{"unknown extension", 0, set(peer, unknownID, plain(null))},
	{"unknown critical extension", 34, set(peer, unknownID, critical(null))},
	{"unknown critical extension in the root", 34, set(root, unknownID, critical(null))},
	{"critical key identifier in the root", 34, func(s *scene) { s.root.ext[subjectKeyID] = critical(octets(s.root.keyID())) }},
	{"critical policies", 0, set(peer, "2.5.29.32", critical(sequence(sequence(oid(unknownID)))))},
	{"intermediate requires a policy", 0, set(middle, "2.5.29.36", critical(sequence(field(0, "\x00"))))},
	{"critical names of rare kinds", 0, all(asClient, set(peer, altNames, critical(sequence(generalNames("other:1.2.3", "dir:CN=x")...))))},
	{"a proxy", 40, all(asClient, set(peer, altNames, nil), set(peer, "1.3.6.1.5.5.7.1.14", critical(sequence(sequence(oid("1.3.6.1.5.5.7.21.1"))))))},
}

var strictness = []twist{
	{"no authority identifier", 0, set(peer, authorityKeyID, nil)},
	{"no authority identifier, strict", 85, all(strictly, set(peer, authorityKeyID, nil))},
	{"no authority identifier in the root, strict", 0, all(strictly, set(root, authorityKeyID, nil))},
	{"no key identifier, strict", 86, all(strictly, set(middle, subjectKeyID, nil))},
	{"no key usage", 0, set(root, keyUsage, nil)},
	{"no key usage, strict", 92, all(strictly, set(root, keyUsage, nil))},
	{"constraints not critical", 0, set(middle, basicConstraints, plain(sequence(yes)))},
	{"constraints not critical, strict", 89, all(strictly, set(middle, basicConstraints, plain(sequence(yes))))},
	{"peer with a path length, strict", 80, all(strictly, set(peer, basicConstraints, critical(sequence(integer(0)))))},
	{"path length without key usage, strict", 81, all(strictly, set(root, basicConstraints, pathLength(3)), set(root, keyUsage, nil))},
	{"peer may sign certificates, strict", 79, all(strictly, set(peer, keyUsage, plain(bits(signing, certSigning))))},
	{"peer that is no authority may sign certificates, strict", 82,
		all(strictly, set(peer, keyUsage, plain(bits(signing, certSigning))), set(peer, basicConstraints, plain(sequence())))},
	{"no subject", 0, func(s *scene) { s.peer.subject = name("") }},
	{"no subject, strict", 88, all(strictly, func(s *scene) { s.peer.subject = name("") })},
	{"no name at all, strict", 84, all(strictly, set(peer, altNames, nil), func(s *scene) { s.peer.subject = name("") })},
	{"empty alternative names, strict", 87, all(strictly, set(peer, altNames, plain(sequence())))},
}

var cryptography = []twist{
	{"peer's signature damaged", 7, func(s *scene) { s.peer.damaged = true }},
	{"intermediate's signature damaged", 7, func(s *scene) { s.middle.damaged = true }},
	{"root's signature damaged", 0, func(s *scene) { s.root.damaged = true }},
	{"SHA-1", 68, func(s *scene) { s.peer.hash = crypto.SHA1 }},
	{"SHA-1 at level 0", 0, all(atLevel0, func(s *scene) { s.middle.hash = crypto.SHA1 })},
	{"SHA-1 in the root", 0, func(s *scene) { s.root.hash = crypto.SHA1 }},
	{"SHA-224", 0, func(s *scene) { s.peer.hash = crypto.SHA224 }},
	{"SHA-512 and P-384", 0, func(s *scene) { s.peer.hash, s.middle.key = crypto.SHA512, ecKey(elliptic.P384()) }},
	{"P-224", 0, func(s *scene) { s.middle.key = ecKey(elliptic.P224()) }},
	{"Ed25519", 0, func(s *scene) { s.root.key, s.peer.key = edKey(), edKey() }},
	{"RSA", 0, func(s *scene) { s.middle.key = rsa2048() }},
	{"RSA with PSS", 0, func(s *scene) { s.middle.key, s.peer.pss = rsa2048(), true }},
	{"RSA of 2047 bits", 0, func(s *scene) { s.root.key = rsa2047() }},
	{"root with RSA of 1024 bits", 67, func(s *scene) { s.root.key = rsa1024() }},
	{"client with RSA of 1024 bits", 66, all(asClient, func(s *scene) { s.peer.key = rsa1024() })},
}

// differences are the cases in which subpy refuses more than CPython does, or in other words.
var differences = []struct {
	name, want, openSSL string
	apply               func(*scene)
}{
	{"a wildcard over an excluded host", "48", "0", all(constrain(middle, "-dns:host.a.test"), certify("dns:*.a.test"))},
	{"a wildcard common name outside the constraints", "47", "0", all(constrain(middle, "dns:b.test"), commonName("*.a.test"))},
	{"a common name of one label outside the constraints", "47", "0", all(constrain(middle, "dns:b.test"), commonName("db"), ask("db"))},
	{"two lists of the same moment", "23", "0", func(s *scene) { s.publish(s.middle).from = s.publish(s.middle, s.peer).from }},
	{"root revokes itself", "23", "0", all(wholeChain, clean(), func(s *scene) { s.publish(s.root, s.root) })},
	{"self-signed peer revokes itself", "23", "0", all(alone, trustPeer, func(s *scene) { s.publish(s.peer, s.peer) })},
	{"wildcard for an address with a leading zero", "64", "0", all(certify("dns:*.0.0.1"), ask("010.0.0.1"))},
	{"root with a time without seconds", "14", "error", func(s *scene) { s.root.until = tagged(tags.UTCTime, der("4901010000Z")) }},
	{"a sent certificate that crypto/tls cannot parse", "error", "0", func(s *scene) { s.peer.subject = nameOf(tags.PrintableString, "CN=a_b") }},
}
