// Devices and private authorities issue negative serial numbers, and OpenSSL takes them. Without this
// setting crypto/tls refuses such a peer before ssl can judge it, even under CERT_NONE.
//
//go:debug x509negativeserial=1

package main
