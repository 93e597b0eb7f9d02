"""Every way that dice can fall, found by running a rule again and again."""

from fractions import Fraction


class _Needs(Exception):
    def __init__(self, sides):
        self.sides = sides


class _Replay:
    def __init__(self, faces):
        self.faces = iter(faces)

    def roll(self, count, sides):
        faces = tuple(next(self.faces, None) for _ in range(count))
        if None in faces:
            raise _Needs(sides)
        return faces


def outcomes(rule, faces=(), chance=Fraction(1)):
    """Each result of `rule(dice)`, with its chance."""
    try:
        yield rule(_Replay(faces)), chance
    except _Needs as needed:
        for face in range(1, needed.sides + 1):
            yield from outcomes(rule, (*faces, face), chance / needed.sides)


def mean_of(rule):
    """For a rule that gives a number, or true or false."""
    return float(sum(result * chance for result, chance in outcomes(rule)))
