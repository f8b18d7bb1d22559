package pki

// A Fault says why a chain is refused, with OpenSSL's number and words. Python shows them as verify_code and verify_message.
type Fault int

// The faults.
const (
	unspecified              Fault = 1
	noIssuerOfTrusted        Fault = 2
	NoList                   Fault = 3
	unusableIssuerKey        Fault = 6
	badSignature             Fault = 7
	badListSignature         Fault = 8
	notYetValid              Fault = 9
	expired                  Fault = 10
	listNotYetValid          Fault = 11
	listExpired              Fault = 12
	badNotBefore             Fault = 13
	badNotAfter              Fault = 14
	badLastUpdate            Fault = 15
	badNextUpdate            Fault = 16
	selfSigned               Fault = 18
	selfSignedInChain        Fault = 19
	noIssuer                 Fault = 20
	chainTooLong             Fault = 22
	revoked                  Fault = 23
	pathTooLong              Fault = 25
	wrongPurpose             Fault = 26
	rejectedByOwner          Fault = 28
	unknownExtension         Fault = 34
	mayNotSignLists          Fault = 35
	unknownListExtension     Fault = 36
	proxy                    Fault = 40
	differentScope           Fault = 44
	uncheckedResources       Fault = 46
	notPermitted             Fault = 47
	excluded                 Fault = 48
	subtreeBounds            Fault = 49
	unknownConstraint        Fault = 51
	badNameSyntax            Fault = 53
	HostMismatch             Fault = 62
	AddressMismatch          Fault = 64
	weakPeerKey              Fault = 66
	weakAuthorityKey         Fault = 67
	weakHash                 Fault = 68
	inconsistentAlgorithm    Fault = 78
	notAuthority             Fault = 79
	pathLengthWithoutCA      Fault = 80
	pathLengthWithoutSigning Fault = 81
	signingWithoutCA         Fault = 82
	emptyIssuer              Fault = 83
	emptySubject             Fault = 84
	noAuthorityKeyID         Fault = 85
	noSubjectKeyID           Fault = 86
	emptyAltNames            Fault = 87
	altNamesNotCritical      Fault = 88
	constraintsNotCritical   Fault = 89
	noKeyUsage               Fault = 92
	extensionsNeedVersion3   Fault = 93
)

func (f Fault) Error() string { return faultMessages[f] }

// Alert returns the number of the TLS alert that tells the peer of the fault.
func (f Fault) Alert() uint8 {
	switch f {
	case unusableIssuerKey, notYetValid, listNotYetValid, badNotBefore, badNotAfter, badLastUpdate, badNextUpdate,
		rejectedByOwner, HostMismatch, AddressMismatch, weakPeerKey, weakAuthorityKey, weakHash:
		return 42 // bad_certificate
	case wrongPurpose:
		return 43 // unsupported_certificate
	case revoked:
		return 44 // certificate_revoked
	case expired, listExpired:
		return 45 // certificate_expired
	case noIssuer, noIssuerOfTrusted, NoList, selfSigned, selfSignedInChain, chainTooLong, pathTooLong, notAuthority:
		return 48 // unknown_ca
	case badSignature, badListSignature:
		return 51 // decrypt_error
	case unspecified:
		return 80 // internal_error
	}
	return 46 // certificate_unknown
}

var faultMessages = [...]string{
	unspecified:              "unspecified certificate verification error",
	noIssuerOfTrusted:        "unable to get issuer certificate",
	NoList:                   "unable to get certificate CRL",
	unusableIssuerKey:        "unable to decode issuer public key",
	badSignature:             "certificate signature failure",
	badListSignature:         "CRL signature failure",
	notYetValid:              "certificate is not yet valid or the system clock is incorrect",
	expired:                  "certificate has expired",
	listNotYetValid:          "CRL is not yet valid",
	listExpired:              "CRL has expired",
	badNotBefore:             "format error in certificate's notBefore field",
	badNotAfter:              "format error in certificate's notAfter field",
	badLastUpdate:            "format error in CRL's lastUpdate field",
	badNextUpdate:            "format error in CRL's nextUpdate field",
	selfSigned:               "self-signed certificate",
	selfSignedInChain:        "self-signed certificate in certificate chain",
	noIssuer:                 "unable to get local issuer certificate",
	chainTooLong:             "certificate chain too long",
	revoked:                  "certificate revoked",
	pathTooLong:              "path length constraint exceeded",
	wrongPurpose:             "unsuitable certificate purpose",
	rejectedByOwner:          "certificate rejected",
	unknownExtension:         "unhandled critical extension",
	mayNotSignLists:          "key usage does not include CRL signing",
	unknownListExtension:     "unhandled critical CRL extension",
	proxy:                    "proxy certificates not allowed, please set the appropriate flag",
	differentScope:           "different CRL scope",
	uncheckedResources:       "RFC 3779 resource not subset of parent's resources",
	notPermitted:             "permitted subtree violation",
	excluded:                 "excluded subtree violation",
	subtreeBounds:            "name constraints minimum and maximum not supported",
	unknownConstraint:        "unsupported name constraint type",
	badNameSyntax:            "unsupported or invalid name syntax",
	HostMismatch:             "hostname mismatch",
	AddressMismatch:          "IP address mismatch",
	weakPeerKey:              "EE certificate key too weak",
	weakAuthorityKey:         "CA certificate key too weak",
	weakHash:                 "CA signature digest algorithm too weak",
	inconsistentAlgorithm:    "cert info signature and signature algorithm mismatch",
	notAuthority:             "invalid CA certificate",
	pathLengthWithoutCA:      "Path length invalid for non-CA cert",
	pathLengthWithoutSigning: "Path length given without key usage keyCertSign",
	signingWithoutCA:         "Key usage keyCertSign invalid for non-CA cert",
	emptyIssuer:              "Issuer name empty",
	emptySubject:             "Subject name empty",
	noAuthorityKeyID:         "Missing Authority Key Identifier",
	noSubjectKeyID:           "Missing Subject Key Identifier",
	emptyAltNames:            "Empty Subject Alternative Name extension",
	altNamesNotCritical:      "Subject empty and Subject Alt Name extension not critical",
	constraintsNotCritical:   "Basic Constraints of CA cert not marked critical",
	noKeyUsage:               "CA cert does not include key usage extension",
	extensionsNeedVersion3:   "Using cert extension requires at least X509v3",
}
