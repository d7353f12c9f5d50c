# One servo and one jaw, like the SO-101's gripper. The fixed jaw is part of the palm.
version: 1
model: ../../urdf_mjcf/hinged_jaw.xml
object: object
stand: {body: stand, withdraw: [0, 0, -0.007], delay: 1.0}
fingers:
  jaw:
    bodies: [jaw]
    actuators: {gripper: {open: 0, closed: 0.0735, stiffness: 4000, spring: 3000}}
certificate: {mu: 0.5, mu_torsion: 0.003, crush_force: 20, energy_budget: 0.5, force_per_tension: 1.3, hold_per_tension: 0.7}
gate: {grip_force: 5, grip_tension: 6}
pull: [0, 4, 0]
