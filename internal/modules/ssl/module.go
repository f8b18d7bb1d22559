// Package ssl is the module _ssl, over crypto/tls.
//
// A tls.Conn talks to a wire in memory, and a connection moves bytes between that and a socket or a
// pair of MemoryBIOs. So Go never waits for the network, and every wait goes through package host.
package ssl

import (
	"crypto/tls"

	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module describes the module.
var Module = &object.ModuleDef{
	Name:      "_ssl",
	Doc:       "TLS connections, which the module ssl exports.",
	Functions: functions,
	Types: []*object.Type{
		contextType, connectionType, memoryBIOType, sessionType, certificateType,
		sslError, verificationError, zeroReturnError, wantReadError, wantWriteError, syscallError, eofError,
	},
	Constants: addConstants,
}

// Sessions are never resumed, so this has no instances.
//
//py:type _ssl.SSLSession var=sessionType

const (
	protocolTLS    = 2
	protocolTLS10  = 3
	protocolTLS11  = 4
	protocolTLS12  = 5
	protocolClient = 16
	protocolServer = 17

	certNone     = 0
	certOptional = 1
	certRequired = 2

	verifyCRLLeaf      = 0x4
	verifyCRLChain     = 0xc
	verifyStrict       = 0x20
	verifyAllowProxies = 0x40
	verifyTrustedFirst = 0x8000
	verifyPartialChain = 0x80000

	hostNoWildcards        = 0x2
	hostNoPartialWildcards = 0x4
	hostNeverCheckSubject  = 0x20

	optionIgnoreEOF        = 0x80
	optionMiddlebox        = 0x100000
	optionNoCompression    = 0x20000
	optionServerPreference = 0x400000
	optionNoSSL3           = 0x2000000
	optionNoTLS10          = 0x4000000
	optionNoTLS12          = 0x8000000
	optionNoTLS11          = 0x10000000
	optionNoTLS13          = 0x20000000
	optionAll              = 0x80000050

	lowestVersion  = -2
	highestVersion = -1
	versionSSL3    = 0x300

	encodingPEM = 1
	encodingDER = 2
)

func addConstants(add func(string, object.Value)) {
	for _, c := range [...]struct {
		name  string
		value int
	}{
		{"PROTOCOL_SSLv23", protocolTLS}, {"PROTOCOL_TLS", protocolTLS}, {"PROTOCOL_TLS_CLIENT", protocolClient},
		{"PROTOCOL_TLS_SERVER", protocolServer}, {"PROTOCOL_TLSv1", protocolTLS10}, {"PROTOCOL_TLSv1_1", protocolTLS11},
		{"PROTOCOL_TLSv1_2", protocolTLS12},
		{"CERT_NONE", certNone}, {"CERT_OPTIONAL", certOptional}, {"CERT_REQUIRED", certRequired},
		{"VERIFY_DEFAULT", 0}, {"VERIFY_CRL_CHECK_LEAF", verifyCRLLeaf}, {"VERIFY_CRL_CHECK_CHAIN", verifyCRLChain},
		{"VERIFY_X509_STRICT", verifyStrict}, {"VERIFY_ALLOW_PROXY_CERTS", verifyAllowProxies},
		{"VERIFY_X509_TRUSTED_FIRST", verifyTrustedFirst}, {"VERIFY_X509_PARTIAL_CHAIN", verifyPartialChain},
		{"HOSTFLAG_NO_WILDCARDS", hostNoWildcards}, {"HOSTFLAG_NO_PARTIAL_WILDCARDS", hostNoPartialWildcards},
		{"HOSTFLAG_NEVER_CHECK_SUBJECT", hostNeverCheckSubject},
		{"OP_ALL", optionAll}, {"OP_NO_SSLv2", 0}, {"OP_NO_SSLv3", optionNoSSL3}, {"OP_NO_TLSv1", optionNoTLS10},
		{"OP_NO_TLSv1_1", optionNoTLS11}, {"OP_NO_TLSv1_2", optionNoTLS12}, {"OP_NO_TLSv1_3", optionNoTLS13},
		{"OP_CIPHER_SERVER_PREFERENCE", optionServerPreference}, {"OP_SINGLE_DH_USE", 0}, {"OP_SINGLE_ECDH_USE", 0},
		{"OP_NO_TICKET", 0x4000}, {"OP_LEGACY_SERVER_CONNECT", 0x4}, {"OP_NO_COMPRESSION", optionNoCompression},
		{"OP_ENABLE_MIDDLEBOX_COMPAT", optionMiddlebox}, {"OP_NO_RENEGOTIATION", 0x40000000},
		{"OP_IGNORE_UNEXPECTED_EOF", optionIgnoreEOF},
		{"PROTO_MINIMUM_SUPPORTED", lowestVersion}, {"PROTO_MAXIMUM_SUPPORTED", highestVersion}, {"PROTO_SSLv3", versionSSL3},
		{"PROTO_TLSv1", tls.VersionTLS10}, {"PROTO_TLSv1_1", tls.VersionTLS11}, {"PROTO_TLSv1_2", tls.VersionTLS12},
		{"PROTO_TLSv1_3", tls.VersionTLS13},
		{"SSL_ERROR_SSL", codeSSL}, {"SSL_ERROR_WANT_READ", codeWantRead}, {"SSL_ERROR_WANT_WRITE", codeWantWrite},
		{"SSL_ERROR_WANT_X509_LOOKUP", 4}, {"SSL_ERROR_SYSCALL", 5}, {"SSL_ERROR_ZERO_RETURN", codeZeroReturn},
		{"SSL_ERROR_WANT_CONNECT", 7}, {"SSL_ERROR_EOF", codeEOF}, {"SSL_ERROR_INVALID_ERROR_CODE", 10},
		{"ENCODING_PEM", encodingPEM}, {"ENCODING_DER", encodingDER},
		{"OPENSSL_VERSION_NUMBER", 0x30000000},
	} {
		add(c.name, object.Int(c.value))
	}
	for _, a := range alerts {
		if a.code != alertCertificateRequired {
			add("ALERT_DESCRIPTION_"+a.name, object.Int(a.code))
		}
	}
	for _, name := range [...]string{"SNI", "TLS_UNIQUE", "ECDH", "ALPN", "TLSv1", "TLSv1_1", "TLSv1_2", "TLSv1_3"} {
		add("HAS_"+name, object.True)
	}
	for _, name := range [...]string{"NPN", "SSLv2", "SSLv3", "PSK", "PHA"} {
		add("HAS_"+name, object.False)
	}
	// Packages choose features by this version, and urllib3 warns unless it starts with "OpenSSL ".
	add("OPENSSL_VERSION", object.SharedStr("OpenSSL 3.0.0 compatible (Go crypto/tls)").Value())
	zero := object.Int(0)
	version := object.SharedTuple(object.Int(3), zero, zero, zero, zero).Value()
	add("OPENSSL_VERSION_INFO", version)
	add("_OPENSSL_API_VERSION", version)
	add("_DEFAULT_CIPHERS", object.SharedStr(defaultCiphers).Value())
}

//py:function RAND_bytes(n, /)
//py:doc Return n cryptographically strong random bytes.
func randomBytes(t *object.Thread, n int32) ([]byte, error) {
	if n < 0 {
		return nil, t.ValueErrorf("num must be positive")
	}
	if err := t.Reserve(int(n)); err != nil {
		return nil, err
	}
	data := make([]byte, n)
	return data, t.OSError(t.Interp.Host.Machine.Random(data))
}

//py:function RAND_status()
//py:doc Return True, since the system's generator is always seeded.
func randomStatus() bool { return true }

//py:function RAND_add(string, entropy, /)
//py:doc Accept a seed, which the system's generator does not need.
func randomAdd(t *object.Thread, seed object.Value, _ float64) error {
	if seed.IsA(object.StrType) {
		return nil
	}
	_, err := t.ToBytes(seed)
	return err
}

func textOrNone(t *object.Thread, text string) object.Value {
	if text == "" {
		return object.None
	}
	return t.Text(text)
}

func put(t *object.Thread, d *object.Dict, key string, value object.Value) {
	d.SetStr(t, t.InternText(key), value)
}

func unsupported(t *object.Thread, what string) error {
	return t.Errorf(object.NotImplementedError, "subpy's TLS does not support %s", what)
}
