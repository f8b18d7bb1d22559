package pki

import "slices"

const maxIntermediates = 100

// Complete returns a certificate and as many of its issuers as are trusted, for its owner to present.
func (v *Verifier) Complete(c *Certificate) ([]*Certificate, error) {
	chain, err := v.build([]*Certificate{c})
	if _, isFault := err.(Fault); isFault {
		err = nil
	}
	return chain, err
}

// build finds the chain from the first certificate to a trusted one. With a Fault, the chain goes as far as it could.
// Like OpenSSL, it takes the likeliest issuer at each step, a trusted one first, and never goes back. So a peer cannot make it search.
func (v *Verifier) build(presented []*Certificate) ([]*Certificate, error) {
	chain, inStore := presented[:1:1], false
	for len(chain) <= 1+maxIntermediates {
		top := chain[len(chain)-1]
		known, err := v.Trusted.Certificates(top.Issuer)
		if err == nil {
			err = v.poll()
		}
		if err != nil {
			return nil, err
		}
		issuer := v.likeliestIssuer(top, known)
		if top.isSelfSigned() {
			if issuer == nil || !issuer.equal(top) {
				return v.buildFromPeerAlone(chain)
			}
			chain = slices.Clip(chain[:len(chain)-1]) // the store's copy has the owner's settings
		}
		if issuer != nil {
			chain, inStore = append(chain, issuer), true
			switch trusted, rejected := v.Purpose.settingsOf(issuer); {
			case rejected:
				return chain, rejectedByOwner
			case trusted || issuer.isSelfSigned() || v.PartialChain:
				return chain, nil
			}
			continue
		}
		if inStore {
			return chain, noIssuerOfTrusted
		}
		unused := slices.DeleteFunc(slices.Clone(presented), func(c *Certificate) bool { return slices.ContainsFunc(chain, c.equal) })
		if issuer = v.likeliestIssuer(top, unused); issuer == nil {
			return v.buildFromPeerAlone(chain)
		}
		chain = append(chain, issuer)
	}
	return chain[:1], chainTooLong
}

// buildFromPeerAlone ends a chain that reaches no authority. It is good only if the peer's own certificate is trusted.
func (v *Verifier) buildFromPeerAlone(chain []*Certificate) ([]*Certificate, error) {
	if v.PartialChain {
		known, err := v.Trusted.Certificates(chain[0].Subject)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(known, chain[0].equal); i >= 0 {
			if _, rejected := v.Purpose.settingsOf(known[i]); rejected {
				return chain, rejectedByOwner
			}
			return append(known[i:i+1:i+1], chain[1:]...), nil
		}
	}
	switch {
	case !chain[len(chain)-1].isSelfSigned():
		return chain, noIssuer
	case len(chain) == 1:
		return chain, selfSigned
	}
	return chain, selfSignedInChain
}

// likeliestIssuer returns the first of c's issuers that is valid now, or else the last to expire, or nil.
func (v *Verifier) likeliestIssuer(c *Certificate, candidates []*Certificate) (best *Certificate) {
	for _, candidate := range candidates {
		switch {
		case !c.namesAsIssuer(candidate):
		case candidate.checkTime(v.Now) == nil:
			return candidate
		case best == nil || candidate.NotAfter.After(best.NotAfter):
			best = candidate
		}
	}
	return best
}
