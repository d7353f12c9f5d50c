"""Grasps and their wrenches, written without the code under test."""

from functools import cache

import numpy as np

from grasp_cert import Contacts
from grasp_cert.files.scene import load_scene
from grasp_cert.studies.lockstep import Lockstep

NOTHING = Contacts.from_arrays([], [], [])


def wrenches_of(positions, normals, mu, mu_torsion=0.0, length=0.06, edges=8):
    rows = []
    frictions = np.broadcast_to(
        np.transpose(np.broadcast_arrays(mu, mu_torsion)), (len(positions), 2)
    )
    for position, normal, (slide, twist) in zip(positions, normals, frictions, strict=True):
        normal = normal / np.linalg.norm(normal)
        first = np.cross(normal, [1, 0, 0] if abs(normal[0]) < 0.9 else [0, 1, 0])
        first /= np.linalg.norm(first)
        angles = np.arange(edges)[:, None] * 2 * np.pi / edges
        forces = normal + slide * (
            np.cos(angles) * first + np.sin(angles) * np.cross(normal, first)
        )
        rows += np.hstack([forces, np.cross(position, forces) / length]).tolist()
        for torsion in (twist, -twist) if twist else ():
            rows.append([*normal, *(np.cross(position, normal) + torsion * normal) / length])
    return np.array(rows)


def loaded_wrenches(contacts):
    """Wrenches of the contacts that the hand loads, from a table with every column given."""
    table = contacts.table
    rows = table[((table[:, 3:6] * table[:, 6:9]).sum(axis=1) > 0.05) & (table[:, 16] != -2)]
    return wrenches_of(rows[:, :3], rows[:, 3:6], rows[:, 10], rows[:, 11])


def random_grasp(rng, count):
    """Positions on a 30 mm sphere, and normals that point roughly at its centre."""
    outward = rng.normal(size=(count, 3))
    outward /= np.linalg.norm(outward, axis=1, keepdims=True)
    normals = -outward + 0.2 * rng.normal(size=(count, 3))
    return 0.03 * outward, normals / np.linalg.norm(normals, axis=1, keepdims=True)


def ring_grasp(count):
    """Evenly spaced round a cylinder: in two rings from eight contacts on."""
    rings = [-0.015, 0.015] if count >= 8 else [0.0]
    angles = np.arange(count // len(rings)) * 2 * np.pi * len(rings) / count
    outward = np.array([[np.cos(a), np.sin(a), 0.0] for _ in rings for a in angles])
    return 0.03 * outward + np.outer(np.repeat(rings, len(angles)), [0, 0, 1]), -outward


def box_grasp():
    """Two flat pads with a contact at each corner."""
    positions = np.array(
        [[x, y, z] for x in (-0.022, 0.022) for y in (-0.01, 0.01) for z in (-0.01, 0.01)]
    )
    return positions, -np.sign(positions) * [1, 0, 0]


def pinch(force=3.0, drag=(0.0, 0.0, 0.0), **fields):
    """Two soft pads on a 44 mm block. Each also applies the tangential force `drag`."""
    normals = np.array([[1.0, 0, 0], [-1.0, 0, 0]])
    fields = {"mu": 0.5, "mu_torsion": 0.003, "finger": [0, 1]} | fields
    fields = {name: value for name, value in fields.items() if value is not None}
    return Contacts.from_arrays(-0.022 * normals, normals, force * normals + drag, **fields)


def followed(certifier, clouds, rate=100, start=1.0):
    """The certificate of each cloud, when they come at this rate."""
    return [certifier.update(cloud, start + k / rate) for k, cloud in enumerate(clouds)]


@cache
def recorded_grasp(scene):
    """Every tick's contacts while the gated hand closes, holds, is pulled, and releases."""
    loop, ticks = Lockstep(load_scene(scene)), []

    def run(duration):
        loop.run(duration, lambda: ticks.append(loop.contacts))

    loop.controller.grasp()
    run(4.0)
    for share in np.linspace(0, 1, 100):
        loop.sim.disturbance[:3] = share * np.array(loop.sim.scene.pull)
        run(0.02)
    loop.sim.disturbance[:] = 0
    run(2.0)
    loop.controller.release()
    run(1.0)
    return ticks
