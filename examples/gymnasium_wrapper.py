"""A gymnasium wrapper that lets the controller work a policy's gripper, at the physics' own rate.

It suits gymnasium-robotics' MuJoCo environments, whose last action is the gripper's. Run as a script,
it plays FetchPickAndPlace, which needs gymnasium-robotics.
"""

from typing import Any

import gymnasium
import mujoco
import numpy as np

from grasp_cert import Controller, MujocoHand, Scene, load_scene


class CertifiedGrip(gymnasium.Wrapper):
    """A negative gripper action asks for a grasp, and a positive one for a release.

    `info` gains the `certificate`, and the `outcome` of the last request.
    """

    def __init__(self, env: gymnasium.Env, scene: Scene) -> None:
        super().__init__(env)
        self._world: Any = env.unwrapped
        self._hand = MujocoHand(self._world.model, self._world.data, scene)
        self._controller = Controller(scene)
        self._world._mujoco_step = self._step_the_physics
        self._commands: dict[str, float] = {}
        self._wish = 0.0

    def reset(self, **options: Any) -> tuple[Any, dict[str, Any]]:
        observation, info = self.env.reset(**options)
        self._controller.reset()
        self._commands = self._controller.step(self._hand.read())
        self._wish = 0.0
        return observation, self._with_verdict(info)

    def step(self, action: np.ndarray) -> tuple[Any, ...]:
        wish = np.sign(action[-1])
        if wish and wish != self._wish:
            (self._controller.grasp if wish < 0 else self._controller.release)()
            self._wish = wish
        *results, info = self.env.step(action)
        return *results, self._with_verdict(info)

    def _step_the_physics(self, _: np.ndarray) -> None:
        for _ in range(self._world.n_substeps):
            self._hand.write(self._commands)  # over what the environment made of the action
            mujoco.mj_step(self._world.model, self._world.data)
            self._commands = self._controller.step(self._hand.read())

    def _with_verdict(self, info: dict[str, Any]) -> dict[str, Any]:
        controller = self._controller
        return info | {"certificate": controller.certificate, "outcome": controller.state.outcome}


def fetch_scene(model: str) -> Scene:
    names = {side: f"robot0:{side}_gripper_finger" for side in "lr"}
    ends = {"open": 0.033, "closed": 0}  # m; the block's faces are at 0.025
    fingers = {
        side: {"bodies": f"{name}_link", "actuators": {f"{name}_joint": ends}}
        for side, name in names.items()
    }
    limits = {"crush_force": 100, "energy_budget": 2}
    keys = {"model": model, "object": "object0", "fingers": fingers, "certificate": limits}
    return load_scene(keys | {"gate": {"grip_force": 50, "max_grip": 58, "stiffest_contact": 1e6}})


def scripted(seen: dict[str, np.ndarray], info: dict[str, Any], last: np.ndarray) -> np.ndarray:
    """Come down on the block and grasp it. Once it is held, lift it and carry it with no jerk."""
    if info["outcome"] == "held":
        to_goal = seen["desired_goal"] - seen["achieved_goal"]
        to_goal[2] += 0.02 if np.hypot(*to_goal[:2]) > 0.02 else 0
        is_aloft = seen["achieved_goal"][2] > 0.428
        wanted = (
            10 * to_goal if is_aloft or np.linalg.norm(to_goal) < 0.03 else np.array([0, 0, 0.2])
        )
        wanted /= max(np.linalg.norm(wanted) / 0.4, 1)
        return np.r_[last[:3] + np.clip(wanted - last[:3], -0.03, 0.03), -1]
    to_block = seen["observation"][6:9]
    above = [0, 0, 0.06] if np.hypot(*to_block[:2]) > 0.004 else 0
    is_there = np.linalg.norm(to_block) < 0.015
    return np.r_[np.clip(15 * (to_block + above), -1, 1), -1 if is_there else 1]


if __name__ == "__main__":
    import gymnasium_robotics

    gymnasium.register_envs(gymnasium_robotics)
    plain = gymnasium.make("FetchPickAndPlace-v4", max_episode_steps=100)
    env = CertifiedGrip(plain, fetch_scene(plain.unwrapped.fullpath))
    for seed in range(20):
        seen, info = env.reset(seed=seed)
        action, is_over = np.zeros(4), False
        while not is_over:
            action = scripted(seen, info, action)
            seen, _, _, is_over, info = env.step(action)
        print(f"episode {seed}: success {info['is_success']:g}, {info['certificate'].verdict}")
