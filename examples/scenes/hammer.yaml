# The gripper of examples/hammer.py. It says nothing of the hammer.
version: 1
model: hammer.xml
palm: palm
fingers:
  left: {bodies: [left], actuators: {left: {open: 0, closed: 0.025}}}
  right: {bodies: [right], actuators: {right: {open: 0, closed: 0.025}}}
certificate: {crush_force: 20, energy_budget: 1}
gate: {grip_force: 3}
