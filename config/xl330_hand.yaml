# The five-finger hand on Dynamixel XL330-M288s, which need no Arduino and no shunts.
# `grasp-cert calibrate` finds the pulses, and adds each servo's `baseline`.
version: 1
scene: cylinder
contacts: current
board: {type: dynamixel, baud: 1000000}
certificate: {assumed_load: 0.6, crush_force: 10}  # N; the load is a 60 g egg at rest
servos:
  thumb: {channel: 1, direction: -1, open_pulse: 2290, closed_pulse: 610}
  index: {channel: 2, direction: 1, open_pulse: 620, closed_pulse: 2300}
  middle: {channel: 3, direction: 1, open_pulse: 640, closed_pulse: 2320}
  ring: {channel: 4, direction: -1, open_pulse: 2270, closed_pulse: 590}
  pinky: {channel: 5, direction: 1, open_pulse: 600, closed_pulse: 2280}
