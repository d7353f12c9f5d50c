"""Lockstep loops that already hold their object."""

import copy
from functools import cache

from grasp_cert.files.scene import load_scene
from grasp_cert.studies.lockstep import Lockstep


def scene_with(name, certificate=None, **gate):
    return load_scene(name).with_settings(certificate, gate)


@cache
def _held_simulator(name):
    loop = Lockstep(load_scene(name), 0.01)
    loop.grasp()
    return loop.sim


def holding(name, certificate=None, delay=0.01, **gate):
    """With the scene's own settings, a new controller takes over a grasp that was made only once."""
    if certificate or gate:
        loop = Lockstep(scene_with(name, certificate, **gate), delay)
        loop.grasp()
        return loop
    loop = Lockstep(copy.deepcopy(_held_simulator(name)), delay)
    loop.run(0.3)
    return loop


def true_grip(loop):
    """The largest normal force of any finger, straight from the simulator."""
    table = loop.contacts.table
    pressing = (table[:, 3:6] * table[:, 6:9]).sum(axis=1)
    return max(
        pressing[table[:, 16] == finger].sum() for finger in range(len(loop.sim.hand.fingers))
    )
