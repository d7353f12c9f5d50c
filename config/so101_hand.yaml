# The SO-101's gripper, as lerobot sets it up. No other servo on the bus is touched.
# `grasp-cert calibrate` finds the pulses, and adds the `baseline`.
version: 1
scene: hinged_jaw
contacts: current
board: {type: feetech}
limits: {stall_stretch: 0.009}
certificate: {assumed_load: 0.6, crush_force: 20}  # N; the load is a 60 g egg at rest
servos:
  gripper: {channel: 6, linkage: jaw, direction: -1, horn_radius: 0.07, torque: 0.9, open_pulse: 2135, closed_pulse: 1500}
