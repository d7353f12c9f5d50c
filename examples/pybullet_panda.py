"""PyBullet's Panda picks and carries unknown objects, with no MuJoCo model. It needs pybullet."""

import numpy as np
import pybullet as p
import pybullet_data

from grasp_cert import Contacts, Controller, Observation, load_scene

PALM, JAWS, TOOL, STEP = 8, [9, 10], 11, 1 / 240
JAW = {"actuators": {"jaws": {"open": 0.04, "closed": 0, "stiffness": 30000}}}
LIMITS = {
    "certificate": {"crush_force": 60, "mu": 0.4, "mu_torsion": 0.004},
    "gate": {"grip_force": 5},
}
controller = Controller(load_scene({"fingers": {"left": JAW, "right": JAW}} | LIMITS))
p.connect(p.DIRECT)


def contacts(robot: int, thing: int) -> Contacts:
    points = [each for each in p.getContactPoints(robot, thing) if each[3] in JAWS]
    place, turn = p.getLinkState(robot, PALM)[4:6]
    axes = np.reshape(p.getMatrixFromQuaternion(turn), (3, 3))
    on_finger = [np.dot([c[9], c[10], c[12]], [c[7], c[11], c[13]]) for c in points]
    vectors = [np.subtract(c[6], place) for c in points], [c[7] for c in points], on_finger
    positions, normals, forces = np.reshape(vectors, (3, -1, 3)) @ axes
    fingers = [JAWS.index(each[3]) for each in points]
    return Contacts.from_arrays(positions, -normals, -forces, frame="palm", finger=fingers)


for seed in range(20):
    rng = np.random.default_rng(seed)
    p.resetSimulation()
    p.setGravity(0, 0, -9.81)
    p.loadURDF(f"{pybullet_data.getDataPath()}/plane.urdf")
    robot = p.loadURDF(f"{pybullet_data.getDataPath()}/franka_panda/panda.urdf", useFixedBase=True)
    for joint, angle in enumerate([0, 0.46, 0, -2.34, 0, 2.8, 0.785, 0, 0, 0.04, 0.04]):
        p.resetJointState(robot, joint, angle)
    x, y, z = half = rng.uniform(0.015, 0.03, 3)
    shape = p.createCollisionShape(p.GEOM_CYLINDER if seed % 2 else p.GEOM_BOX, y, half, 2 * z)
    thing = p.createMultiBody(rng.uniform(0.03, 0.4), shape, basePosition=[0.5, 0, z])
    p.changeDynamics(thing, -1, lateralFriction=rng.uniform(0.4, 1))
    controller.reset()
    controller.grasp()
    carried_for = peak = 0.0
    for tick in range(round(8 / STEP)):
        jaws = controller.step(Observation(tick * STEP, contacts(robot, thing)))["jaws"]
        carried_for += STEP * (controller.state.outcome == "held")
        way = (1 - np.cos(np.pi * min(carried_for / 2, 1))) / 2
        goal = [0.5, 0.15 * way**2, 0.025 + 0.2 * way]
        arm = p.calculateInverseKinematics(robot, TOOL, goal, [1, 0, 0, 0])[:7]
        p.setJointMotorControlArray(
            robot, [*range(7), *JAWS], p.POSITION_CONTROL, [*arm, jaws, jaws]
        )
        p.stepSimulation()
        peak = max(peak, controller.certificate.grip_force)
    height, verdict = p.getBasePositionAndOrientation(thing)[0][2], controller.certificate.verdict
    print(f"object {seed}: {height:.2f} m up, {verdict}, {peak:.0f} N at most")
