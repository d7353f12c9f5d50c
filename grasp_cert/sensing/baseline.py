"""What each channel reads while the hand is empty: its zero and its noise.

A channel is one row of a table: the n-th of those with the same `finger` and `link`, which make a pad.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from grasp_cert.core.arrays import Floats, Integers
from grasp_cert.core.contacts import (
    ENVIRONMENT,
    FINGER,
    FORCE,
    LINK,
    MAX_POINTS,
    NORMAL,
    UNLABELLED,
)

FORCES = slice(FORCE, FORCE + 3)
NORMALS = slice(NORMAL, NORMAL + 3)
LINKS = 2**32  # more than any label


class Baseline(NamedTuple):
    """What each channel read at rest, in the order of `keys`."""

    keys: Integers
    offsets: Floats  # (n, 3), N
    normals: Floats  # (n, 3)
    noise: Floats  # N: the standard deviation of the noisiest axis
    repeating: Floats  # (n, 3): the chance that an axis reads the same twice running
    pad_sizes: Integers  # the channels in its pad
    pad_spreads: Floats  # N by which two offsets of its pad may differ

    def find(self, keys: Integers) -> tuple[Integers, np.ndarray]:
        """Where each of these channels is, and whether it is here at all."""
        places = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return places, self.keys[places] == keys


def channel_keys(table: Floats) -> Integers:
    """A number for each row. Those of one pad are the same when divided by MAX_POINTS."""
    pads = ((table[:, FINGER] - UNLABELLED) * LINKS + table[:, LINK]).astype(np.int64)
    order = np.argsort(pads, kind="stable")
    places = np.empty_like(pads)
    places[order] = np.arange(len(pads)) - np.searchsorted(pads[order], pads[order])
    return pads * MAX_POINTS + places


def measure_baseline(tables: Sequence[Floats]) -> Baseline:
    """From several clouds of an empty hand. A channel that a cloud leaves out read zero then."""
    tables = [table[table[:, FINGER] != ENVIRONMENT] for table in tables]
    each_keys = [channel_keys(table) for table in tables]
    keys = np.unique(np.concatenate(each_keys))
    forces = np.zeros((len(tables), len(keys), 3))
    normals = np.zeros((len(keys), 3))
    for sample, (table, own_keys) in enumerate(zip(tables, each_keys, strict=True)):
        places = np.searchsorted(keys, own_keys)
        forces[sample, places] = table[:, FORCES]
        normals[places] = table[:, NORMALS]
    offsets = forces.mean(axis=0)
    repeats = (np.diff(forces, axis=0) == 0).sum(axis=0)
    noise = forces.std(axis=0).max(axis=1, initial=0.0)
    _, firsts, pads, sizes = np.unique(
        keys // MAX_POINTS, return_index=True, return_inverse=True, return_counts=True
    )
    # A few samples often understate one channel's noise, and seldom a whole pad's.
    noise = np.maximum(noise, (np.bincount(pads, noise) / sizes)[pads])
    ranges = np.maximum.reduceat(offsets, firsts) - np.minimum.reduceat(offsets, firsts)
    spreads = np.linalg.norm(ranges, axis=1)
    repeating = (repeats + 2) / (len(tables) + 1)
    return Baseline(keys, offsets, normals, noise, repeating, sizes[pads], spreads[pads])
