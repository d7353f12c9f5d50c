"""Sensor faults. Each turns a true observation, and the last sound one, into what arrives."""

import math
from dataclasses import replace

from grasp_cert.core.contacts import FINGER

SPIKES = ("spike 3", "spike 8", "spike 1000", "spike on one pad")
LONGEST_SPIKE = 0.02  # s
CLOCK_JUMPS = {"clock ahead": 30.0, "clock back": -30.0}  # s, for good


def scaled(seen, factor, finger=None):
    """With the contacts' forces scaled, or the currents if those are all that the hand senses."""
    if seen.joints is None and seen.efforts:
        efforts = {
            name: effort * (factor if finger in (None, index) else 1)
            for index, (name, effort) in enumerate(seen.efforts.items())
        }
        return replace(seen, efforts=efforts)
    contacts = replace(seen.contacts, table=seen.contacts.table.copy())
    contacts.forces[... if finger is None else contacts.table[:, FINGER] == finger] *= factor
    return replace(seen, contacts=contacts)


def emptied(seen, _last=None):
    if seen.joints is None and seen.efforts:
        return replace(seen, efforts={})
    return replace(seen, contacts=replace(seen.contacts, table=seen.contacts.table[:0]))


FAULTS = {
    "empty": emptied,
    "all zero": lambda seen, _: scaled(seen, 0.0),
    "first pad zero": lambda seen, _: scaled(seen, 0.0, finger=0),
    "second pad zero": lambda seen, _: scaled(seen, 0.0, finger=1),
    "not a number": lambda seen, _: scaled(seen, math.nan),
    "spike 3": lambda seen, _: scaled(seen, 3.0),
    "spike 8": lambda seen, _: scaled(seen, 8.0),
    "spike 1000": lambda seen, _: scaled(seen, 1000.0),
    "spike on one pad": lambda seen, _: scaled(seen, 5.0, finger=0),
    "hung": lambda _, last: last,
    "silent": lambda *_: None,
    "stuck contacts": lambda seen, last: replace(seen, contacts=last.contacts),
    "stuck stamp": lambda seen, last: replace(seen, time=last.time, joints_time=None),
    **dict.fromkeys(CLOCK_JUMPS, lambda seen, _: seen),
}
