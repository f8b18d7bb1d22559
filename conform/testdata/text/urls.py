"""URLs with one host or several, and all that their classes tell of them."""

import json

from cases import COUNT, chance, mutate, options, outcome, pick, report, some
from pydantic_core import MultiHostUrl, SchemaValidator, Url

PIECES = [*"/\\:@?#,.%[]|^ \t\n\0'\"<`{=&+aZ09-_é", "..", "%2e", "%41", "%ff", "//", "xn--", "C:", "\ufffe"]
HOSTS = [
    *["example.com", "EXAMPLE.org.", "localhost", "a_b", "-a-", "a..b", "", "h"] * 2,
    *[
        "127.0.0.1",
        "0x7f.1",
        "017.0.0.1.",
        "4294967295",
        "1.2.3.4.5",
        "a.09",
        "[::1]",
        "[1:0:0:2::3]",
        "[::ffff:1.2.3.4]",
    ],
    *[
        "münchen.de",
        "xn--mnchen-3ya.de",
        "ß.example",
        "\uff25\uff58。com",
        "пример.рф",
        "例え.jp",
        "שלום.il",
        "a\u200db",
        "💩.la",
        "e\u0301.fr",
    ],
]


def authority():
    return (
        pick(["", "", "", "user@", "user:p%40ss@", ":p@"])
        + pick(HOSTS)
        + pick(["", "", "", ":80", ":443", ":5432", ":", ":65536"])
    )


def text():
    scheme = pick(["http", "https", "HTTP", "ftp", "ws", "file", "postgres", "redis+x"]) + pick(
        ["://"] * 8 + [":", ":/", ":///"]
    )
    hosts = ",".join(authority() for _ in range(pick([1, 1, 1, 2, 3])))
    path = some(["/a", "/b c", "/", "/..", "/.", "/%2E%2e", "/é", "/c:", "/D|"], 4)
    return mutate(
        scheme
        + hosts
        + path
        + pick(["", "", "?", "?a=1&b=%C3%A9+x&&c", "?%e2%82=%f0%9f"])
        + pick(["", "", "#", "#top"]),
        PIECES,
    )


def describe(url):
    facts = [repr(url), url.scheme, url.path, url.query, url.query_params(), url.fragment]
    if "@" not in str(url):  # the real one overwrites the credentials with the decoded host
        facts.append(url.unicode_string())
    if isinstance(url, MultiHostUrl):
        return [*facts, url.hosts()]
    return [*facts, url.username, url.password, url.host, url.unicode_host(), url.port]


def validate(schema, source, value):
    result = getattr(SchemaValidator(schema), "validate_" + source)(value)
    return describe(result), result is value


for _ in range(COUNT):
    schema = {"type": pick(["url", "url", "multi-host-url"])} | options(0.3, strict=[True])
    schema |= options(
        0.07,
        max_length=[30],
        allowed_schemes=[["http"], ["https", "file", "postgres"]],
        host_required=[True],
        default_host=["Host"],
        default_port=[80, 99],
    )
    schema |= pick(
        [{}] * 8 + [{"default_path": pick(["/0", "x y/./z"])}, {"preserve_empty_path": True}]
    )  # the real one panics at both
    source, value = pick(["python", "python", "json", "strings"]), text()
    if source == "json":
        value = json.dumps(value)
    elif source == "python" and chance(0.2):
        value = outcome(pick([Url, MultiHostUrl, str.encode]), value)
    report(source, value, schema, outcome(validate, schema, source, value))
