"""The module ssl, in memory, over socket pairs and on loopback."""

import asyncio
import contextlib
import gc
import http.server
import os
import shutil
import socket
import ssl
import tempfile
import threading
import urllib.request
from pathlib import Path

from checks import raises, subpy_only

FOLDER = os.path.join(os.path.dirname(__file__), "certificates")


def pem(name):
    return os.path.join(FOLDER, name + ".pem")


def client_context():
    return ssl.create_default_context(cafile=pem("ca"))


def server_context(name="server"):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem(name))
    return context


def connect(client=None, server=None, name="localhost"):
    up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
    ends = (
        (client or client_context()).wrap_bio(down, up, server_hostname=name),
        (server or server_context()).wrap_bio(up, down, server_side=True),
    )
    for end in ends * 3:
        with contextlib.suppress(ssl.SSLWantReadError):
            end.do_handshake()
    return ends


def refusal(*args, **kwargs):
    with raises(ssl.SSLCertVerificationError, "CERTIFICATE_VERIFY_FAILED") as caught:
        connect(*args, **kwargs)
    return caught.exception.verify_code


@contextlib.contextmanager
def socket_pair():
    a, b = socket.socketpair()
    with (
        client_context().wrap_socket(a, server_hostname="localhost", do_handshake_on_connect=False) as client,
        server_context().wrap_socket(b, server_side=True, do_handshake_on_connect=False) as server,
    ):
        thread = threading.Thread(target=server.do_handshake)
        thread.start()
        client.do_handshake()
        thread.join()
        yield client, server


def test_data_crosses_memory_and_both_ends_close():
    client, server = connect()
    assert client.version() == server.version() == "TLSv1.3"
    assert client.write(b"hello") == 5
    assert (server.read(2), server.pending(), server.read()) == (b"he", 3, b"llo")
    with raises(ssl.SSLWantReadError):
        client.unwrap()
    assert server.read() == b""
    server.unwrap()
    client.unwrap()


def test_input_may_come_a_byte_at_a_time():
    bios = [ssl.MemoryBIO() for _ in range(4)]
    client = client_context().wrap_bio(bios[0], bios[1], server_hostname="localhost")
    server = server_context().wrap_bio(bios[2], bios[3], server_side=True)
    sent = received = None
    while not received:
        bios[2].write(bios[1].read(1))
        bios[0].write(bios[3].read(1))
        with contextlib.suppress(ssl.SSLWantReadError):
            sent = sent or client.write(b"slow")
        with contextlib.suppress(ssl.SSLWantReadError):
            received = server.read()
    assert received == b"slow"


def test_peer_certificate_is_described():
    client, server = connect()
    cert = client.getpeercert()
    assert cert["issuer"] == ((("organizationName", "subpy"),), (("commonName", "Test CA"),))
    assert cert["subjectAltName"] == (("DNS", "localhost"), ("DNS", "*.wild.test"), ("IP Address", "127.0.0.1"))
    assert ssl.cert_time_to_seconds(cert["notAfter"]) > 4e9
    assert len(client.get_verified_chain()) == 2 and server.getpeercert() is None
    assert connect(ssl._create_unverified_context())[0].getpeercert() == {}


def test_unknown_authority_and_wrong_purpose_are_refused():
    assert refusal(ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)) == 20
    assert refusal(server=server_context("client"), name="client") == 26


def test_a_refused_peer_is_told_why():
    for version in ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3:
        for client_judges in True, False:
            client, server = client_context(), server_context()
            if client_judges:
                client = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            client.load_cert_chain(pem("client"))
            server.verify_mode, server.maximum_version = ssl.CERT_REQUIRED, version
            up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
            ends = client.wrap_bio(down, up, server_hostname="localhost"), server.wrap_bio(up, down, server_side=True)
            with raises(ssl.SSLCertVerificationError):
                for end in ends * 3:
                    with contextlib.suppress(ssl.SSLWantReadError):
                        end.do_handshake()
            with raises(ssl.SSLError, "TLSV1_ALERT_UNKNOWN_CA"):
                ends[client_judges].read()


def test_host_names_are_checked():
    for name in "LOCALHOST", "a.wild.test", "127.0.0.1":
        assert connect(name=name)[0].version()
    for name in "other.test", "wild.test", "a.b.wild.test":
        assert refusal(name=name) == 62
    assert refusal(name="127.0.0.2") == 64
    client = client_context()
    assert connect(client, server_context("common"), "common.test")[0].version()
    client.hostname_checks_common_name = False
    assert refusal(client, server_context("common"), "common.test") == 62


def test_revocation_lists_are_checked():
    client = client_context()
    client.verify_flags |= ssl.VERIFY_CRL_CHECK_LEAF
    assert refusal(client) == 3
    client.load_verify_locations(pem("crl"))
    assert connect(client)[0].version()
    assert refusal(client, server_context("revoked")) == 23


def test_authorities_come_from_folders_and_data():
    with open(pem("ca")) as file:
        text = file.read()
    for source in {"capath": FOLDER}, {"cadata": text}, {"cadata": ssl.PEM_cert_to_DER_cert(text)}:
        assert connect(ssl.create_default_context(**source))[0].version()
    with raises(FileNotFoundError):
        ssl.create_default_context(cafile=pem("missing"))
    with raises(ssl.SSLError, "NO_CERTIFICATE_OR_CRL_FOUND"):
        ssl.create_default_context(cafile=pem("encrypted"))


@contextlib.contextmanager
def client_with_lists_in_a_folder():
    with tempfile.TemporaryDirectory() as folder:
        client = client_context()
        client.verify_flags |= ssl.VERIFY_CRL_CHECK_LEAF
        client.load_verify_locations(capath=folder)
        yield client, os.path.join(folder, "1ffabf85.r")


def test_lists_that_come_to_a_folder_later_count():
    with client_with_lists_in_a_folder() as (client, prefix):
        assert refusal(client, server_context("revoked")) == 3
        shutil.copy(pem("crl"), prefix + "0")
        assert refusal(client, server_context("revoked")) == 23


@subpy_only
def test_a_damaged_list_in_a_folder_is_not_passed_over():
    with client_with_lists_in_a_folder() as (client, prefix):
        for suffix in "01":
            shutil.copy(pem("crl"), prefix + suffix)
        assert connect(client)[0].version()
        for size in 100, 0:
            os.truncate(prefix + "1", size)
            assert refusal(client) == 3


def test_authorities_in_a_folder_are_loaded_when_needed():
    client = ssl.create_default_context(capath=FOLDER)
    assert client.get_ca_certs() == []
    connect(client)
    assert client.get_ca_certs() == client_context().get_ca_certs() != []


@subpy_only
def test_two_threads_may_drive_one_handshake():
    a, b = socket.socketpair()
    context, received = ssl.create_default_context(capath=FOLDER), []
    with context.wrap_socket(a, server_hostname="localhost", do_handshake_on_connect=False) as client:
        client.setblocking(False)

        def drive():
            while not received:
                with contextlib.suppress(ssl.SSLWantReadError):
                    client.do_handshake()
                    received.append(client.version())

        threads = [threading.Thread(target=drive) for _ in range(2)]
        for thread in threads:
            thread.start()
        with server_context().wrap_socket(b, server_side=True):
            for thread in threads:
                thread.join()
    assert set(received) == {"TLSv1.3"}


def test_a_key_may_come_through_a_pipe():
    server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    with tempfile.TemporaryDirectory() as folder:
        os.mkfifo(pipe := Path(folder, "key"))
        thread = threading.Thread(target=pipe.write_bytes, args=[Path(pem("server")).read_bytes()])
        thread.start()
        server.load_cert_chain(pem("server"), pipe)
        thread.join()
    assert connect(server=server)[0].version()


def test_client_certificates():
    client, server = client_context(), server_context()
    server.verify_mode = ssl.CERT_REQUIRED
    with raises(ssl.SSLError, "PEER_DID_NOT_RETURN_A_CERTIFICATE"):
        connect(client, server)
    client.load_cert_chain(pem("client"))
    assert refusal(client, server) == 19  # it sends the authority that it trusts too
    server.load_verify_locations(pem("ca"))
    assert connect(client, server)[1].getpeercert()["subject"] == ((("commonName", "client"),),)


def test_encrypted_and_mismatched_keys():
    server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    with raises(ssl.SSLError):
        server.load_cert_chain(pem("server"), pem("encrypted"), "wrong")
    with raises(ssl.SSLError, "KEY_VALUES_MISMATCH"):
        server.load_cert_chain(pem("server"), pem("client"))
    server.load_cert_chain(pem("server"), pem("encrypted"), lambda: b"secret")
    assert connect(server=server)[0].version()
    server.load_cert_chain(pem("server"), pem("triple-des"), "secret")
    assert connect(server=server)[0].version()


def test_server_name_callback_chooses_or_refuses():
    def choose(end, name, context):
        if name != "common.test":
            return ssl.ALERT_DESCRIPTION_ACCESS_DENIED
        end.context = server_context("common")

    server = server_context()
    server.sni_callback = choose
    assert connect(server=server, name="common.test")[0].version()
    with raises(ssl.SSLError, "CALLBACK_FAILED"):
        connect(server=server)


def test_protocols_versions_and_ciphers_are_negotiated():
    client, server = client_context(), server_context()
    server.set_alpn_protocols(["h2", "http/1.1"])
    for offer, chosen in (["http/1.1", "h2"], "h2"), (["other"], None):
        client.set_alpn_protocols(offer)
        assert connect(client, server)[0].selected_alpn_protocol() == chosen
    client.maximum_version = ssl.TLSVersion.TLSv1_2
    client.set_ciphers("ECDHE+AESGCM:!AES128")
    assert connect(client, server)[0].cipher() == ("ECDHE-ECDSA-AES256-GCM-SHA384", "TLSv1.2", 256)
    server.minimum_version = ssl.TLSVersion.TLSv1_3
    with raises(ssl.SSLError, "UNSUPPORTED_PROTOCOL"):
        connect(client, server)


def test_sockets_time_out_and_recover():
    with socket_pair() as (client, server):
        client.settimeout(0.01)
        with raises(TimeoutError, "The read operation timed out"):
            client.recv(1)
        server.sendall(b"late")
        client.settimeout(None)
        assert client.recv(10) == b"late"
        server.shutdown(socket.SHUT_WR)
        assert client.recv(10) == b""


def test_non_blocking_writes_lose_and_repeat_nothing():
    data, sent, received = memoryview(os.urandom(1 << 20)), 0, bytearray()
    with socket_pair() as (client, server):
        client.setblocking(False)
        server.setblocking(False)
        while len(received) < len(data):
            with contextlib.suppress(ssl.SSLWantWriteError):
                while sent < len(data):
                    sent += client.send(data[sent:])
            with contextlib.suppress(ssl.SSLWantReadError):
                received += server.recv(1 << 16)
    assert received == data


def test_unwrap_leaves_a_plain_socket():
    with socket_pair() as (client, server):
        thread = threading.Thread(target=lambda: server.unwrap().sendall(b"plain"))
        thread.start()
        assert client.unwrap().recv(5) == b"plain"
        thread.join()


def test_urllib_fetches_from_loopback():
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\nbody")

    with http.server.HTTPServer(("127.0.0.1", 0), Handler, bind_and_activate=False) as server:
        server.socket.close()
        server.socket = server_context().wrap_socket(socket.create_server(("127.0.0.1", 0)), server_side=True)
        thread = threading.Thread(target=server.handle_request)
        thread.start()
        handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=client_context())
        with urllib.request.build_opener(*handlers).open(f"https://127.0.0.1:{server.socket.getsockname()[1]}/") as reply:
            assert reply.read() == b"body"
        thread.join()


def test_asyncio_streams():
    async def echo(reader, writer):
        writer.write(await reader.readexactly(100_000))
        writer.close()

    async def main():
        async with await asyncio.start_server(echo, "127.0.0.1", 0, ssl=server_context()) as server:
            reader, writer = await asyncio.open_connection(*server.sockets[0].getsockname(), ssl=client_context())
            writer.write(b"x" * 100_000)
            assert await reader.read() == b"x" * 100_000
            writer.close()
            await writer.wait_closed()

    asyncio.run(main())


def test_abandoned_handshakes_end():
    # The Go test that runs this checks for leaked goroutines. One handshake is collected, and one outlives the test.
    global unfinished
    for _ in range(2):
        unfinished = client_context().wrap_bio(ssl.MemoryBIO(), ssl.MemoryBIO(), server_hostname="localhost")
        with raises(ssl.SSLWantReadError):
            unfinished.do_handshake()
    gc.collect()


@subpy_only
def test_what_go_cannot_do_is_refused():
    with raises(NotImplementedError, "pre-shared keys"):
        client_context().set_psk_client_callback(print)
    assert client_context().post_handshake_auth is None
