package ssl

import (
	"bytes"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/binary"
	"encoding/pem"
	"fmt"
	"net"
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:type _ssl.Certificate
//py:doc One certificate of a chain.
type certificate struct {
	object.Header
	parsed *x509.Certificate `walk:"more"`
}

func (c *certificate) walkMore(w *object.Walker) {
	w.Charge(object.SizeOf(c.parsed) + 2*len(c.parsed.Raw))
}

// certificateList returns nil for an empty chain.
func certificateList(t *object.Thread, chain []*x509.Certificate) *object.List {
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
	return t.Sprintf("<_ssl.Certificate %s>", t.FSDecode(c.parsed.Subject.String()))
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
	var b bundle
	if b.addPEM(text); b.certificates == nil {
		return object.Null, t.Errorf(sslError, "Error decoding PEM-encoded file")
	}
	return describe(t, b.certificates[0]), nil
}

// describe returns the dictionary of getpeercert.
func describe(t *object.Thread, cert *x509.Certificate) object.Value {
	const timeLayout = "Jan _2 15:04:05 2006 GMT"
	d := t.NewDict()
	put(t, d, "subject", distinguishedName(t, cert.RawSubject))
	put(t, d, "issuer", distinguishedName(t, cert.RawIssuer))
	put(t, d, "version", object.Int(cert.Version))
	put(t, d, "serialNumber", t.Text(fmt.Sprintf("%02X", cert.SerialNumber.Bytes())))
	put(t, d, "notBefore", t.Text(cert.NotBefore.UTC().Format(timeLayout)))
	put(t, d, "notAfter", t.Text(cert.NotAfter.UTC().Format(timeLayout)))
	if der, _ := extension(cert, extensionAltName); der != nil {
		put(t, d, "subjectAltName", tupleOf(t, elements(der), func(name asn1.RawValue) object.Value { return alternativeName(t, name) }))
	}
	putAddresses := func(key string, addresses []string) {
		if len(addresses) > 0 {
			put(t, d, key, tupleOf(t, addresses, t.FSDecode))
		}
	}
	putAddresses("OCSP", cert.OCSPServer)
	putAddresses("caIssuers", cert.IssuingCertificateURL)
	putAddresses("crlDistributionPoints", cert.CRLDistributionPoints)
	return d.Value()
}

func tupleOf[E any](t *object.Thread, items []E, convert func(E) object.Value) object.Value {
	tuple := t.MakeTuple(len(items))
	for i, item := range items {
		tuple.Items[i] = convert(item)
	}
	return tuple.Value()
}

func distinguishedName(t *object.Thread, der []byte) object.Value {
	var name pkix.RDNSequence
	_, _ = asn1.Unmarshal(der, &name) // a malformed name is shown as far as it goes
	return tupleOf(t, name, func(set pkix.RelativeDistinguishedNameSET) object.Value {
		return tupleOf(t, set, func(a pkix.AttributeTypeAndValue) object.Value {
			return t.Pack(t.Text(longName(a.Type.String())), t.FSDecode(fmt.Sprint(a.Value)))
		})
	})
}

// alternativeName converts a GeneralName of RFC 5280.
func alternativeName(t *object.Thread, name asn1.RawValue) object.Value {
	kinds := [...]string{"othername", "email", "DNS", "X400Name", "DirName", "EdiPartyName", "URI", "IP Address", "Registered ID"}
	if name.Tag >= len(kinds) {
		name.Tag = 0
	}
	value := t.Text("<unsupported>")
	switch kinds[name.Tag] {
	case "email", "DNS", "URI":
		value = t.FSDecode(string(name.Bytes))
	case "DirName":
		value = distinguishedName(t, name.Bytes)
	case "IP Address":
		value = t.Text(addressText(name.Bytes))
	case "Registered ID":
		var id x509.OID
		if id.UnmarshalBinary(name.Bytes) == nil {
			value = t.Text(longName(id.String()))
		}
	}
	return t.Pack(t.Text(kinds[name.Tag]), value)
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

// An identifier is an ASN.1 object identifier, with OpenSSL's number and names for it.
type identifier struct {
	number           int
	short, long, oid string
}

var identifiers = [...]identifier{
	{13, "CN", "commonName", "2.5.4.3"},
	{14, "C", "countryName", "2.5.4.6"},
	{15, "L", "localityName", "2.5.4.7"},
	{16, "ST", "stateOrProvinceName", "2.5.4.8"},
	{17, "O", "organizationName", "2.5.4.10"},
	{18, "OU", "organizationalUnitName", "2.5.4.11"},
	{48, "emailAddress", "emailAddress", "1.2.840.113549.1.9.1"},
	{99, "GN", "givenName", "2.5.4.42"},
	{100, "SN", "surname", "2.5.4.4"},
	{101, "initials", "initials", "2.5.4.43"},
	{105, "serialNumber", "serialNumber", "2.5.4.5"},
	{106, "title", "title", "2.5.4.12"},
	{107, "description", "description", "2.5.4.13"},
	{660, "street", "streetAddress", "2.5.4.9"},
	{661, "postalCode", "postalCode", "2.5.4.17"},
	{860, "businessCategory", "businessCategory", "2.5.4.15"},
	{174, "dnQualifier", "dnQualifier", "2.5.4.46"},
	{391, "DC", "domainComponent", "0.9.2342.19200300.100.1.25"},
	{458, "UID", "userId", "0.9.2342.19200300.100.1.1"},
	{510, "pseudonym", "pseudonym", "2.5.4.65"},
	{1089, "organizationIdentifier", "organizationIdentifier", "2.5.4.97"},
	{955, "jurisdictionL", "jurisdictionLocalityName", "1.3.6.1.4.1.311.60.2.1.1"},
	{956, "jurisdictionST", "jurisdictionStateOrProvinceName", "1.3.6.1.4.1.311.60.2.1.2"},
	{957, "jurisdictionC", "jurisdictionCountryName", "1.3.6.1.4.1.311.60.2.1.3"},
	{129, "serverAuth", "TLS Web Server Authentication", "1.3.6.1.5.5.7.3.1"},
	{130, "clientAuth", "TLS Web Client Authentication", "1.3.6.1.5.5.7.3.2"},
	{131, "codeSigning", "Code Signing", "1.3.6.1.5.5.7.3.3"},
	{132, "emailProtection", "E-mail Protection", "1.3.6.1.5.5.7.3.4"},
	{133, "timeStamping", "Time Stamping", "1.3.6.1.5.5.7.3.8"},
	{180, "OCSPSigning", "OCSP Signing", "1.3.6.1.5.5.7.3.9"},
}

func longName(oid string) string {
	for _, id := range identifiers {
		if id.oid == oid {
			return id.long
		}
	}
	return oid
}

func (id identifier) value(t *object.Thread) object.Value {
	return t.Pack(object.Int(id.number), t.Text(id.short), t.Text(id.long), t.Text(id.oid))
}

//py:function txt2obj(txt, name=False)
//py:doc Look up an object identifier, by its names too if name is true.
func identifierByText(t *object.Thread, text string, byName bool) (object.Value, error) {
	for _, id := range identifiers {
		if id.oid == text || byName && (id.short == text || id.long == text) {
			return id.value(t), nil
		}
	}
	return object.Null, t.ValueErrorf("unknown object '%s'", text)
}

//py:function nid2obj(nid, /)
//py:doc Look up an object identifier by its number.
func identifierByNumber(t *object.Thread, number int) (object.Value, error) {
	if number < 0 {
		return object.Null, t.ValueErrorf("NID must be positive.")
	}
	for _, id := range identifiers {
		if id.number == number {
			return id.value(t), nil
		}
	}
	return object.Null, t.ValueErrorf("unknown NID %d", number)
}
