"""Edit a TOML document with tomlkit, whose items are subclasses of int, str, datetime, list and dict."""
import copy
import datetime
import pickle
import tomllib

import tomlkit

document = tomlkit.parse("""\
# Settings
title = 'Shop'  # shown first
ports = [ 0x50, 8_080 ]
opened = 1979-05-27T07:32:00-08:00

[[stock]]
price = 1.5e3
size = { w = 1, h = 2 }
""")
document["ports"].append(443)
document["opened"] += datetime.timedelta(days=1)
document["stock"][0]["price"] *= 2
owner = tomlkit.table()
owner.add("name", "Zoë").add("born", datetime.date(2000, 2, 29)).add("wakes", datetime.time(7, 30))
owner["name"].comment("a comment")
document["owner"] = owner
text = tomlkit.dumps(document)
print(text, document.unwrap(), tomllib.loads(text) == document)
print(copy.deepcopy(document).as_string() == text, pickle.loads(pickle.dumps(document)).as_string() == text)
try:
    tomlkit.parse("a = 1\nb = [1,")
except tomlkit.exceptions.ParseError as error:
    print(type(error).__name__, error)
