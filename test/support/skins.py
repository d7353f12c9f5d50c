"""Taxel arrays, as clouds and as a scene's skins."""

import numpy as np

from grasp_cert import Contacts, load_scene

NORMALS = np.array([[1.0, 0, 0], [-1.0, 0, 0]])
TOUCHING = {"thumb": 0.008, "index": 0.008}  # m; the pinch's pads are then on its block
OPEN = {"thumb": 0.0, "index": 0.0}


def taxel_pinch(force, rows, columns, drag=(0.0, 0.0, 0.0), width=0.016, **fields):
    """Two square pads on a 44 mm block, each with `force` and `drag` spread over its taxels."""
    ys, zs = (width * ((np.arange(count) + 0.5) / count - 0.5) for count in (columns, rows))
    grid = np.array([[0.0, y, z] for z in zs for y in ys])
    count = len(grid)
    normals = np.repeat(NORMALS, count, axis=0)
    positions = np.tile(grid, (2, 1)) - 0.022 * normals
    fields = {"mu": 0.5, "finger": np.repeat([0, 1], count)} | fields
    fields = {name: value for name, value in fields.items() if value is not None}
    return Contacts.from_arrays(positions, normals, (force * normals + drag) / count, **fields)


def skin_keys(**changes):
    """The pinch with a 4 × 4 skin on each pad, whose x is the world's y. It reads in mN."""

    def skin(link):
        side = {"thumb": 1, "index": -1}[link]
        grid = {"rows": 4, "columns": 4, "pitch": 0.004}
        grid |= {"centre": [0.01 * side, 0, 0], "normal": [side, 0, 0]}
        return {"link": link, "grid": grid, "x_axis": [0, 1, 0], "scale": 0.001} | changes

    return {"extends": "pinch", "skins": {"left": skin("thumb"), "right": skin("index")}}


def skinned_pinch(**changes):
    return load_scene(skin_keys(**changes))


def readings(force, drag=0.0, zero=0.0):
    """Both skins' numbers when each pad presses with `force`, and drags along y."""
    counts = zero + np.tile([1000 * drag / 16, 0, 1000 * force / 16], 16)
    return {"left": counts, "right": counts.copy()}
