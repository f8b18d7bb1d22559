"""Tries each case in cases.json over memory, and prints what the end that verifies makes of its peer."""

import contextlib
import json
import os
import ssl
import tempfile
import zlib
from pathlib import Path
from typing import Any


def write(name: str, text: str) -> str:
    Path(name).write_text(text, encoding="ascii")
    return name


def attempt(case: dict[str, Any]) -> tuple[int, object]:
    client, server = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    judge, peer = (server, client) if case["IsClient"] else (client, server)
    if case["IsClient"]:
        client.check_hostname, client.verify_mode = False, ssl.CERT_NONE
        server.load_cert_chain("server.pem")
    peer.set_ciphers("DEFAULT:@SECLEVEL=0")
    peer.load_cert_chain(write("peer.pem", case["Peer"]))
    judge.set_ciphers(f"DEFAULT:@SECLEVEL={case['Level']}")
    judge.verify_mode, judge.verify_flags = ssl.CERT_REQUIRED, case["Flags"]
    judge.hostname_checks_common_name = not case["NoCommonName"]
    if case["TLS12"]:
        judge.maximum_version = ssl.TLSVersion.TLSv1_2
    if case["Folder"]:
        folder = tempfile.mkdtemp(dir=".")
        for name, text in case["Folder"].items():
            write(os.path.join(folder, name), text)
        judge.load_verify_locations(capath=folder)
    else:
        judge.load_verify_locations(write("trusted.pem", case["Trusted"]))

    up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
    ends = client.wrap_bio(down, up, server_hostname=case["Host"]), server.wrap_bio(up, down, server_side=True)
    judging, judged = reversed(ends) if case["IsClient"] else ends
    try:
        for end in ends * 4:
            with contextlib.suppress(ssl.SSLWantReadError):
                end.do_handshake()
    except ssl.SSLCertVerificationError as error:
        return error.verify_code, (error.verify_message, alert_seen_by(judged))
    chain = [zlib.crc32(der) for der in judging.get_verified_chain()]
    return 0, (chain, sorted((judging.getpeercert() or {}).items()))


def alert_seen_by(end: ssl.SSLObject) -> str | None:
    try:
        end.read()
    except ssl.SSLError as error:
        return error.reason
    return None


job = json.loads(Path("cases.json").read_text(encoding="utf-8"))
write("server.pem", job["Server"])
for case in job["Cases"]:
    try:
        verdict, details = attempt(case)
        print(verdict, ascii(details))
    except ssl.SSLError as error:
        print("error", error.reason, ascii(error.args[-1]))
