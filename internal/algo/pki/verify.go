package pki

import (
	"slices"
	"time"

	"github.com/subpy/subpy/internal/algo/pace"
)

// A Source holds what is trusted. The caller does not change what it returns.
type Source interface {
	Certificates(subject Name) ([]*Certificate, error)
	Lists(issuer Name) ([]*List, error)
}

// Revocation says for which certificates a revocation list is required.
type Revocation int

// The choices.
const (
	CheckNone Revocation = iota
	CheckPeer
	CheckChain
)

// A Verifier judges the certificates that a peer presents.
type Verifier struct {
	Trusted Source
	Now     time.Time
	Purpose Purpose
	Level   Level
	Poller  pace.Poller

	Revocation   Revocation
	Strict       bool // refuse what RFC 5280 forbids an authority to issue
	PartialChain bool // any trusted certificate ends a chain, and not only a root

	Host         string // the name or IP address that the peer must have; empty for any
	NoWildcards  bool
	NoCommonName bool
}

// Verify returns the chain from the first certificate presented to a trusted one. The others may come in any order.
// An error is a Fault, or comes from the Source or the Poller. The checks go in OpenSSL's order, so that it is the same Fault.
func (v *Verifier) Verify(presented []*Certificate) ([]*Certificate, error) {
	if !v.Level.AllowsKey(presented[0]) {
		return nil, weakPeerKey
	}
	chain, err := v.build(presented)
	if err != nil {
		return nil, err
	}
	for _, check := range [...]func([]*Certificate) error{
		v.checkRoles, v.checkStrength, v.checkHost, v.checkLists, v.checkSignatures, v.checkConstraints, checkResources,
	} {
		if err := check(chain); err != nil {
			return nil, err
		}
	}
	return chain, nil
}

func (v *Verifier) poll() error {
	if v.Poller == nil {
		return nil
	}
	return v.Poller.Poll()
}

// checkRoles checks that each certificate may stand where it does.
func (v *Verifier) checkRoles(chain []*Certificate) error {
	authoritiesBelow := 0
	for i, c := range chain {
		for id, isCritical := range c.critical {
			if isCritical && !mayBeCritical(id) {
				return unknownExtension
			}
		}
		isLast, isOldAuthority := i == len(chain)-1, c.IsAuthority() && !c.isCA
		switch {
		case c.has(oidProxy):
			return proxy
		case i > 0 && !c.IsAuthority(), isOldAuthority && (v.Strict || i > 0 && !isLast):
			return notAuthority
		}
		if v.Strict && len(chain) > 1 {
			if err := checkStrictly(c, isLast); err != nil {
				return err
			}
		}
		switch {
		case c.malformed || !v.Purpose.isServedBy(c, i == 0):
			return wrongPurpose
		case c.pathLength >= 0 && authoritiesBelow > c.pathLength:
			return pathTooLong
		case i > 0 && !c.isSelfIssued():
			authoritiesBelow++
		}
	}
	return nil
}

func checkStrictly(c *Certificate, isLast bool) error {
	signs, isNameless := c.keyUsage&usageSignCertificates != 0, c.Subject.isEmpty()
	switch {
	case c.pathLength >= 0 && !c.isCA:
		return pathLengthWithoutCA
	case c.pathLength >= 0 && !signs:
		return pathLengthWithoutSigning
	case c.isCA && !c.critical[oidBasicConstraints]:
		return constraintsNotCritical
	case c.isCA && !c.has(oidKeyUsage):
		return noKeyUsage
	case !c.isCA && signs:
		return signingWithoutCA
	case c.Issuer.isEmpty():
		return emptyIssuer
	case isNameless && (c.isCA || c.keyUsage&usageSignLists != 0 || c.AltNames == nil):
		return emptySubject
	case isNameless && !c.critical[oidAltNames]:
		return altNamesNotCritical
	case c.AltNames != nil && len(c.AltNames) == 0:
		return emptyAltNames
	case !c.signature.isConsistent():
		return inconsistentAlgorithm
	case c.Version < 3 && len(c.critical) > 0:
		return extensionsNeedVersion3
	case c.Version >= 3 && !isLast && c.authority.keyID == nil:
		return noAuthorityKeyID
	case c.isCA && !c.has(oidSubjectKeyID):
		return noSubjectKeyID
	}
	return nil
}

func (v *Verifier) checkStrength(chain []*Certificate) error {
	for i, c := range chain {
		if !v.Level.AllowsKey(c) {
			return weakAuthorityKey
		}
		if i < len(chain)-1 && !v.Level.AllowsSignature(c) {
			return weakHash
		}
	}
	return nil
}

func (v *Verifier) checkLists(chain []*Certificate) error {
	for i := range [...]int{CheckNone: 0, CheckPeer: 1, CheckChain: len(chain)}[v.Revocation] {
		err := v.checkRevocation(chain[i:])
		if fault, ok := err.(Fault); ok && fault != revoked && chain[i].isSelfSigned() {
			continue // it needs no list of its own
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkSignatures goes down from the trusted end, so that it never computes with a key that nobody vouches for.
func (v *Verifier) checkSignatures(chain []*Certificate) error {
	for i, c := range slices.Backward(chain) {
		switch err := v.poll(); {
		case err != nil:
			return err
		case i == len(chain)-1:
		case chain[i+1].PublicKey() == nil:
			return unusableIssuerKey
		case !c.signature.isBy(chain[i+1]):
			return badSignature
		}
		if err := c.checkTime(v.Now); err != nil {
			return err
		}
	}
	return nil
}

// checkResources refuses a peer that claims the addresses or numbers of RFC 3779, since it cannot check the claim.
func checkResources(chain []*Certificate) error {
	if chain[0].has(oidAddressBlocks) || chain[0].has(oidSystemNumbers) {
		return uncheckedResources
	}
	return nil
}
