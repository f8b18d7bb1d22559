package ssl

import (
	"crypto/tls"
	"errors"
	"net"
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:exception ssl.SSLError var=sslError base=object.OSError
//py:exception ssl.SSLCertVerificationError var=verificationError base=sslError,object.ValueError
//py:exception ssl.SSLZeroReturnError var=zeroReturnError base=sslError
//py:exception ssl.SSLWantReadError var=wantReadError base=sslError
//py:exception ssl.SSLWantWriteError var=wantWriteError base=sslError
//py:exception ssl.SSLSyscallError var=syscallError base=sslError
//py:exception ssl.SSLEOFError var=eofError base=sslError

// The values of SSLError.errno.
const (
	codeSSL        = 1
	codeWantRead   = 2
	codeWantWrite  = 3
	codeZeroReturn = 6
	codeEOF        = 8
)

//py:slot SSLError.Str
func errorText(t *object.Thread, self object.Value) (object.Value, error) {
	e := object.Unchecked[object.OSErrorObject](self)
	if !e.Strerror.IsNull() && e.Strerror.IsA(object.StrType) {
		return e.Strerror, nil
	}
	text, err := t.Str(e.Args.Value())
	if err != nil {
		return object.Null, err
	}
	return text.Value(), nil
}

func newError(t *object.Thread, cls *object.Type, code int, library, reason, text string) *object.Exception {
	if reason != "" {
		text = "[" + library + ": " + reason + "] " + text
	}
	e := t.NewException(cls, object.Int(code), t.FSDecode(text))
	t.SetOwnAttr(e.Value(), names.library, textOrNone(t, library))
	t.SetOwnAttr(e.Value(), names.reason, textOrNone(t, reason))
	return e
}

// condition raises an error that has no reason.
func condition(t *object.Thread, cls *object.Type, code int, text string) error {
	return t.Raise(newError(t, cls, code, "", "", text))
}

// failure raises an SSLError for one of OpenSSL's reasons.
func failure(t *object.Thread, library, reason string) error {
	return t.Raise(newError(t, sslError, codeSSL, library, reason, spelledOut(reason)))
}

func badPEM(t *object.Thread, library string, cause error) error {
	return t.Raise(newError(t, sslError, codeSSL, library, "", "["+library+"] PEM lib: "+cause.Error()))
}

func spelledOut(reason string) string { return strings.ToLower(strings.ReplaceAll(reason, "_", " ")) }

func unexpectedEOF(t *object.Thread) error {
	return t.Raise(newError(t, eofError, codeEOF, "SSL", "UNEXPECTED_EOF_WHILE_READING", "EOF occurred in violation of protocol"))
}

// A refusal is one of OpenSSL's reasons, as an error that passes through crypto/tls.
type refusal string

func (r refusal) Error() string { return spelledOut(string(r)) }

// protocolError raises the exception for an error of crypto/tls.
func protocolError(t *object.Thread, err error) error {
	if reason := reasonFor(err); reason != "" {
		return failure(t, "SSL", reason)
	}
	return t.Raise(newError(t, sslError, codeSSL, "SSL", "PROTOCOL_ERROR", strings.TrimPrefix(err.Error(), "tls: ")))
}

// reasonFor returns OpenSSL's name for an error, if it has one. Most errors of crypto/tls have only their text.
func reasonFor(err error) string {
	if r, ok := errors.AsType[refusal](err); ok {
		return string(r)
	}
	if e, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		switch string(e.RecordHeader[:4]) {
		case "GET ", "POST", "HEAD", "PUT ":
			return "HTTP_REQUEST"
		}
		return "WRONG_VERSION_NUMBER"
	}
	if e, ok := errors.AsType[*net.OpError](err); ok && e.Op == "remote error" {
		for _, a := range alerts {
			if e.Err.Error() == tls.AlertError(a.code).Error() {
				return a.prefix + a.name
			}
		}
	}
	for _, known := range [...][2]string{
		{"unsupported versions", "UNSUPPORTED_PROTOCOL"},
		{"unsupported protocol version", "UNSUPPORTED_PROTOCOL"},
		{"no cipher suite supported", "NO_SHARED_CIPHER"},
		{"no certificates configured", "NO_SHARED_CIPHER"},
		{"didn't provide a certificate", "PEER_DID_NOT_RETURN_A_CERTIFICATE"},
		{"bad record MAC", "DECRYPTION_FAILED_OR_BAD_RECORD_MAC"},
		{"protocol is shutdown", "PROTOCOL_IS_SHUTDOWN"},
	} {
		if strings.Contains(err.Error(), known[0]) {
			return known[1]
		}
	}
	return ""
}

const (
	alertHandshakeFailure    = 40
	alertInternalError       = 80
	alertCertificateRequired = 116

	sslAlert = "SSLV3_ALERT_"
	tlsAlert = "TLSV1_ALERT_"
)

var alerts = [...]struct {
	code         uint8
	prefix, name string
}{
	{0, sslAlert, "CLOSE_NOTIFY"}, {10, sslAlert, "UNEXPECTED_MESSAGE"}, {20, sslAlert, "BAD_RECORD_MAC"},
	{22, tlsAlert, "RECORD_OVERFLOW"}, {30, sslAlert, "DECOMPRESSION_FAILURE"}, {alertHandshakeFailure, sslAlert, "HANDSHAKE_FAILURE"},
	{42, sslAlert, "BAD_CERTIFICATE"}, {43, sslAlert, "UNSUPPORTED_CERTIFICATE"}, {44, sslAlert, "CERTIFICATE_REVOKED"},
	{45, sslAlert, "CERTIFICATE_EXPIRED"}, {46, sslAlert, "CERTIFICATE_UNKNOWN"}, {47, sslAlert, "ILLEGAL_PARAMETER"},
	{48, tlsAlert, "UNKNOWN_CA"}, {49, tlsAlert, "ACCESS_DENIED"}, {50, tlsAlert, "DECODE_ERROR"},
	{51, tlsAlert, "DECRYPT_ERROR"}, {70, tlsAlert, "PROTOCOL_VERSION"}, {71, tlsAlert, "INSUFFICIENT_SECURITY"},
	{alertInternalError, tlsAlert, "INTERNAL_ERROR"}, {90, tlsAlert, "USER_CANCELLED"}, {100, tlsAlert, "NO_RENEGOTIATION"},
	{110, "TLSV1_", "UNSUPPORTED_EXTENSION"}, {111, "TLSV1_", "CERTIFICATE_UNOBTAINABLE"}, {112, "TLSV1_", "UNRECOGNIZED_NAME"},
	{113, "TLSV1_", "BAD_CERTIFICATE_STATUS_RESPONSE"}, {114, "TLSV1_", "BAD_CERTIFICATE_HASH_VALUE"},
	{115, tlsAlert, "UNKNOWN_PSK_IDENTITY"}, {alertCertificateRequired, "TLSV13_ALERT_", "CERTIFICATE_REQUIRED"},
}
