package ssl

import "github.com/subpy/subpy/internal/engine/object"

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

// identify gives an unknown identifier its dotted form for names.
func identify(oid string) identifier {
	for _, id := range identifiers {
		if id.oid == oid {
			return id
		}
	}
	return identifier{short: oid, long: oid, oid: oid}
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
