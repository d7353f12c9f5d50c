# The recommended build: five SG90s, each with a shunt. It is the hand that `--emulate` builds.
# `grasp-cert calibrate` finds the pulses and the pins, and adds each servo's `baseline`.
version: 1
scene: cylinder
contacts: current
certificate: {assumed_load: 0.6, crush_force: 10}  # N; the load is a 60 g egg at rest
servos:
  thumb: {channel: 0, shunt_pin: 0, direction: -1, open_pulse: 2290, closed_pulse: 610}
  index: {channel: 1, shunt_pin: 1, direction: 1, open_pulse: 620, closed_pulse: 2300}
  middle: {channel: 2, shunt_pin: 2, direction: 1, open_pulse: 640, closed_pulse: 2320}
  ring: {channel: 3, shunt_pin: 3, direction: -1, open_pulse: 2270, closed_pulse: 590}
  pinky: {channel: 4, shunt_pin: 4, direction: 1, open_pulse: 600, closed_pulse: 2280}
