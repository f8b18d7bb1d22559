package ssl

import (
	"crypto/tls"
	"fmt"
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/algo/pki"
	"github.com/subpy/subpy/internal/engine/object"
)

const defaultCiphers = "@SECLEVEL=2:ECDH+AESGCM:ECDH+CHACHA20:ECDH+AES:!aNULL:!eNULL:!SHA1"

// A suite is a cipher suite, under OpenSSL's name.
type suite struct {
	id             uint16
	name           string
	exchange, auth string
	cipher         string
	bits           int
	digest         string // empty for an AEAD
}

var modernSuites = [...]suite{
	{tls.TLS_AES_256_GCM_SHA384, "TLS_AES_256_GCM_SHA384", "any", "any", "AESGCM", 256, ""},
	{tls.TLS_CHACHA20_POLY1305_SHA256, "TLS_CHACHA20_POLY1305_SHA256", "any", "any", "CHACHA20", 256, ""},
	{tls.TLS_AES_128_GCM_SHA256, "TLS_AES_128_GCM_SHA256", "any", "any", "AESGCM", 128, ""},
}

var selectableSuites = [...]suite{
	{tls.TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384, "ECDHE-ECDSA-AES256-GCM-SHA384", "ECDHE", "ECDSA", "AESGCM", 256, ""},
	{tls.TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384, "ECDHE-RSA-AES256-GCM-SHA384", "ECDHE", "RSA", "AESGCM", 256, ""},
	{tls.TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256, "ECDHE-ECDSA-CHACHA20-POLY1305", "ECDHE", "ECDSA", "CHACHA20", 256, ""},
	{tls.TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256, "ECDHE-RSA-CHACHA20-POLY1305", "ECDHE", "RSA", "CHACHA20", 256, ""},
	{tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256, "ECDHE-ECDSA-AES128-GCM-SHA256", "ECDHE", "ECDSA", "AESGCM", 128, ""},
	{tls.TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256, "ECDHE-RSA-AES128-GCM-SHA256", "ECDHE", "RSA", "AESGCM", 128, ""},
	{tls.TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256, "ECDHE-ECDSA-AES128-SHA256", "ECDHE", "ECDSA", "AES", 128, "SHA256"},
	{tls.TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA256, "ECDHE-RSA-AES128-SHA256", "ECDHE", "RSA", "AES", 128, "SHA256"},
	{tls.TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA, "ECDHE-ECDSA-AES256-SHA", "ECDHE", "ECDSA", "AES", 256, "SHA1"},
	{tls.TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA, "ECDHE-RSA-AES256-SHA", "ECDHE", "RSA", "AES", 256, "SHA1"},
	{tls.TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA, "ECDHE-ECDSA-AES128-SHA", "ECDHE", "ECDSA", "AES", 128, "SHA1"},
	{tls.TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA, "ECDHE-RSA-AES128-SHA", "ECDHE", "RSA", "AES", 128, "SHA1"},
	{tls.TLS_RSA_WITH_AES_256_GCM_SHA384, "AES256-GCM-SHA384", "RSA", "RSA", "AESGCM", 256, ""},
	{tls.TLS_RSA_WITH_AES_128_GCM_SHA256, "AES128-GCM-SHA256", "RSA", "RSA", "AESGCM", 128, ""},
	{tls.TLS_RSA_WITH_AES_256_CBC_SHA, "AES256-SHA", "RSA", "RSA", "AES", 256, "SHA1"},
	{tls.TLS_RSA_WITH_AES_128_CBC_SHA, "AES128-SHA", "RSA", "RSA", "AES", 128, "SHA1"},
}

func (p *policy) allSuites() []suite { return slices.Concat(modernSuites[:], p.suites) }

func versionName(version uint16) string {
	return [...]string{"TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"}[version-tls.VersionTLS10]
}

// since names the first version that has the suite.
func (s suite) since() string {
	switch {
	case s.exchange == "any":
		return "TLSv1.3"
	case s.digest != "SHA1":
		return "TLSv1.2"
	case s.exchange == "RSA":
		return "SSLv3"
	}
	return "TLSv1.0"
}

// matches reports whether one word of a cipher string covers the suite.
func (s suite) matches(word string) bool {
	isAES := s.cipher != "CHACHA20"
	switch word {
	case "ALL", "DEFAULT", "HIGH", s.name, s.cipher, s.exchange, s.since(), "k" + s.exchange, "a" + s.auth:
		return true
	case "ECDH", "EECDH", "kEECDH":
		return s.exchange == "ECDHE"
	case "ECDSA":
		return s.auth == word
	case "AES", fmt.Sprint("AES", s.bits):
		return isAES
	case "CBC":
		return s.digest != ""
	case "SHA":
		return s.digest == "SHA1"
	case "TLSv1":
		return s.since() == "TLSv1.0"
	}
	return word != "" && word == s.digest
}

// selectCiphers applies one of OpenSSL's cipher strings, unless it selects nothing. Go chooses the order itself.
func (p *policy) selectCiphers(text string) bool {
	var chosen, banned [len(selectableSuites)]bool
	level := p.securityLevel
	for rule := range strings.FieldsFuncSeq(strings.ReplaceAll(text, "@", ":@"), func(r rune) bool { return strings.ContainsRune(":,; ", r) }) {
		if digit, ok := strings.CutPrefix(rule, "@SECLEVEL="); ok {
			// Higher levels forbid AES-128, which Go always allows in TLS 1.3.
			if len(digit) != 1 || digit < "0" || digit > "3" {
				return false
			}
			level = pki.Level(digit[0] - '0')
		}
		words := strings.Split(strings.TrimLeft(rule, "!-+"), "+")
		for i, s := range selectableSuites {
			if rule[0] != '+' && !slices.ContainsFunc(words, func(word string) bool { return !s.matches(word) }) {
				chosen[i], banned[i] = rule[0] != '-', banned[i] || rule[0] == '!'
			}
		}
	}
	var suites []suite
	for i, s := range selectableSuites {
		if chosen[i] && !banned[i] && (level < 3 || s.exchange != "RSA") {
			suites = append(suites, s)
		}
	}
	if suites != nil {
		p.suites, p.securityLevel = suites, level
	}
	return suites != nil
}

//py:method set_ciphers(cipherlist, /)
func (ctx *context) setCiphers(t *object.Thread, text string) error {
	const longest = 64 << 10
	if len(text) > longest || !ctx.policy.selectCiphers(text) {
		return t.Errorf(sslError, "No cipher can be selected.")
	}
	return nil
}

//py:method get_ciphers()
func (ctx *context) getCiphers(t *object.Thread) *object.List {
	list := t.NewList(nil)
	for _, s := range ctx.policy.allSuites() {
		list.Append(t, s.describe(t).Value())
	}
	return list
}

func (s suite) summary(t *object.Thread) object.Value {
	return t.Pack(t.Text(s.name), t.Text(s.since()), object.Int(s.bits))
}

func (s suite) describe(t *object.Thread) *object.Dict {
	symmetric, mac := "chacha20-poly1305", "AEAD"
	switch s.cipher {
	case "AESGCM":
		symmetric = fmt.Sprintf("aes-%d-gcm", s.bits)
	case "AES":
		symmetric, mac = fmt.Sprintf("aes-%d-cbc", s.bits), s.digest
	}
	d := t.NewDict()
	put(t, d, "id", object.Int(0x3000000|int(s.id)))
	put(t, d, "name", t.Text(s.name))
	put(t, d, "protocol", t.Text(s.since()))
	put(t, d, "description", t.Text(fmt.Sprintf("%-30s %s Kx=%-8s Au=%-5s Enc=%s(%d) Mac=%s", s.name, s.since(), s.exchange, s.auth, s.cipher, s.bits, mac)))
	put(t, d, "strength_bits", object.Int(s.bits))
	put(t, d, "alg_bits", object.Int(s.bits))
	put(t, d, "aead", object.Bool(s.digest == ""))
	put(t, d, "symmetric", t.Text(symmetric))
	put(t, d, "digest", textOrNone(t, strings.ToLower(s.digest)))
	put(t, d, "kea", t.Text("kx-"+strings.ToLower(s.exchange)))
	put(t, d, "auth", t.Text("auth-"+strings.ToLower(s.auth)))
	return d
}
