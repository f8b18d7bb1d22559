package ssl

import (
	"bytes"
	"encoding/binary"
	"encoding/pem"
	"fmt"
	"math/big"
	"net"
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/algo/pki"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:type _ssl.Certificate
//py:doc One certificate of a chain.
type certificate struct {
	object.Header
	parsed *pki.Certificate `walk:"more" copy:"shared"`
}

func (c *certificate) walkMore(w *object.Walker) {
	w.Charge(c.parsed.Size)
}

// certificateList returns nil for an empty chain.
func certificateList(t *object.Thread, chain []*pki.Certificate) *object.List {
	if len(chain) == 0 {
		return nil
	}
	list := t.NewList(nil)
	for _, parsed := range chain {
		c := object.New[certificate](t, certificateType)
		c.parsed = parsed
		list.Append(t, c.Value())
	}
	return list
}

//py:method public_bytes(format=1)
func (c *certificate) publicBytes(t *object.Thread, format int) (object.Value, error) {
	switch format {
	case encodingPEM:
		return t.Text(string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.parsed.Raw}))), nil
	case encodingDER:
		return t.NewBytes(string(c.parsed.Raw)).Value(), nil
	}
	return object.Null, t.ValueErrorf("Unsupported format")
}

//py:method get_info()
func (c *certificate) info(t *object.Thread) object.Value { return describe(t, c.parsed) }

//py:slot Repr
func (c *certificate) repr(t *object.Thread) (string, error) {
	var parts []string
	for _, a := range slices.Backward(slices.Concat(c.parsed.Subject.Parts...)) {
		parts = append(parts, identify(a.OID).short+"="+strings.ReplaceAll(a.Value, ",", `\,`))
	}
	return t.Sprintf("<_ssl.Certificate %s>", t.FSDecode(strings.Join(parts, ",")))
}

//py:slot Hash
func (c *certificate) hash(t *object.Thread) (int64, error) {
	return t.NewBytes(string(c.parsed.Raw)).Hash(), nil
}

//py:slot Compare
func (c *certificate) compare(v object.Value, op object.CompareOp) object.Value {
	other, ok := asCertificate(v)
	if !ok || !op.IsEquality() {
		return object.NotImplemented
	}
	return object.Bool(op.Holds(bytes.Compare(c.parsed.Raw, other.parsed.Raw)))
}

//py:function _test_decode_cert(path, /)
//py:doc Describe the first certificate in a PEM file, as getpeercert does.
func decodeFile(t *object.Thread, name object.Value) (object.Value, error) {
	text, err := readArgument(t, name, "path")
	if err != nil {
		return object.Null, err
	}
	b, err := parsePEM(t, text, pki.Certificates|pki.TrustedCertificates)
	if err == pki.ErrMalformed || err == nil && b.IsEmpty() {
		err = t.Errorf(sslError, "Error decoding PEM-encoded file")
	}
	if err != nil {
		return object.Null, err
	}
	return describe(t, b.Certificates[0]), nil
}

// describe returns the dictionary of getpeercert.
func describe(t *object.Thread, cert *pki.Certificate) object.Value {
	const timeLayout = "Jan _2 15:04:05 2006 GMT"
	d := t.NewDict()
	put(t, d, "subject", distinguishedName(t, cert.Subject))
	put(t, d, "issuer", distinguishedName(t, cert.Issuer))
	put(t, d, "version", object.Int(cert.Version))
	put(t, d, "serialNumber", t.Text(serialText(cert.Serial())))
	put(t, d, "notBefore", t.Text(cert.NotBefore.UTC().Format(timeLayout)))
	put(t, d, "notAfter", t.Text(cert.NotAfter.UTC().Format(timeLayout)))
	if cert.AltNames != nil {
		put(t, d, "subjectAltName", tupleOf(t, cert.AltNames, func(name pki.GeneralName) object.Value { return alternativeName(t, name) }))
	}
	putAddresses := func(key string, addresses []string) {
		if len(addresses) > 0 {
			put(t, d, key, tupleOf(t, addresses, t.FSDecode))
		}
	}
	putAddresses("OCSP", cert.OCSP)
	putAddresses("caIssuers", cert.IssuerURLs)
	putAddresses("crlDistributionPoints", cert.ListURLs())
	return d.Value()
}

func tupleOf[E any](t *object.Thread, items []E, convert func(E) object.Value) object.Value {
	tuple := t.MakeTuple(len(items))
	for i, item := range items {
		tuple.Items[i] = convert(item)
	}
	return tuple.Value()
}

func serialText(n *big.Int) string {
	digits := fmt.Sprintf("%02X", n.Bytes())
	if n.Sign() < 0 {
		return "-" + digits
	}
	return digits
}

func distinguishedName(t *object.Thread, name pki.Name) object.Value {
	return tupleOf(t, name.Parts, func(part []pki.Attribute) object.Value {
		return tupleOf(t, part, func(a pki.Attribute) object.Value { return t.Pack(t.Text(identify(a.OID).long), t.FSDecode(a.Value)) })
	})
}

// otherNames labels the forms of otherName that are text.
var otherNames = map[string]string{
	"1.3.6.1.4.1.311.20.2.3": "UPN",
	"1.3.6.1.5.5.7.8.5":      "XmppAddr",
	"1.3.6.1.5.5.7.8.7":      "SRVName",
	"1.3.6.1.5.5.7.8.8":      "NAIRealm",
	"1.3.6.1.5.5.7.8.9":      "SmtpUTF8Mailbox",
}

func alternativeName(t *object.Thread, name pki.GeneralName) object.Value {
	kinds := [...]string{"othername", "email", "DNS", "X400Name", "DirName", "EdiPartyName", "URI", "IP Address", "Registered ID"}
	value := t.Text("<unsupported>")
	switch name.Kind {
	case pki.Email, pki.DNS, pki.URI:
		value = t.FSDecode(name.Value)
	case pki.OtherName:
		if label, ok := otherNames[name.Form]; ok {
			value = t.FSDecode(label + ":" + name.Value)
		}
	case pki.Directory:
		value = distinguishedName(t, *name.Name)
	case pki.IPAddress:
		value = t.Text(addressText(net.IP(name.Value)))
	case pki.RegisteredID:
		value = t.Text(identify(name.Value).long)
	}
	return t.Pack(t.Text(kinds[name.Kind]), value)
}

func addressText(ip net.IP) string {
	switch len(ip) {
	case net.IPv4len:
		return ip.String()
	case net.IPv6len:
		groups := make([]string, net.IPv6len/2)
		for i := range groups {
			groups[i] = fmt.Sprintf("%X", binary.BigEndian.Uint16(ip[2*i:]))
		}
		return strings.Join(groups, ":")
	}
	return "<invalid>"
}
