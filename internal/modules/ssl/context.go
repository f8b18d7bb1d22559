package ssl

import (
	"crypto/tls"

	"github.com/subpy/subpy/internal/algo/pki"
	"github.com/subpy/subpy/internal/engine/object"
)

// A policy is the part of a context that a connection copies when it is made.
type policy struct {
	verifyMode       int
	checkHostname    bool
	verifyFlags      int
	hostFlags        int
	options          int
	minimum, maximum int
	securityLevel    pki.Level
	suites           []suite // for versions before TLS 1.3
	curves           []tls.CurveID
}

// versions returns the lowest unbroken run of allowed versions, as OpenSSL does. It is empty if low > high.
func (p *policy) versions() (low, high uint16) {
	low = tls.VersionTLS13 + 1
	for i, option := range [...]int{optionNoTLS10, optionNoTLS11, optionNoTLS12, optionNoTLS13} {
		v := tls.VersionTLS10 + i
		tooWeak := v < tls.VersionTLS12 && p.securityLevel > 0
		if p.options&option == 0 && !tooWeak && v >= p.minimum && (v <= p.maximum || p.maximum == highestVersion) {
			low, high = min(low, uint16(v)), uint16(v)
		} else if high != 0 {
			break
		}
	}
	return low, high
}

//py:type _ssl._SSLContext var=contextType subclassable
//py:doc The settings and credentials that TLS connections share.
type context struct {
	object.Header
	protocol     int `py:"protocol"`
	policy       policy
	trust        *trustStore `walk:"more" copy:"more"`
	identities   []identity  `walk:"more" copy:"shared"` // newest first, one for each kind of key
	protocols    []string
	onServerName object.Value
	keyLogName   object.Value
	tickets      int
	handshakes   [2]struct{ begun, completed int } // as client, and as server
}

func (ctx *context) walkMore(w *object.Walker) {
	if !ctx.trust.isShared {
		w.Charge(ctx.trust.Size)
	}
	for _, own := range ctx.identities {
		for _, cert := range own.chain {
			w.Charge(cert.Size)
		}
	}
}

//py:new _SSLContext(protocol, /)
func newContext(t *object.Thread, cls *object.Type, protocol int) (*context, error) {
	p := policy{
		verifyFlags: verifyTrustedFirst,
		hostFlags:   hostNoPartialWildcards,
		options:     optionAll | optionNoSSL3 | optionNoCompression | optionServerPreference | optionMiddlebox,
		minimum:     tls.VersionTLS12,
		maximum:     highestVersion,
	}
	p.selectCiphers(defaultCiphers)
	var deprecated string
	switch protocol {
	case protocolClient:
		p.verifyMode, p.checkHostname = certRequired, true
	case protocolServer:
	case protocolTLS:
		deprecated = "TLS"
	case protocolTLS10, protocolTLS11, protocolTLS12:
		p.minimum = tls.VersionTLS10 + protocol - protocolTLS10
		p.maximum = p.minimum
		deprecated = [...]string{"TLSv1", "TLSv1_1", "TLSv1_2"}[protocol-protocolTLS10]
	default:
		return nil, t.ValueErrorf("invalid or unsupported protocol version %d", protocol)
	}
	if deprecated != "" {
		if err := t.Warn(object.DeprecationWarning, "ssl.PROTOCOL_%s is deprecated", deprecated); err != nil {
			return nil, err
		}
	}
	ctx := object.New[context](t, cls)
	ctx.protocol, ctx.policy, ctx.trust, ctx.tickets = protocol, p, &trustStore{}, 2
	t.Charge(object.SliceSize(p.suites))
	return ctx, nil
}

// setting converts the value given to an attribute.
func setting(t *object.Thread, v object.Value) (int, error) {
	if v.IsNull() {
		return 0, t.Errorf(object.AttributeError, "cannot delete attribute")
	}
	return t.ToInt(v)
}

func assign(t *object.Thread, field *int, v object.Value) error {
	n, err := setting(t, v)
	if err == nil && n < 0 {
		err = t.ValueErrorf("value must be non-negative")
	}
	if err == nil {
		*field = n
	}
	return err
}

//py:getter verify_mode
func (ctx *context) verifyMode() int { return ctx.policy.verifyMode }

//py:setter verify_mode
func (ctx *context) setVerifyMode(t *object.Thread, v object.Value) error {
	mode, err := setting(t, v)
	switch {
	case err != nil:
		return err
	case mode < certNone || mode > certRequired:
		return t.ValueErrorf("invalid value for verify_mode")
	case mode == certNone && ctx.policy.checkHostname:
		return t.ValueErrorf("Cannot set verify_mode to CERT_NONE when check_hostname is enabled.")
	}
	ctx.policy.verifyMode = mode
	return nil
}

//py:getter check_hostname
func (ctx *context) checkHostname() bool { return ctx.policy.checkHostname }

//py:setter check_hostname
func (ctx *context) setCheckHostname(t *object.Thread, v object.Value) error {
	if v.IsNull() {
		return t.Errorf(object.AttributeError, "cannot delete attribute")
	}
	check, err := t.Truth(v)
	if err != nil {
		return err
	}
	if ctx.policy.checkHostname = check; check && ctx.policy.verifyMode == certNone {
		ctx.policy.verifyMode = certRequired
	}
	return nil
}

//py:getter verify_flags
func (ctx *context) verifyFlags() int { return ctx.policy.verifyFlags }

//py:setter verify_flags
func (ctx *context) setVerifyFlags(t *object.Thread, v object.Value) error {
	flags, err := setting(t, v)
	if err != nil {
		return err
	}
	if flags&^(verifyCRLChain|verifyStrict|verifyAllowProxies|verifyTrustedFirst|verifyPartialChain) != 0 {
		return unsupported(t, "verification flags other than those of ssl.VerifyFlags")
	}
	ctx.policy.verifyFlags = flags
	return nil
}

//py:getter _host_flags
func (ctx *context) hostFlags() int { return ctx.policy.hostFlags }

//py:setter _host_flags
func (ctx *context) setHostFlags(t *object.Thread, v object.Value) error {
	return assign(t, &ctx.policy.hostFlags, v)
}

//py:getter num_tickets
func (ctx *context) ticketCount() int { return ctx.tickets }

//py:setter num_tickets
func (ctx *context) setTicketCount(t *object.Thread, v object.Value) error {
	if ctx.protocol != protocolServer {
		return t.ValueErrorf("SSLContext is not a server context.")
	}
	return assign(t, &ctx.tickets, v)
}

//py:getter security_level
func (ctx *context) securityLevel() int { return int(ctx.policy.securityLevel) }

//py:getter options
func (ctx *context) options() int { return ctx.policy.options }

//py:setter options
func (ctx *context) setOptions(t *object.Thread, v object.Value) error {
	before := ctx.policy.options
	if err := assign(t, &ctx.policy.options, v); err != nil {
		return err
	}
	if ctx.policy.options&^before&(optionNoSSL3|optionNoTLS10|optionNoTLS11|optionNoTLS12|optionNoTLS13) != 0 {
		return t.Warn(object.DeprecationWarning, "ssl.OP_NO_SSL*/ssl.OP_NO_TLS* options are deprecated")
	}
	return nil
}

//py:getter minimum_version
func (ctx *context) minimumVersion() int { return ctx.policy.minimum }

//py:getter maximum_version
func (ctx *context) maximumVersion() int { return ctx.policy.maximum }

//py:setter minimum_version
func (ctx *context) setMinimumVersion(t *object.Thread, v object.Value) error {
	return ctx.setVersion(t, &ctx.policy.minimum, v, highestVersion, tls.VersionTLS13)
}

//py:setter maximum_version
func (ctx *context) setMaximumVersion(t *object.Thread, v object.Value) error {
	return ctx.setVersion(t, &ctx.policy.maximum, v, lowestVersion, tls.VersionTLS10)
}

// setVersion sets one bound. The name of the opposite extreme stands for a real version.
func (ctx *context) setVersion(t *object.Thread, bound *int, v object.Value, extreme, meaning int) error {
	version, err := setting(t, v)
	switch {
	case err != nil:
	case ctx.protocol >= protocolTLS10 && ctx.protocol <= protocolTLS12:
		err = t.ValueErrorf("The context's protocol doesn't support modification of highest and lowest version.")
	case version == extreme:
		version = meaning
	case version >= versionSSL3 && version < tls.VersionTLS12:
		err = t.Warn(object.DeprecationWarning, "ssl.TLSVersion.%s is deprecated", [...]string{"SSLv3", "TLSv1", "TLSv1_1"}[version-versionSSL3])
	case version != lowestVersion && version != highestVersion && version != tls.VersionTLS12 && version != tls.VersionTLS13:
		err = t.ValueErrorf("Unsupported TLS/SSL version %#x", version)
	}
	if err == nil {
		*bound = version
	}
	return err
}

//py:getter sni_callback
func (ctx *context) serverNameCallback() object.Value { return ctx.onServerName.Or(object.None) }

//py:setter sni_callback
func (ctx *context) setServerNameCallback(t *object.Thread, v object.Value) error {
	switch {
	case ctx.protocol == protocolClient:
		return t.ValueErrorf("sni_callback cannot be set on TLS_CLIENT context")
	case v.IsAbsent():
		v = object.Null
	case !v.IsCallable():
		return t.TypeErrorf("not a callable object")
	}
	ctx.onServerName = v
	return nil
}

//py:method _set_alpn_protocols(protos, /)
func (ctx *context) setProtocols(t *object.Thread, encoded []byte) error {
	var protocols []string
	if len(encoded) > 0xffff {
		return t.ValueErrorf("the ALPN protocols are too long")
	}
	for len(encoded) > 0 {
		end := 1 + int(encoded[0])
		if end == 1 || end > len(encoded) {
			return t.ValueErrorf("invalid list of ALPN protocols")
		}
		protocols, encoded = append(protocols, string(encoded[1:end])), encoded[end:]
	}
	ctx.protocols = protocols
	return nil
}

//py:method set_ecdh_curve(name, /)
func (ctx *context) setCurve(t *object.Thread, v object.Value) error {
	name, err := t.FSEncode(v)
	if err != nil {
		return err
	}
	curve, ok := map[string]tls.CurveID{"prime256v1": tls.CurveP256, "secp384r1": tls.CurveP384, "secp521r1": tls.CurveP521, "X25519": tls.X25519}[name]
	if !ok {
		return t.ValueErrorf("unknown elliptic curve name %s", v)
	}
	ctx.policy.curves = []tls.CurveID{curve}
	return nil
}

// None is how CPython says that post-handshake authentication is not available.
//
//py:getter post_handshake_auth
//py:getter _msg_callback
func (*context) absent() object.Value { return object.None }

//py:setter _msg_callback
func (*context) setMessageCallback(t *object.Thread, v object.Value) error {
	if v.IsAbsent() {
		return nil
	}
	return unsupported(t, "message callbacks")
}

// Servers load these to offer older clients the DHE suites. There are none here, as if set_ciphers had left them out.
//
//py:method load_dh_params(path, /)
func (*context) loadDHParameters(t *object.Thread, name object.Value) error {
	text, err := readArgument(t, name, "path")
	if err != nil {
		return err
	}
	_, err = firstBlock(t, text, "DH PARAMETERS")
	if err == pki.ErrMalformed {
		return failure(t, "PEM", "NO_START_LINE")
	}
	return err
}

//py:method set_psk_client_callback(callback)
func (*context) setClientPSK(t *object.Thread, _ object.Value) error {
	return unsupported(t, "pre-shared keys")
}

//py:method set_psk_server_callback(callback, identity_hint=None)
func (*context) setServerPSK(t *object.Thread, _, _ object.Value) error {
	return unsupported(t, "pre-shared keys")
}

func (ctx *context) count(isServer, completed bool) {
	role := &ctx.handshakes[0]
	if isServer {
		role = &ctx.handshakes[1]
	}
	if completed {
		role.completed++
	} else {
		role.begun++
	}
}

//py:method session_stats()
func (ctx *context) sessionStats(t *object.Thread) *object.Dict {
	stats := t.NewDict()
	for i, role := range [...]string{"connect", "accept"} {
		put(t, stats, role, object.Int(ctx.handshakes[i].begun))
		put(t, stats, role+"_good", object.Int(ctx.handshakes[i].completed))
	}
	// There is no renegotiation, and no session cache.
	for _, key := range [...]string{"connect_renegotiate", "accept_renegotiate", "number", "hits", "misses", "timeouts", "cache_full"} {
		put(t, stats, key, object.Int(0))
	}
	return stats
}

const keyLogHeading = "# TLS secrets log file, generated by subpy\n"

//py:getter keylog_filename
func (ctx *context) keyLogFilename() object.Value { return ctx.keyLogName.Or(object.None) }

//py:setter keylog_filename
func (ctx *context) setKeyLogFilename(t *object.Thread, name object.Value) error {
	if ctx.keyLogName = object.Null; name.IsAbsent() {
		return nil
	}
	err := appendToFile(t, name, keyLogHeading, nil)
	if err == nil {
		ctx.keyLogName = name
	}
	return err
}

func (ctx *context) logKeys(t *object.Thread, lines []byte) error {
	if len(lines) == 0 || ctx.keyLogName.IsNull() {
		return nil
	}
	return appendToFile(t, ctx.keyLogName, keyLogHeading, lines)
}

func (ctx *context) relinkMore(c *object.Copier) { ctx.trust = ctx.trust.copied(c) }
