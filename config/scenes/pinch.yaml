version: 1
model: ../../urdf_mjcf/pinch.xml
object: object
servo: sg90
stand: {body: stand, withdraw: [0, 0, -0.012]}
fingers:
  # Two 1000 N/m tendons in series squeeze the block.
  thumb:
    bodies: [thumb]
    actuators: {thumb: {open: 0.1, closed: 0.0576, stiffness: 520, spring: 1000}}
  index:
    bodies: [index]
    actuators: {index: {open: 0.1, closed: 0.0576, stiffness: 520, spring: 1000}}
certificate:
  {mu: 0.5, mu_torsion: 0.003, crush_force: 10, energy_budget: 0.15, tendon_stiffness: 1000, tension_per_force: 1.03}
gate: {grip_force: 5}
pull: [0, 7.5, 0]
