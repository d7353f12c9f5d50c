# An SO-101's gripper, as the last joint of one forward controller. See docs/how-to/real-grippers.md.
version: 1
fingers:
  jaw:
    actuators:
      gripper: {open: 0.8, closed: -0.15, stiffness: 250}  # rad, and N at the tip for each rad
certificate: {crush_force: 20, energy_budget: 1}
gate: {grip_force: 4, latency: 0.12}
