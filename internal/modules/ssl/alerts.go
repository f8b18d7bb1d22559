package ssl

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"crypto/sha512"
	"crypto/tls"
	"encoding/hex"
	"errors"
	"strings"

	"golang.org/x/crypto/chacha20poly1305"
)

// rewordAlert changes the alert that is waiting to be sent. Whatever is wrong with a certificate, crypto/tls says
// bad_certificate, and the peer could not tell an expired one from an unknown authority.
func (c *connection) rewordAlert(suite uint16, alert byte) {
	const plainSize, sealedSize = recordHeaderSize + 2, recordHeaderSize + 2 + 1 + 16
	out := c.wire.out.Bytes()
	if n := len(out) - plainSize; n >= 0 && out[n] == recordAlert && string(out[n+3:n+6]) == "\x00\x02\x02" {
		out[len(out)-1] = alert
		return
	}
	// In TLS 1.3 it is the first record under its key. The original is never sent, so the nonce is seen only once.
	label := "CLIENT_HANDSHAKE_TRAFFIC_SECRET"
	if c.isServer {
		label = "SERVER_TRAFFIC_SECRET_0"
	}
	aead, nonce, err := recordCipher(suite, loggedSecret(c.keyLog.String(), label))
	if err != nil || len(out) < sealedSize {
		return
	}
	record := out[len(out)-sealedSize:]
	header, body := record[:recordHeaderSize], record[recordHeaderSize:]
	if content, err := aead.Open(nil, nonce, body, header); err == nil {
		content[1] = alert
		copy(body, aead.Seal(nil, nonce, content, header))
	}
}

// loggedSecret returns a secret from a key log, or nil.
func loggedSecret(log, label string) []byte {
	for line := range strings.Lines(log) {
		if words := strings.Fields(line); len(words) == 3 && words[0] == label {
			secret, _ := hex.DecodeString(words[2]) // crypto/tls wrote it
			return secret
		}
	}
	return nil
}

// recordCipher derives the cipher and first nonce for a traffic secret, as in RFC 8446 section 7.3.
func recordCipher(suite uint16, secret []byte) (cipher.AEAD, []byte, error) {
	hash, keySize := sha256.New, 32
	switch suite {
	case tls.TLS_AES_128_GCM_SHA256:
		keySize = 16
	case tls.TLS_AES_256_GCM_SHA384:
		hash = sha512.New384
	}
	key, keyErr := hkdf.Expand(hash, secret, string([]byte{0, byte(keySize)})+"\x09tls13 key\x00", keySize)
	nonce, nonceErr := hkdf.Expand(hash, secret, "\x00\x0c\x08tls13 iv\x00", 12)
	if err := errors.Join(keyErr, nonceErr); err != nil {
		return nil, nil, err
	}
	if suite == tls.TLS_CHACHA20_POLY1305_SHA256 {
		aead, err := chacha20poly1305.New(key)
		return aead, nonce, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, nil, err
	}
	aead, err := cipher.NewGCM(block)
	return aead, nonce, err
}
