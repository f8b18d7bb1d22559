package ssl

import (
	"crypto"
	"crypto/aes"
	"crypto/cipher"
	"crypto/des"
	"crypto/pbkdf2"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/pem"
	"errors"
	"hash"
	"strings"

	"github.com/subpy/subpy/internal/algo/pki"
	"github.com/subpy/subpy/internal/engine/object"
)

// firstBlock returns the first PEM block whose label has a suffix, or else pki.ErrMalformed.
func firstBlock(t *object.Thread, text []byte, suffix string) (*pem.Block, error) {
	for block, err := range pki.Blocks(text, t) {
		if err != nil || strings.HasSuffix(block.Type, suffix) {
			return block, err
		}
	}
	return nil, pki.ErrMalformed
}

// privateKey returns the first key in a file.
func privateKey(t *object.Thread, text []byte, password object.Value) (crypto.Signer, error) {
	block, err := firstBlock(t, text, "PRIVATE KEY")
	if err == pki.ErrMalformed {
		err = badPEM(t, "SSL", errors.New("no private key"))
	}
	if err != nil {
		return nil, err
	}
	der, err := decrypt(t, block, password)
	if err != nil {
		return nil, err
	}
	if key, err := x509.ParsePKCS1PrivateKey(der); err == nil {
		return key, nil
	}
	if key, err := x509.ParseECPrivateKey(der); err == nil {
		return key, nil
	}
	key, _ := x509.ParsePKCS8PrivateKey(der)
	if signer, ok := key.(crypto.Signer); ok {
		return signer, nil
	}
	return nil, badPEM(t, "SSL", errors.New("the private key is damaged, or is not for RSA, Ed25519 or a NIST curve"))
}

func decrypt(t *object.Thread, block *pem.Block, password object.Value) ([]byte, error) {
	isPKCS8 := block.Type == "ENCRYPTED PRIVATE KEY"
	if !isPKCS8 && block.Headers["DEK-Info"] == "" {
		return block.Bytes, nil
	}
	if password.IsNone() {
		return nil, badPEM(t, "SSL", errors.New("the private key needs a password"))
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
		return nil, badPEM(t, "SSL", err)
	}
	return der, nil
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

// keyCiphers are used in CBC mode. Triple DES is what older versions of "openssl req" choose.
var keyCiphers = map[string]struct {
	open    func(key []byte) (cipher.Block, error)
	keySize int
}{
	"2.16.840.1.101.3.4.1.2":  {aes.NewCipher, 16},
	"2.16.840.1.101.3.4.1.22": {aes.NewCipher, 24},
	"2.16.840.1.101.3.4.1.42": {aes.NewCipher, 32},
	"1.2.840.113549.3.7":      {des.NewTripleDESCipher, 24},
}

// maxIterations bounds the key derivation, which cannot be interrupted.
const maxIterations = 2_000_000

// decryptPKCS8 opens a key that is encrypted as in RFC 8018, with PBKDF2 and then AES or triple DES.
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
	scheme := keyCiphers[encryption.ID.String()]
	if err != nil || digest == nil || scheme.open == nil || derivation.Iterations > maxIterations {
		return nil, errors.New("the private key is not encrypted with PBKDF2 and AES or triple DES")
	}
	secret, err := pbkdf2.Key(digest, password, derivation.Salt, derivation.Iterations, scheme.keySize)
	if err != nil {
		return nil, err
	}
	block, err := scheme.open(secret)
	if err != nil {
		return nil, err
	}
	size := block.BlockSize()
	if len(encryption.IV) != size || len(key.Data) == 0 || len(key.Data)%size != 0 {
		return nil, pki.ErrMalformed
	}
	cipher.NewCBCDecrypter(block, encryption.IV).CryptBlocks(key.Data, key.Data)
	padding := int(key.Data[len(key.Data)-1])
	if padding == 0 || padding > size {
		return nil, x509.IncorrectPasswordError
	}
	return key.Data[:len(key.Data)-padding], nil
}
