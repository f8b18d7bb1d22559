package pki

import (
	"bytes"
	"encoding/base64"
	"encoding/pem"
	"iter"

	"github.com/subpy/subpy/internal/algo/pace"
)

// Blocks yields the PEM blocks in a text, and ends with ErrMalformed at a damaged one. Package pem would skip that,
// and a revocation list that was cut short would go unnoticed. It also allows the byte order marks that editors add.
func Blocks(text []byte, poller pace.Poller) iter.Seq2[*pem.Block, error] {
	return func(yield func(*pem.Block, error) bool) {
		meter := pace.Meter{Poller: poller}
		var block *pem.Block
		for line := range bytes.Lines(text) {
			if !meter.Spend(elementSize + len(line)) {
				yield(nil, meter.Err)
				return
			}
			line = bytes.TrimPrefix(bytes.TrimRightFunc(line, func(c rune) bool { return c <= ' ' }), []byte("\ufeff"))
			if block == nil {
				block = begin(line)
				continue
			}
			isEnd, ok := extend(block, line)
			if !ok {
				break
			}
			if isEnd {
				if !yield(block, nil) {
					return
				}
				block = nil
			}
		}
		if block != nil {
			yield(nil, ErrMalformed)
		}
	}
}

// begin returns the block that a line starts, or nil.
func begin(line []byte) *pem.Block {
	label, starts := bytes.CutPrefix(line, []byte("-----BEGIN "))
	label, ends := bytes.CutSuffix(label, []byte("-----"))
	if !starts || !ends {
		return nil
	}
	return &pem.Block{Type: string(label), Headers: map[string]string{}}
}

// extend adds a line to a block, whose bytes are in base 64 until its end.
func extend(block *pem.Block, line []byte) (isEnd, ok bool) {
	const maxHeaders = 8
	if bytes.HasPrefix(line, []byte("-----")) {
		data, err := base64.StdEncoding.AppendDecode(nil, block.Bytes)
		block.Bytes = data
		return true, err == nil && len(data) > 0 && string(line) == "-----END "+block.Type+"-----"
	}
	if key, value, isHeader := bytes.Cut(line, []byte(":")); isHeader {
		block.Headers[string(key)] = string(bytes.TrimSpace(value))
		return false, block.Bytes == nil && len(block.Headers) <= maxHeaders
	}
	for field := range bytes.FieldsFuncSeq(line, isSpace) {
		block.Bytes = append(block.Bytes, field...)
	}
	return false, true
}

// A Bundle is some certificates and revocation lists.
type Bundle struct {
	Certificates []*Certificate
	Lists        []*List
}

// IsEmpty reports whether there is nothing in the bundle.
func (b Bundle) IsEmpty() bool { return len(b.Certificates)+len(b.Lists) == 0 }

// Contents says which blocks of a PEM text to read.
type Contents int

// The kinds of contents, which can be joined with |.
const (
	Certificates        Contents = 1 << iota
	TrustedCertificates          // with their owner's settings, as "openssl x509 -trustout" writes them
	Lists
)

// ParsePEM returns the wanted contents of a text. It fails if any of them, or the frame of any block, is damaged.
// It tells reserve the size of each item, and stops if that fails.
func ParsePEM(text []byte, wanted Contents, poller pace.Poller, reserve func(size int) error) (b Bundle, err error) {
	for block, err := range Blocks(text, poller) {
		if err != nil {
			return Bundle{}, err
		}
		switch kind := wanted & contentsOf(block.Type); kind {
		case Certificates, TrustedCertificates:
			var c *Certificate
			if c, err = parseCertificate(block.Bytes, kind == TrustedCertificates); err == nil {
				b.Certificates, err = append(b.Certificates, c), reserve(c.Size)
			}
		case Lists:
			var l *List
			if l, err = ParseList(block.Bytes, poller); err == nil {
				b.Lists, err = append(b.Lists, l), reserve(l.Size)
			}
		}
		if err != nil {
			return Bundle{}, err
		}
	}
	return b, nil
}

func contentsOf(label string) Contents {
	switch label {
	case "CERTIFICATE", "X509 CERTIFICATE":
		return Certificates
	case "TRUSTED CERTIFICATE":
		return TrustedCertificates
	case "X509 CRL":
		return Lists
	}
	return 0
}
