package pki_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/subpy/subpy/internal/algo/pace"
	"github.com/subpy/subpy/internal/algo/pki"
	"github.com/subpy/subpy/internal/algo/pki/pkitest"
)

// The verdicts on whole chains are tested through real handshakes, in cmd/subpy.

const everything = pki.Certificates | pki.TrustedCertificates | pki.Lists

func parse(text string) (pki.Bundle, error) {
	return pki.ParsePEM([]byte(text), everything, nil, func(int) error { return nil })
}

// goodCase returns a chain that passes, and its root and revocation list.
func goodCase(t *testing.T) (c pkitest.Case, presented, trusted pki.Bundle) {
	c = pkitest.Named("list of the peer's point")
	presented, peerErr := parse(c.Peer)
	trusted, trustErr := parse(c.Trusted)
	if err := errors.Join(peerErr, trustErr, verify(presented.Certificates, trusted, nil)); err != nil {
		t.Fatal(err)
	}
	return c, presented, trusted
}

func verify(presented []*pki.Certificate, trusted pki.Bundle, poller pace.Poller) error {
	var store pki.Store
	store.Add(trusted)
	v := pki.Verifier{Trusted: &store, Now: time.Now(), Purpose: pki.Server, Level: 2, Revocation: pki.CheckPeer, Poller: poller}
	_, err := v.Verify(presented)
	return err
}

func TestAChangeToAnyByteIsRefused(t *testing.T) {
	_, presented, trusted := goodCase(t)
	damage := func(der []byte, try func(damaged []byte) error) {
		for i := range der {
			damaged := slices.Clone(der)
			damaged[i] ^= 1 << (i % 8)
			if try(damaged) == nil {
				t.Errorf("accepted with byte %d changed: %x", i, damaged)
			}
		}
	}
	for i, original := range presented.Certificates {
		damage(original.Raw, func(der []byte) (err error) {
			chain := slices.Clone(presented.Certificates)
			if chain[i], err = pki.ParseCertificate(der); err != nil {
				return err
			}
			return verify(chain, trusted, nil)
		})
	}
	damage(trusted.Lists[0].Raw, func(der []byte) error {
		list, err := pki.ParseList(der, nil)
		if err != nil {
			return err
		}
		return verify(presented.Certificates, pki.Bundle{Certificates: trusted.Certificates, Lists: []*pki.List{list}}, nil)
	})
}

func TestABlockThatIsCutShortIsAnError(t *testing.T) {
	c, _, _ := goodCase(t)
	const begin = "-----BEGIN X509 CRL-----"
	for end := strings.Index(c.Trusted, begin) + len(begin); end < len(c.Trusted)-1; end++ {
		for _, after := range []string{"", "\n" + c.Trusted} {
			if _, err := parse(c.Trusted[:end] + after); err != pki.ErrMalformed {
				t.Fatalf("got %v for\n%s", err, c.Trusted[:end]+after)
			}
		}
	}
}

func TestPEMMayComeFromAnyEditor(t *testing.T) {
	c, _, _ := goodCase(t)
	for name, text := range map[string]string{
		"byte order marks": strings.ReplaceAll(c.Trusted, "-----BEGIN", "\ufeff-----BEGIN"),
		"CRLF and spaces":  strings.ReplaceAll(c.Trusted, "\n", " \t\r\n"),
		"comments":         strings.ReplaceAll(c.Trusted, "-----BEGIN", "# Issuer: Ünï\n\n-----BEGIN"),
		"no last newline":  strings.TrimSpace(c.Trusted),
	} {
		if b, err := parse(text); err != nil || len(b.Certificates) != 1 || len(b.Lists) != 1 {
			t.Errorf("%s: got %d certificates, %d lists, %v", name, len(b.Certificates), len(b.Lists), err)
		}
	}
}

func TestWorkStopsWhenAsked(t *testing.T) {
	c, presented, trusted := goodCase(t)
	stop := errors.New("stop")
	poller := pace.Func(func() error { return stop })
	if err := verify(presented.Certificates, trusted, poller); err != stop {
		t.Errorf("verifying: got %v", err)
	}
	if _, err := pki.ParsePEM([]byte(strings.Repeat(c.Trusted, 100)), everything, poller, func(int) error { return nil }); err != stop {
		t.Errorf("parsing: got %v", err)
	}
	if _, err := pki.ParsePEM([]byte(c.Trusted), everything, nil, func(int) error { return stop }); err != stop {
		t.Errorf("reserving: got %v", err)
	}
}
