// Package pkitest makes chains of certificates, good and bad, and the Python program that tries them.
//
// Each case starts from a root, an intermediate and a peer that are in order, and applies some twists.
package pkitest

import (
	"crypto/elliptic"
	"crypto/x509"
	_ "embed"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/algo/pki"
)

// Program reads cases from the file cases.json, and prints a line for each: a verdict, a space and details.
// The verdict is 0 for success, a verify_code, or "error" for another failure.
//
//go:embed handshakes.py
var Program string

// A Case is one handshake.
type Case struct {
	Name    string
	Want    string `json:"-"` // subpy's verdict, if it is known
	OpenSSL string `json:"-"` // CPython's

	Peer, Trusted string            // PEM files
	Folder        map[string]string // the same as Trusted, for capath; nil to use cafile
	Host          string
	Flags, Level  int
	IsClient      bool
	TLS12         bool
	NoCommonName  bool
}

// JSON returns the contents of cases.json.
func JSON(cases []Case) string {
	return string(must(json.Marshal(map[string]any{"Cases": cases, "Server": newScene().finish().Peer})))
}

// The values of ssl.VerifyFlags.
const checkLeaf, checkChain, strict, partial = 0x4, 0xc, 0x20, 0x80000

// A scene is the plan for a case.
type scene struct {
	Case
	root, middle, peer *certificate
	sent, trusted      []*certificate
	lists              []*list
	inFolder           bool
	serials            int64
}

func newScene() *scene {
	s := &scene{Case: Case{Host: "host.a.test", Level: 2}}
	s.root = s.authority("O=Acme/CN=Root", nil)
	s.middle = s.authority("O=Acme/CN=Middle", s.root)
	s.peer = s.issue("O=Acme/OU=Web/CN=Peer", s.middle)
	s.named("dns:host.a.test")
	s.sent, s.trusted = []*certificate{s.middle}, []*certificate{s.root}
	return s
}

func (s *scene) issue(subject string, issuer *certificate) *certificate {
	s.serials++
	return &certificate{
		subject: name(subject), issuer: issuer, serial: integer(s.serials), key: ecKey(elliptic.P256()),
		from: days(-300), until: days(300 + int(s.serials)), ext: extensions{},
	}
}

func (s *scene) authority(subject string, issuer *certificate) *certificate {
	c := s.issue(subject, issuer)
	c.ext = extensions{basicConstraints: critical(sequence(yes)), keyUsage: critical(bits(certSigning, listSigning))}
	return c
}

// twin returns another certificate for an authority's name and key.
func (s *scene) twin(of, issuer *certificate) *certificate {
	c := s.authority("", issuer)
	c.subject, c.key = of.subject, of.key
	return c
}

func (s *scene) named(names ...string) {
	s.peer.ext[altNames] = optional(generalNames(names...), func(n ...der) der { return plain(sequence(n...)) })
}

// publish adds a list that is newer than those before it, and turns on checking.
func (s *scene) publish(issuer *certificate, revoked ...*certificate) *list {
	l := &list{issuer: issuer, from: days(len(s.lists) - 100), until: days(100), ext: extensions{}}
	for _, c := range revoked {
		l.entries = append(l.entries, entry{c, extensions{}})
	}
	s.lists, s.Flags = append(s.lists, l), s.Flags|checkLeaf
	return l
}

func (s *scene) finish() Case {
	c := s.Case
	c.Peer = armor("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(s.peer.key))) + armor("CERTIFICATE", s.peer.encode())
	for _, sent := range s.sent {
		c.Peer += armor("CERTIFICATE", sent.encode())
	}
	folder, counts := map[string]string{}, map[string]int{}
	trust := func(of *certificate, suffix, text string) {
		stem := must(pki.ParseCertificate(of.encode())).Subject.Hash() + suffix
		c.Trusted, folder[fmt.Sprint(stem, counts[stem])] = c.Trusted+text, text
		counts[stem]++
	}
	for _, trusted := range s.trusted {
		if trusted.settings != nil {
			trust(trusted, ".", armor("TRUSTED CERTIFICATE", trusted.encode(), trusted.settings))
		} else {
			trust(trusted, ".", armor("CERTIFICATE", trusted.encode()))
		}
	}
	for _, l := range s.lists {
		trust(l.issuer, ".r", armor("X509 CRL", l.encode()))
	}
	if s.inFolder {
		c.Folder = folder
	}
	return c
}

// A twist changes a scene. Alone, it leads to the verdict want.
type twist struct {
	name  string
	want  int
	apply func(*scene)
}

func (t twist) alone() Case {
	s := newScene()
	s.Name, s.Want, s.OpenSSL = t.name, fmt.Sprint(t.want), fmt.Sprint(t.want)
	t.apply(s)
	return s.finish()
}

var twists = slices.Concat(settings, paths, limits, roles, strictness, cryptography, revocations, constraints, hosts)

// Table returns a case for each twist, with the verdicts.
func Table() (cases []Case) {
	for _, t := range twists {
		cases = append(cases, t.alone())
	}
	for _, d := range differences {
		c := twist{name: d.name, apply: d.apply}.alone()
		c.Want, c.OpenSSL = d.want, d.openSSL
		cases = append(cases, c)
	}
	return cases
}

// Named returns one case of the table.
func Named(name string) Case {
	return twists[slices.IndexFunc(twists, func(t twist) bool { return t.name == name })].alone()
}

// Mixture returns a case that joins some twists, on which subpy and CPython should agree.
func Mixture(r *rand.Rand) Case {
	s, names := newScene(), []string{}
	apply := func(t twist) {
		t.apply(s)
		names = append(names, t.name)
	}
	// Most refusals hide whatever is checked after them, so twists that are harmless alone are taken more often.
	some := func(most int, choices []twist) {
		for range r.IntN(most + 1) {
			t := pick(r, choices...)
			if t.want != 0 {
				t = pick(r, choices...)
			}
			apply(t)
		}
	}
	some(2, settings)
	switch r.IntN(5) {
	case 0:
		some(4, revocations)
		r.Shuffle(len(s.lists), func(i, j int) { s.lists[i], s.lists[j] = s.lists[j], s.lists[i] })
	case 1:
		apply(randomConstraints(r))
	case 2:
		apply(randomHost(r))
	case 3:
		some(3, slices.Concat(roles, strictness))
	case 4:
		some(3, paths)
	}
	some(1, slices.Concat(paths, roles, strictness, cryptography, revocations))
	s.Name = strings.Join(names, "; ")
	return s.finish()
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func pickSome(r *rand.Rand, most int, choices ...string) (picked []string) {
	for range r.IntN(most + 1) {
		picked = append(picked, pick(r, choices...))
	}
	return picked
}
