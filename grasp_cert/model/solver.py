"""The solver settings under which MuJoCo's friction means what the certificate's does."""

from typing import NamedTuple

import mujoco

LEAST_IMPRATIO = 100.0
LEAST_ITERATIONS = 30
LONGEST_TIMESTEP = 0.002  # s


class Correction(NamedTuple):
    """A setting that should change."""

    setting: str
    value: str  # that it should have, in words
    reason: str
    options: dict[str, float]  # the fields of mjOption that do it

    def apply(self, model: mujoco.MjModel) -> None:
        for name, value in self.options.items():
            setattr(model.opt, name, value)


def friction_corrections(model: mujoco.MjModel) -> list[Correction]:
    """What makes contacts slip early or creep in this model."""
    options = model.opt
    found = []
    if options.cone != mujoco.mjtCone.mjCONE_ELLIPTIC:
        reason = "a pyramidal one slips at 0.71 of μ on a diagonal"
        elliptic = {"cone": mujoco.mjtCone.mjCONE_ELLIPTIC}
        found.append(Correction("cone", "elliptic", reason, elliptic))
    if options.impratio < LEAST_IMPRATIO:
        reason = f"at {options.impratio:g} a held object creeps"
        stiffer = {"impratio": LEAST_IMPRATIO}
        found.append(Correction("impratio", f"{LEAST_IMPRATIO:g}", reason, stiffer))
    if options.iterations < LEAST_ITERATIONS or options.solver != mujoco.mjtSolver.mjSOL_NEWTON:
        newton = {
            "solver": mujoco.mjtSolver.mjSOL_NEWTON,
            "iterations": max(options.iterations, LEAST_ITERATIONS),
            "ls_iterations": max(options.ls_iterations, LEAST_ITERATIONS),
        }
        value = f"Newton with at least {LEAST_ITERATIONS} iterations"
        found.append(Correction("the solver", value, "forces must converge", newton))
    return found


def make_sound(model: mujoco.MjModel) -> list[str]:
    """Correct a model of our own in memory. Returns what changed, in words."""
    # Newer MuJoCo does this by default. Without it a flat mesh pad touches at one wandering point.
    model.opt.enableflags |= int(getattr(mujoco.mjtEnableBit, "mjENBL_MULTICCD", 0))
    corrections = friction_corrections(model)
    if model.opt.timestep > LONGEST_TIMESTEP:
        shorter = {"timestep": LONGEST_TIMESTEP}
        reason = "contacts must come at 500 Hz"
        corrections.append(Correction("timestep", f"{LONGEST_TIMESTEP:g} s", reason, shorter))
    for correction in corrections:
        correction.apply(model)
    return [f"{each.setting} is now {each.value}, because {each.reason}" for each in corrections]
