"""Wrenches in words."""

from collections.abc import Sequence

_AXES = {3: ("x", "y", "z"), 6: ("x", "y", "z", "x", "y", "z")}
NOTABLE = 0.6  # of the largest component


def describe(wrench: Sequence[float]) -> str:
    """The main parts of a planar or spatial wrench, such as "twist about x" or "force along -y"."""
    forces = 2 if len(wrench) == 3 else 3
    order = sorted(range(len(wrench)), key=lambda k: -abs(wrench[k]))
    words = [
        f"force along {'+' if wrench[k] > 0 else '-'}{_AXES[len(wrench)][k]}"
        if k < forces
        else f"twist about {_AXES[len(wrench)][k]}"
        for k in order[:2]
        if abs(wrench[k]) >= NOTABLE * abs(wrench[order[0]])
    ]
    return " with ".join(words)
