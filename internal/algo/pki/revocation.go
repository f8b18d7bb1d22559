package pki

import (
	"cmp"
	"slices"
)

// A witness is a list that could tell whether a certificate is revoked.
type witness struct {
	*List
	signer  *Certificate
	reasons uint16
	inScope bool
	merit   int
}

// checkRevocation checks the first certificate of a chain. Its lists must be signed within that chain.
func (v *Verifier) checkRevocation(chain []*Certificate) error {
	c, signers := chain[0], chain[min(1, len(chain)-1):]
	lists, err := v.Trusted.Lists(c.Issuer)
	if err != nil {
		return err
	}
	witnesses, err := v.rankLists(lists, c, signers)
	if err != nil {
		return err
	}
	for covered := uint16(0); covered != allReasons; covered |= witnesses[0].reasons {
		witnesses = slices.DeleteFunc(witnesses, func(w witness) bool { return w.inScope && w.reasons&^covered == 0 })
		if len(witnesses) == 0 {
			return NoList
		}
		// Only the best list counts, since a newer one may lift a hold. Lists that are equally good must all agree.
		for _, w := range witnesses {
			if w.compare(witnesses[0]) != 0 {
				break
			}
			if err := cmp.Or(v.poll(), v.consult(w, c)); err != nil {
				return err
			}
		}
	}
	return nil
}

// rankLists returns the lists that could speak for c, the best first. Signatures play no part, so that
// a damaged list is an error, and does not bring back an older one.
func (v *Verifier) rankLists(lists []*List, c *Certificate, signers []*Certificate) (witnesses []witness, err error) {
	for _, l := range lists {
		if err := v.poll(); err != nil {
			return nil, err
		}
		i := slices.IndexFunc(signers, func(s *Certificate) bool { return s.Subject.equal(l.issuer) && l.authority.fits(s) })
		if i < 0 || l.isFragment {
			continue
		}
		w := witness{List: l, signer: signers[i]}
		w.reasons, w.inScope = l.coverage(c)
		for _, virtue := range [...]bool{!l.hasUnknownCritical, w.inScope, l.checkTime(v.Now) == nil, i == 0} { // the greatest first
			if w.merit <<= 1; virtue {
				w.merit++
			}
		}
		witnesses = append(witnesses, w)
	}
	slices.SortStableFunc(witnesses, witness.compare)
	return witnesses, nil
}

func (w witness) compare(other witness) int {
	return cmp.Or(cmp.Compare(other.merit, w.merit), other.issued.Compare(w.issued))
}

func (v *Verifier) consult(w witness, c *Certificate) error {
	_, isListed := w.revoked[c.serial]
	switch untimely := w.checkTime(v.Now); {
	case !w.signer.allows(usageSignLists):
		return mayNotSignLists
	case !w.inScope:
		return differentScope
	case untimely != nil:
		return untimely
	case !w.signature.isBy(w.signer):
		return badListSignature
	case w.hasUnknownCritical:
		return unknownListExtension
	case isListed:
		return revoked
	}
	return nil
}
