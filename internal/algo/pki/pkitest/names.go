package pkitest

import (
	"fmt"
	"math/rand/v2"
	"strings"

	tags "golang.org/x/crypto/cryptobyte/asn1"
)

// constrain permits some subtrees, and excludes those that start with a minus.
func constrain(which func(*scene) *certificate, subtrees ...string) func(*scene) {
	if len(subtrees) == 0 {
		return all()
	}
	var permitted, excluded []der
	for _, text := range subtrees {
		if text, isExcluded := strings.CutPrefix(text, "-"); isExcluded {
			excluded = append(excluded, sequence(generalName(text)))
		} else {
			permitted = append(permitted, sequence(generalName(text)))
		}
	}
	return set(which, nameConstraints, critical(sequence(
		optional(permitted, func(s ...der) der { return wrap(0, s...) }), optional(excluded, func(s ...der) der { return wrap(1, s...) }))))
}

func certify(names ...string) func(*scene) { return func(s *scene) { s.named(names...) } }
func also(name string) func(*scene)        { return certify("dns:host.a.test", name) }
func subject(text string) func(*scene)     { return func(s *scene) { s.peer.subject = name(text) } }
func commonName(text string) func(*scene)  { return all(certify(), subject("O=Acme/CN="+text)) }
func ask(host string) func(*scene)         { return func(s *scene) { s.Host = host } }

var constraints = []twist{
	{"domain permitted", 0, constrain(middle, "dns:b.test", "dns:A.test")},
	{"subdomains permitted", 0, constrain(root, "dns:.a.test")},
	{"only subdomains permitted", 47, constrain(root, "dns:.host.a.test")},
	{"domain not permitted", 47, constrain(middle, "dns:b.test")},
	{"domain only ends like a permitted one", 47, constrain(middle, "dns:st.a.test")},
	{"one of two domains not permitted", 47, all(constrain(root, "dns:a.test"), also("dns:b.test"))},
	{"domain excluded", 48, constrain(middle, "dns:test", "-dns:a.test")},
	{"all domains excluded", 48, constrain(middle, "-dns:")},
	{"wildcard permitted", 0, all(constrain(middle, "dns:a.test"), certify("dns:*.a.test"))},
	{"common name permitted", 0, all(constrain(middle, "dns:a.test"), commonName("host.a.test"))},
	{"common name not permitted", 47, all(constrain(middle, "dns:b.test"), commonName("host.a.test"))},
	{"client's common name not permitted", 47, all(asClient, constrain(middle, "dns:b.test"), commonName("a_b.a.test"))},
	{"client's common name is a person's", 0, all(asClient, constrain(middle, "dns:b.test"), commonName("Ada K. Lovelace"))},
	{"common name beside a domain", 0, all(constrain(middle, "dns:a.test"), subject("CN=b.test"))},
	{"common name with a NUL", 53, all(asClient, constrain(middle, "dns:a.test"), commonName("b.test\x00.a.test"))},
	{"directory permitted", 0, constrain(root, "dir:O=ACME")},
	{"directory not permitted", 47, constrain(middle, "dir:O=Acme/OU=Mail")},
	{"directory excluded", 48, constrain(middle, "-dir:O=Acme/OU=Web")},
	{"intermediate's directory not permitted", 47, constrain(root, "dir:O=Acme/OU=Web")},
	{"new key outside the directory", 0, all(rollOver, constrain(middle, "dir:O=Acme/OU=Web"))},
	{"alternative directory not permitted", 47, all(constrain(middle, "dir:O=Acme"), also("dir:O=Other"))},
	{"no subject under a directory", 0, all(constrain(middle, "dir:O=Other"), subject(""))},
	{"mail host permitted", 0, all(constrain(middle, "mail:a.test"), also("mail:ada@A.test"))},
	{"mail subdomain not permitted", 47, all(constrain(middle, "mail:a.test"), also("mail:ada@x.a.test"))},
	{"mailbox in other case not permitted", 47, all(constrain(middle, "mail:ada@a.test"), also("mail:Ada@a.test"))},
	{"mailbox without a host", 53, all(constrain(middle, "mail:a.test"), also("mail:ada"))},
	{"subject's mailbox not permitted", 47, all(constrain(middle, "mail:a.test"), subject("CN=Ada/E=ada@b.test"))},
	{"subject's mailbox of another type", 53, all(constrain(middle, "dns:a.test"), func(s *scene) { s.peer.subject = nameOf(tags.T61String, "E=ada@b.test") })},
	{"international mailbox not permitted", 47, all(constrain(middle, "mail:a.test"), also("utf8mail:é@b.test"))},
	{"address permitted", 0, all(constrain(middle, "ip:10.0.0.0/8"), also("ip:10.1.2.3"))},
	{"address not permitted", 47, all(constrain(middle, "ip:10.0.0.0/9"), also("ip:10.128.0.1"))},
	{"address of the other family", 47, all(constrain(middle, "ip:0.0.0.0/0"), also("ip:::1"))},
	{"address excluded", 48, all(constrain(root, "-ip:fd00::/8"), also("ip:fd00::1"))},
	{"URI permitted", 0, all(constrain(middle, "uri:.a.test"), also("uri:spiffe://x.a.test:80/job"))},
	{"URI of a subdomain not permitted", 47, all(constrain(middle, "uri:a.test"), also("uri:https://x.a.test/"))},
	{"URI with a user that looks permitted", 47, all(constrain(middle, "uri:a.test"), also("uri:https://a.test:x@b.test/"))},
	{"URI without a host", 53, all(constrain(middle, "uri:a.test"), also("uri:urn:x"))},
	{"constraint of a rare kind that is not used", 0, constrain(middle, "id:1.2.3", "other:1.2.3")},
	{"constraint of a rare kind that is used", 51, all(constrain(middle, "other:1.2.3"), also("other:1.2.3"))},
	{"constraint with a minimum", 49, set(root, nameConstraints, plain(sequence(wrap(0, sequence(generalName("dns:a.test"), field(0, "\x01"))))))},
}

var hosts = []twist{
	{"host in other case", 0, ask("HOST.a.test")},
	{"other host", 62, ask("b.test")},
	{"host with a final dot", 62, ask("host.a.test.")},
	{"name with a NUL", 62, certify("dns:host.a.test\x00.b.test")},
	{"wildcard", 0, certify("dns:*.A.test")},
	{"wildcard for two labels", 62, all(certify("dns:*.a.test"), ask("x.y.a.test"))},
	{"wildcard for no label", 62, all(certify("dns:*.a.test"), ask("a.test"))},
	{"wildcard under the top", 62, all(certify("dns:*.test"), ask("a.test"))},
	{"wildcard for part of a label", 62, certify("dns:h*.a.test")},
	{"wildcard in the middle", 62, certify("dns:host.*.test")},
	{"wildcard for an underscore", 62, all(certify("dns:*.a.test"), ask("x_y.a.test"))},
	{"wildcard for a slash", 62, all(certify("dns:*.a.test"), ask("b/.a.test"))},
	{"wildcard before an underscore", 62, all(certify("dns:*.a_b.test"), ask("x.a_b.test"))},
	{"wildcard before a hyphen", 62, all(certify("dns:*.-a.test"), ask("x.-a.test"))},
	{"wildcard with a final dot", 62, all(certify("dns:*.a.test."), ask("x.a.test."))},
	{"wildcard for an international label", 0, all(certify("dns:*.a.test"), ask("bücher.a.test"))},
	{"underscore without a wildcard", 0, all(certify("dns:x_y.a.test"), ask("x_y.a.test"))},
	{"common name", 0, commonName("host.a.test")},
	{"first of two common names", 0, commonName("host.a.test/CN=b.test")},
	{"common name beside an address", 0, all(commonName("host.a.test"), certify("ip:10.0.0.1"))},
	{"common name beside a domain name", 62, all(commonName("host.a.test"), certify("dns:b.test"))},
	{"common name turned off", 62, all(commonName("host.a.test"), func(s *scene) { s.NoCommonName = true })},
	{"common name with a long s", 62, commonName("hoſt.a.test")},
	{"address", 0, all(certify("ip:10.0.0.1"), ask("10.0.0.1"))},
	{"address of version 6", 0, all(certify("ip:fd00::1"), ask("FD00:0::1"))},
	{"address mapped to version 6", 64, all(certify("ip:10.0.0.1"), ask("::ffff:10.0.0.1"))},
	{"address as a domain name", 64, all(certify("dns:10.0.0.1"), ask("10.0.0.1"))},
	{"address as a common name", 64, all(commonName("10.0.0.1"), ask("10.0.0.1"))},
}

func randomConstraints(r *rand.Rand) twist {
	subtrees := func() (picked []string) {
		for _, s := range pickSome(r, 3, "dns:a.test", "dns:.a.test", "dns:test", "dns:B.test", "dns:host.a.test", "dns:",
			"mail:a.test", "mail:.a.test", "mail:ada@a.test", "ip:10.0.0.0/8", "ip:10.1.0.0/17", "ip:::/0", "uri:a.test", "uri:.test",
			"dir:O=Acme", "dir:O=acme/OU=web", "dir:O=Other", "dir:", "other:1.2.3", "id:1.2.3") {
			picked = append(picked, pick(r, "", "", "-")+s)
		}
		return picked
	}
	names := pickSome(r, 3, "dns:a.test", "dns:xa.test", "dns:*.a.test", "dns:x.b.test", "mail:ada@a.test", "mail:bob@x.A.test", "mail:ada",
		"utf8mail:é@a.test", "ip:10.1.2.3", "ip:10.1.200.3", "ip:192.0.2.1", "ip:::1", "uri:https://a.test/x", "uri:ftp://u@x.a.test:21", "uri:urn:x",
		"dir:O=Acme/CN=x", "dir:O=Other", "other:1.2.3", "other:1.3.6.1.4.1.311.20.2.3", "other:1.3.6.1.5.5.7.8.5", "other:1.3.6.1.5.5.7.8.8", "id:1.2.3")
	title := pick(r, "O=Acme/OU=Web/CN=Ada L", "O=Acme/CN=host.a.test", "CN=b.test/O=Acme", "O=Other/E=ada@a.test", "O=Acme/E=bob@b.test/CN=-x.test")
	changes, isClient := []func(*scene){subject(title)}, r.IntN(2) == 0
	if isClient {
		changes = append(changes, asClient)
	} else {
		changes, names = append(changes, func(s *scene) { s.NoCommonName = r.IntN(4) == 0 }), append(names, "dns:host.a.test")
	}
	upper, lower := subtrees(), subtrees()
	changes = append(changes, constrain(root, upper...), constrain(middle, lower...), certify(names...))
	return twist{name: fmt.Sprintf("client %v, %q %q under %q under %q", isClient, title, names, lower, upper), apply: all(changes...)}
}

func randomHost(r *rand.Rand) twist {
	labels := []string{"a", "a", "B", "x-y", "-x", "x-", "x_y", "xn--bcher-kva", "1", "*", "a*", "x y"}
	host := append([]string{pick(r, labels...)}, pickSome(r, 3, labels...)...)
	pattern := append([]string{pick(r, "*", "*", "*", host[0], "a*", "*a", "**", "")}, host[1:]...)
	if r.IntN(4) == 0 {
		pattern[r.IntN(len(pattern))] = pick(r, labels...)
	}
	end := pick(r, ".test", ".test", ".test", "", ".")
	asked, given := strings.Join(host, ".")+end, strings.ToLower(strings.Join(pattern, "."))+end
	return twist{name: fmt.Sprintf("%q for %q", given, asked), apply: all(ask(asked), pick(r, certify("dns:"+given), commonName(given)))}
}
