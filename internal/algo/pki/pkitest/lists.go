package pkitest

import "crypto"

const (
	here      = "uri:http://a.test/1.crl"
	elsewhere = "uri:http://a.test/2.crl"
)

func point(name string) der  { return wrap(0, wrap(0, generalName(name))) }
func scope(parts ...der) der { return critical(sequence(parts...)) }
func only(n uint8) der       { return field(n, "\xff") }
func reason(n byte) der      { return plain(der{10, 1, n}) }

func pointAt(parts ...der) func(*scene) {
	return set(peer, distributionPoints, plain(sequence(sequence(parts...))))
}

// clean and revoking publish a list from the intermediate, with some changes.
func clean(changes ...func(*list)) func(*scene) {
	return func(s *scene) { alter(s.publish(s.middle, s.authority("CN=Another", nil)), changes) }
}

func revoking(changes ...func(*list)) func(*scene) {
	return func(s *scene) { alter(s.publish(s.middle, s.peer), changes) }
}

func alter(l *list, changes []func(*list)) {
	for _, change := range changes {
		change(l)
	}
}

func with(id string, value der) func(*list) { return func(l *list) { l.ext[id] = value } }
func withEntry(id string, value der) func(*list) {
	return func(l *list) { l.entries[0].ext[id] = value }
}

func version1(l *list) { l.version1, l.entries[0].ext = true, extensions{} }
func damaged(l *list)  { l.damaged = true }
func stale(l *list)    { l.until = days(-1) }

func wholeChain(s *scene) { s.Flags |= checkChain }

var revocations = []twist{
	{"no list", 3, func(s *scene) { s.Flags |= checkLeaf }},
	{"clean list", 0, clean()},
	{"empty list with no end", 0, func(s *scene) { s.publish(s.middle).until = nil }},
	{"revoked", 23, revoking()},
	{"revoked, in capath", 23, all(inFolder, clean(), revoking())},
	{"revoked but not checked", 0, all(revoking(), func(s *scene) { s.Flags &^= checkChain })},
	{"revoked with a negative serial", 23, all(revoking(), func(s *scene) { s.peer.serial = integer(-7) })},
	{"revoked with a long serial", 23, all(revoking(), func(s *scene) { s.peer.serial = powerOfTwo(200) })},
	{"the opposite serial revoked", 0, all(clean(func(l *list) { l.entries[0].of.serial = integer(-3) }))},
	{"clean list of version 1", 0, clean(version1)},
	{"revoked in version 1", 23, revoking(version1)},
	{"revoked by the newer list", 23, all(clean(), revoking())},
	{"hold lifted by the newer list", 0, all(revoking(withEntry(reasonCode, reason(6))), clean())},
	{"on hold", 23, revoking(withEntry(reasonCode, reason(6)))},
	{"removed from the list", 0, revoking(withEntry(reasonCode, reason(8)))},
	{"damaged list", 8, clean(damaged)},
	{"newer list damaged", 8, all(clean(), revoking(damaged))},
	{"older list damaged", 0, all(clean(damaged), clean())},
	{"expired list", 12, clean(stale)},
	{"older list expired", 0, all(clean(stale), clean())},
	{"list from the future", 11, func(s *scene) { s.publish(s.middle).from = days(1 + len(s.lists)) }},
	{"list signed with SHA-1", 0, clean(func(l *list) { l.hash = crypto.SHA1 })},
	{"list with no key identifier", 0, clean(with(authorityKeyID, nil))},
	{"list from another key", 3, func(s *scene) { s.publish(s.authority("O=Acme/CN=Middle", s.root)) }},
	{"list from the root alone", 3, func(s *scene) { s.publish(s.root) }},
	{"list from the old key", 0, all(rollOver, clean())},
	{"issuer may not sign lists", 35, all(clean(), set(middle, keyUsage, critical(bits(certSigning))))},
	{"unknown extension in the list", 0, clean(with(unknownID, plain(null)))},
	{"unknown critical extension in the list", 36, clean(with(unknownID, critical(null)))},
	{"critical number in the list", 36, clean(with(listNumber, critical(integer(2))))},
	{"unknown critical extension in an entry", 36, clean(withEntry(unknownID, critical(null)))},
	{"delta alone", 3, clean(with(deltaOf, critical(integer(1))))},
	{"clean delta after a revoking list", 23, all(revoking(), clean(with(deltaOf, critical(integer(1)))))},
	{"revoking delta after a clean list", 0, all(clean(), revoking(with(deltaOf, critical(integer(1)))))},
	{"indirect list", 3, clean(with(issuingPoint, scope(only(4))))},
	{"list for some reasons", 3, clean(with(issuingPoint, scope(field(3, "\x06\x40"))))},
	{"list for users", 0, clean(with(issuingPoint, scope(only(1))))},
	{"revoked in a list for users", 23, revoking(with(issuingPoint, scope(only(1))))},
	{"list for authorities", 44, clean(with(issuingPoint, scope(only(2))))},
	{"list for attributes", 44, clean(with(issuingPoint, scope(only(5))))},
	{"list for users and authorities only", 3, clean(with(issuingPoint, scope(only(1), only(2))))},
	{"list of the peer's point", 0, all(pointAt(point(here)), clean(with(issuingPoint, scope(point(here)))))},
	{"list of another point", 44, all(pointAt(point(here)), clean(with(issuingPoint, scope(point(elsewhere)))))},
	{"list of a point that the peer does not name", 44, clean(with(issuingPoint, scope(point(elsewhere))))},
	{"revoked at its point, with a newer list of another", 23,
		all(pointAt(point(here)), revoking(with(issuingPoint, scope(point(here)))), clean(with(issuingPoint, scope(point(elsewhere)))))},
	{"list of a point with a relative name", 0,
		all(pointAt(point("dir:O=Acme/CN=Middle/OU=1")), clean(with(issuingPoint, scope(wrap(0, wrap(1, name("OU=1")[4:]))))))},
	{"peer's point is for some reasons", 3, all(pointAt(point(here), field(1, "\x06\x40")), clean())},
	{"two lists share the reasons", 0, all(
		set(peer, distributionPoints, plain(sequence(sequence(point(here), field(1, "\x00\x70")), sequence(point(elsewhere), field(1, "\x07\x0f\x80"))))),
		clean(with(issuingPoint, scope(point(here)))), clean(with(issuingPoint, scope(point(elsewhere)))))},
	{"peer's point has another issuer", 0, all(pointAt(point(here), wrap(2, generalName("dir:CN=Other"))), clean())},
	{"chain checked", 0, all(wholeChain, clean(), func(s *scene) { s.publish(s.root) })},
	{"chain checked without the root's list", 3, all(wholeChain, clean())},
	{"intermediate revoked", 23, all(wholeChain, clean(), func(s *scene) { s.publish(s.root, s.middle) })},
	{"intermediate revoked, but only the peer checked", 0, all(clean(), func(s *scene) { s.publish(s.root, s.middle) })},
	{"chain checked with a list for authorities", 0, all(wholeChain, clean(), func(s *scene) { s.publish(s.root).ext[issuingPoint] = scope(only(2)) })},
	{"partial chain checked", 3, all(wholeChain, partially, trustMiddle, clean(), func(s *scene) { s.publish(s.root) })},
	{"self-signed peer without a list", 0, all(alone, trustPeer, func(s *scene) { s.Flags |= checkLeaf })},
	{"entry of another issuer", 0, revoking(withEntry(entryIssuer, critical(sequence(generalName("dir:CN=Other")))))},
}
