"""A root, a server that it vouches for, and a handshake in memory."""
import ssl
from pathlib import Path

# Made for these tests, and valid for a century.
KEY = """\
-----BEGIN PRIVATE KEY-----
MIGHAgEAMBMGByqGSM49AgEGCCqGSM49AwEHBG0wawIBAQQgPgfCSUV/nUsc2wbP
EnbWET/72VpiAkzC5u8cHTUnaRuhRANCAAR7DQJe5Bkf8wvzMwqoI5nsslQzxV8v
Lhag2m2uNZZtNQIZiM5ULZI4jZSJeP1VHodKPJcSchdftgnWz5GD4yuq
-----END PRIVATE KEY-----
"""
ROOT = """\
-----BEGIN CERTIFICATE-----
MIIBcDCCARWgAwIBAgIBATAKBggqhkjOPQQDAjAeMQ0wCwYDVQQKDARUZXN0MQ0w
CwYDVQQDDARSb290MCAXDTI3MDEwMjA1NDUzMloYDzIxMjYxMjA5MDU0NTMyWjAe
MQ0wCwYDVQQKDARUZXN0MQ0wCwYDVQQDDARSb290MFkwEwYHKoZIzj0CAQYIKoZI
zj0DAQcDQgAEhfxaKaRmkhOyBNVg6fy+KLI0fUENxJ0/xg0R5Rm1eYJYxU5ZpaZs
PCn9s1dR+8fBrtqZaXlMQB1OiSZwwfkf26NCMEAwDwYDVR0TAQH/BAUwAwEB/zAO
BgNVHQ8BAf8EBAMCAQYwHQYDVR0OBBYEFO0O0ZyZh3XipoSlBciajNIQA4EiMAoG
CCqGSM49BAMCA0kAMEYCIQCqr56KHJXqUnJUWbLSXbD7jmRy0PrNFI4QeTH+9WLC
uwIhANXhZ96eXVBhupEIvEMDwnc7gxiaoSyjkzHqW6Vj38AC
-----END CERTIFICATE-----
"""
SERVER = """\
-----BEGIN CERTIFICATE-----
MIIBijCCATCgAwIBAgIBCjAKBggqhkjOPQQDAjAeMQ0wCwYDVQQKDARUZXN0MQ0w
CwYDVQQDDARSb290MCAXDTI3MDEwMjA1NDUzMloYDzIxMjYxMjA5MDU0NTMyWjAj
MQ0wCwYDVQQKDARUZXN0MRIwEAYDVQQDDAlob3N0LnRlc3QwWTATBgcqhkjOPQIB
BggqhkjOPQMBBwNCAAR7DQJe5Bkf8wvzMwqoI5nsslQzxV8vLhag2m2uNZZtNQIZ
iM5ULZI4jZSJeP1VHodKPJcSchdftgnWz5GD4yuqo1gwVjAUBgNVHREEDTALgglo
b3N0LnRlc3QwHwYDVR0jBBgwFoAU7Q7RnJmHdeKmhKUFyJqM0hADgSIwHQYDVR0O
BBYEFNIdpRAbRecrhyOtzj9Ql/GFxerXMAoGCCqGSM49BAMCA0gAMEUCIQDl9+xB
UHAHWwXNW/nyFopC2Ofik0p4LHI/QKuM2qdqfgIgJ85rz8HCs97cOLzVdYV37my4
CpRD/ghgQcq42a9W8F4=
-----END CERTIFICATE-----
"""


def handshake(client, server):
    a, b = ssl.MemoryBIO(), ssl.MemoryBIO()
    ends = client.wrap_bio(a, b, server_hostname="host.test"), server.wrap_bio(b, a, server_side=True)
    try:
        for end in ends * 4:
            try:
                end.do_handshake()
            except ssl.SSLWantReadError:
                pass
    except ssl.SSLCertVerificationError:
        return "refused"
    return "accepted"


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def server_with(chain):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(write("server.pem", chain + KEY))
    return context


def client_trusting_root():
    return ssl.create_default_context(cadata=ROOT)
