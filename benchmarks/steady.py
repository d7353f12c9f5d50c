"""a steady Certifier.update, against an earlier release on the same recorded clouds (median)"""

import pickle
import subprocess
import sys
import tempfile

import numpy as np
from support.grasps import recorded_grasp

from benchmarks.release import COMMIT, both_versions
from benchmarks.report import show
from benchmarks.tick import steady_ticks

SCENES = ("box", "cylinder", "fingertip", "pinch", "sphere")
TURN = 100  # ticks; the two take turns, so that a change in the computer's speed meets both
PLAYER = f"""
import pickle, sys, time
from grasp_cert import Certifier, Contacts
clouds = [Contacts(*parts) for parts in pickle.load(open(sys.argv[1], "rb"))]
certifier = Certifier()
for first in map(int, sys.stdin):
    times = []
    for tick, contacts in enumerate(clouds[first : first + {TURN}], first):
        began = time.perf_counter()
        certifier.update(contacts, 0.002 * tick)
        times.append(time.perf_counter() - began)
    print(*times, flush=True)
"""


def medians(scene: str, versions: dict[str, dict]) -> list[float]:
    ticks = recorded_grasp(scene)
    with tempfile.NamedTemporaryFile() as file:
        pickle.dump([(each.table, each.given, each.frame) for each in ticks], file)
        file.flush()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        command = [sys.executable, "-c", PLAYER, file.name]
        players = {
            subprocess.Popen(command, **pipes, **options): [] for options in versions.values()
        }
        for first in range(0, len(ticks), TURN):
            for player, times in players.items():
                print(first, file=player.stdin, flush=True)
                times += map(float, player.stdout.readline().split())
        for player in players:
            player.communicate()
    steady = steady_ticks(np.array(list(map(len, ticks))))
    return [1e6 * np.median(np.array(times)[steady]) for times in players.values()]


def run() -> None:
    with both_versions() as versions:
        found = [(scene, *medians(scene, versions)) for scene in SCENES]
    rows = [(scene, f"{old:.0f}", f"{new:.0f}", f"{new / old:.2f}") for scene, old, new in found]
    show(("Scene", f"{COMMIT}, µs", "Now, µs", "Ratio"), rows)
