"""Wrenches in words."""

from collections.abc import Sequence

NOTABLE = 0.6  # of the largest component


def _words(forces: str, twists: str) -> list[tuple[str, str]]:
    """For each component, when negative and when positive."""
    along = [(f"force along -{axis}", f"force along +{axis}") for axis in forces]
    return along + [(f"twist about {axis}", f"twist about {axis}") for axis in twists]


_WORDS = {3: _words("xy", "z"), 6: _words("xyz", "xyz")}


def describe(wrench: Sequence[float], sign: float = 1.0) -> str:
    """The main parts of a planar or spatial wrench, such as "twist about x" or "force along -y"."""
    sizes = list(map(abs, wrench))
    words = _WORDS[len(wrench)]
    first, second = sorted(range(len(sizes)), key=sizes.__getitem__, reverse=True)[:2]
    main = words[first][sign * wrench[first] > 0]
    if sizes[second] < NOTABLE * sizes[first]:
        return main
    return f"{main} with {words[second][sign * wrench[second] > 0]}"
