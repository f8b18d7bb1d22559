"""Small objects with overloaded operators: traces rays among spheres."""

import math


class Vector:
    def __init__(self, x: float, y: float, z: float) -> None:
        self.x, self.y, self.z = x, y, z

    def __add__(self, other: Vector) -> Vector:
        return Vector(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: Vector) -> Vector:
        return Vector(self.x - other.x, self.y - other.y, self.z - other.z)

    def __mul__(self, factor: float) -> Vector:
        return Vector(self.x * factor, self.y * factor, self.z * factor)

    def dot(self, other: Vector) -> float:
        return self.x * other.x + self.y * other.y + self.z * other.z

    def unit(self) -> Vector:
        return self * (1 / math.sqrt(self.dot(self)))


class Sphere:
    __slots__ = ("centre", "radius")

    def __init__(self, centre: Vector, radius: float = 0.9) -> None:
        self.centre = centre
        self.radius = radius

    def distance(self, origin: Vector, direction: Vector) -> float:
        offset = self.centre - origin
        along = offset.dot(direction)
        depth = self.radius**2 - offset.dot(offset) + along * along
        return along - math.sqrt(depth) if depth > 0 and along > 0 else math.inf


SPHERES = [Sphere(Vector(n * 2 - 6, n % 3 - 1, 6 + n % 2)) for n in range(7)]
LIGHT = Vector(1, 2, -1).unit()


def brightness(origin: Vector, direction: Vector, bounces: int = 3) -> float:
    distance, sphere = min(((s.distance(origin, direction), s) for s in SPHERES), key=lambda hit: hit[0])
    if distance == math.inf or not bounces:
        return abs(direction.y) / 4
    point = origin + direction * distance
    normal = (point - sphere.centre).unit()
    reflected = direction - normal * (2 * direction.dot(normal))
    return max(0.0, normal.dot(LIGHT)) + brightness(point, reflected, bounces=bounces - 1) / 2


eye = Vector(0, 0, 0)
pixels = [brightness(eye, Vector(x / 130, y / 260, 1).unit()) for x in range(-130, 130) for y in range(-110, 110)]
print(round(sum(pixels), 3))
