#!/bin/sh
# Makes the certificates of the TLS tests. They last 100 years, and their keys guard nothing.
set -e
cd "$(dirname "$0")"
new() {
	name=$1 subject=$2
	shift 2
	openssl req -config /dev/null -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 36500 \
		-subj "$subject" -keyout "$name.key" -out "$name.crt" -addext subjectKeyIdentifier=hash "$@"
}
leaf() {
	new "$@" -CA ca.crt -CAkey ca.key -addext authorityKeyIdentifier=keyid
	cat "$1.crt" "$1.key" >"$1.pem"
}
new ca "/O=subpy/CN=Test CA" -addext basicConstraints=critical,CA:true -addext keyUsage=keyCertSign,cRLSign
leaf server /CN=localhost -addext "subjectAltName=DNS:localhost,DNS:*.wild.test,IP:127.0.0.1" -addext extendedKeyUsage=serverAuth
leaf client /CN=client -addext extendedKeyUsage=clientAuth
leaf common /CN=common.test
leaf revoked /CN=localhost
openssl pkcs8 -topk8 -in server.key -passout pass:secret -out encrypted.pem
openssl pkcs8 -topk8 -in server.key -v2 des3 -passout pass:secret -out triple-des.pem
: >index
printf '[ca]\ndefault_ca=test\n[test]\ndatabase=index\ndefault_md=sha256\ncrl_extensions=more\n[more]\nauthorityKeyIdentifier=keyid\n' >config
openssl ca -config config -cert ca.crt -keyfile ca.key -revoke revoked.crt
openssl ca -config config -cert ca.crt -keyfile ca.key -gencrl -crldays 36500 -out crl.pem
rm -f ./*.0
cp ca.crt "$(openssl x509 -in ca.crt -noout -hash).0"
mv ca.crt ca.pem
rm ./*.crt ./*.key config index*
