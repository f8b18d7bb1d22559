"""Load, validate and dump records with marshmallow and cattrs."""
import dataclasses
import datetime
import enum
import typing

import attrs
import cattrs
from cattrs.preconf.json import make_converter
from marshmallow import Schema, ValidationError, fields, validate

class Artist(Schema):
    name = fields.Str(required=True, validate=validate.Length(min=2))
    email = fields.Email()

class Album(Schema):
    id = fields.UUID()
    released = fields.AwareDateTime()
    price = fields.Decimal(places=2, as_string=True)
    artists = fields.List(fields.Nested(Artist))

album = Album().load({"id": "12" * 16, "released": "1971-12-17T10:00+01:00", "price": "9.999", "artists": [{"name": "Bo"}]})
print(sorted(album.items()), Album().dumps(album, sort_keys=True))
try:
    Album().load({"id": "x", "price": "nan", "artists": [{"email": "no"}], "extra": 1})
except ValidationError as error:
    print(sorted(error.messages.items()))

class Kind(enum.Enum):
    CAT = "cat"

@attrs.define
class Pet:
    kind: Kind
    seen: datetime.datetime

@dataclasses.dataclass
class Box[T]:
    items: list[T]
    size: tuple[int, float] | None = None
    colour: typing.Literal["red", "blue"] = "red"

converter = make_converter()
box = converter.loads('{"items": [{"kind": "cat", "seen": "2020-01-02T03:04:05"}], "size": ["1", 2]}', Box[Pet])
print(box, converter.dumps(box, Box[Pet]))
try:
    converter.structure({"items": [{"kind": "dog"}], "colour": "green"}, Box[Pet])
except cattrs.ClassValidationError as error:
    print(cattrs.transform_error(error))
