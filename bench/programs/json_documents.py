"""json, both ways, on many small documents and a large one."""

import json

users = [
    {
        "id": n,
        "name": f"User number {n}",
        "city": "Kraków" if n % 7 == 0 else 'The "Old" Town',
        "active": n % 3 == 0,
        "score": n / 7,
        "tags": ["alpha", "beta", "gamma"][: n % 4],
        "manager": None,
        "address": {"street": f"{n} High Street", "location": [51.5 + n / 1000, -0.12]},
    }
    for n in range(2000)
]
for _ in range(14):
    text = json.dumps(users)
    assert json.loads(text) == users
    small = sum(json.loads(json.dumps(user, sort_keys=True))["id"] for user in users)
print(len(text), small, len(json.dumps(users, indent=2, ensure_ascii=False)))
