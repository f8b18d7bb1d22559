"""TZ may be the absolute path of a zone file, with or without a leading colon."""
import os
import struct
import time

# A version 1 TZif file with no transitions and one type: five and a half hours east.
with open("zone", "wb") as f:
    f.write(struct.pack(">4sc15x6l", b"TZif", b"\0", 0, 0, 0, 0, 1, 4))
    f.write(struct.pack(">lBB", 19800, 0, 0) + b"XST\0")
for prefix in ("", ":"):
    os.environ["TZ"] = prefix + os.path.abspath("zone")
    time.tzset()
    local = time.localtime(1_700_000_000)
    print(repr(prefix), time.strftime("%H:%M", local), local.tm_zone, local.tm_gmtoff)
