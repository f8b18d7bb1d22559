package ssl

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/pem"
	"errors"
	"hash"
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:method load_cert_chain(certfile, keyfile=None, password=None)
//py:doc Load this end's certificate, the chain behind it, and its private key.
func (ctx *context) loadChain(t *object.Thread, certFile, keyFile, password object.Value) error {
	if keyFile.IsNone() {
		keyFile = certFile
	}
	if !password.IsNone() && !password.IsCallable() {
		if _, err := passwordText(t, password, "password should be a string or callable"); err != nil {
			return err
		}
	}
	chain, err := readArgument(t, certFile, "certfile")
	if err != nil {
		return err
	}
	keyText, err := readArgument(t, keyFile, "keyfile")
	if err != nil {
		return err
	}
	key, err := privateKey(t, keyText, password)
	if err != nil {
		return err
	}
	identity, err := tls.X509KeyPair(chain, pem.EncodeToMemory(key))
	switch {
	case err != nil && strings.Contains(err.Error(), "does not match"):
		return failure(t, "X509", "KEY_VALUES_MISMATCH")
	case err != nil:
		return badPEM(t, err)
	}
	if identity.Leaf, err = x509.ParseCertificate(identity.Certificate[0]); err != nil {
		return badPEM(t, err)
	}
	if ctx.policy.isWeak(identity.Leaf) {
		return failure(t, "SSL", "EE_KEY_TOO_SMALL")
	}
	identities := []tls.Certificate{identity}
	for _, other := range ctx.identities {
		if other.Leaf.PublicKeyAlgorithm != identity.Leaf.PublicKeyAlgorithm {
			identities = append(identities, other)
		}
	}
	ctx.identities = identities
	return nil
}

func readArgument(t *object.Thread, v object.Value, role string) ([]byte, error) {
	name, err := pathArgument(t, v, role)
	if err != nil {
		return nil, err
	}
	return readFile(t, name)
}

func badPEM(t *object.Thread, cause error) error {
	return t.Raise(newError(t, sslError, codeSSL, "SSL", "", "[SSL] PEM lib: "+cause.Error()))
}

// privateKey returns the first key in a file, decrypted.
func privateKey(t *object.Thread, text []byte, password object.Value) (*pem.Block, error) {
	block, rest := pem.Decode(text)
	for block != nil && !strings.HasSuffix(block.Type, "PRIVATE KEY") {
		block, rest = pem.Decode(rest)
	}
	if block == nil {
		return nil, badPEM(t, errors.New("no private key"))
	}
	isPKCS8 := block.Type == "ENCRYPTED PRIVATE KEY"
	if !isPKCS8 && block.Headers["DEK-Info"] == "" {
		return block, nil
	}
	if password.IsNone() {
		return nil, badPEM(t, errors.New("the private key needs a password"))
	}
	var err error
	if password.IsCallable() {
		if password, err = t.Call(password); err != nil {
			return nil, err
		}
	}
	secret, err := passwordText(t, password, "password callback must return a string")
	if err != nil {
		return nil, err
	}
	var der []byte
	if isPKCS8 {
		t.Sched.Blocking(func() { der, err = decryptPKCS8(block.Bytes, secret) })
	} else {
		der, err = x509.DecryptPEMBlock(block, []byte(secret)) //nolint:staticcheck // such keys exist, and OpenSSL reads them
	}
	if err != nil {
		return nil, badPEM(t, err)
	}
	return &pem.Block{Type: "PRIVATE KEY", Bytes: der}, nil
}

func passwordText(t *object.Thread, v object.Value, complaint string) (text string, err error) {
	const longest = 1024
	if s, ok := object.AsStr(v); ok {
		text = s.Text()
	} else if v.IsA(object.BytesType) || v.IsA(object.ByteArrayType) {
		var data []byte
		data, err = t.ToBytes(v)
		text = string(data)
	} else {
		err = t.TypeErrorf("%s", complaint)
	}
	if len(text) > longest {
		err = t.ValueErrorf("password cannot be longer than %d bytes", longest)
	}
	return text, err
}

// maxIterations bounds the key derivation, which cannot be interrupted.
const maxIterations = 2_000_000

// decryptPKCS8 opens a key that is encrypted as in RFC 8018, with PBKDF2 and AES-CBC.
func decryptPKCS8(der []byte, password string) ([]byte, error) {
	var key struct {
		Scheme struct {
			ID         asn1.ObjectIdentifier
			Parameters struct {
				Derivation struct {
					ID         asn1.ObjectIdentifier
					Parameters struct {
						Salt       []byte
						Iterations int
						Length     int                      `asn1:"optional"`
						Function   pkix.AlgorithmIdentifier `asn1:"optional"`
					}
				}
				Cipher struct {
					ID asn1.ObjectIdentifier
					IV []byte
				}
			}
		}
		Data []byte
	}
	_, err := asn1.Unmarshal(der, &key)
	derivation, encryption := key.Scheme.Parameters.Derivation.Parameters, key.Scheme.Parameters.Cipher
	digest := map[string]func() hash.Hash{
		"": sha1.New, "1.2.840.113549.2.7": sha1.New, "1.2.840.113549.2.9": sha256.New,
		"1.2.840.113549.2.10": sha512.New384, "1.2.840.113549.2.11": sha512.New,
	}[derivation.Function.Algorithm.String()]
	size := map[string]int{"2.16.840.1.101.3.4.1.2": 16, "2.16.840.1.101.3.4.1.22": 24, "2.16.840.1.101.3.4.1.42": 32}[encryption.ID.String()]
	if err != nil || digest == nil || size == 0 || derivation.Iterations > maxIterations ||
		len(encryption.IV) != aes.BlockSize || len(key.Data) == 0 || len(key.Data)%aes.BlockSize != 0 {
		return nil, errors.New("the private key is not encrypted with PBKDF2 and AES-CBC")
	}
	secret, err := pbkdf2.Key(digest, password, derivation.Salt, derivation.Iterations, size)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(secret)
	if err != nil {
		return nil, err
	}
	cipher.NewCBCDecrypter(block, encryption.IV).CryptBlocks(key.Data, key.Data)
	padding := int(key.Data[len(key.Data)-1])
	if padding == 0 || padding > aes.BlockSize {
		return nil, x509.IncorrectPasswordError
	}
	return key.Data[:len(key.Data)-padding], nil
}
