# What the controller is told in `grasp-cert trials --picks`. It says nothing of the object.
version: 1
model: ../../urdf_mjcf/picks_jaws.xml
fingers:
  first: {bodies: [first], actuators: {first: {open: 0, closed: 0.025}}}
  second: {bodies: [second], actuators: {second: {open: 0, closed: 0.025}}}
certificate: {crush_force: 40, energy_budget: 1, mu_torsion: 0.004}
gate: {grip_force: 2}
