# A five-servo hand before calibration: each servo may move only about 10°.
# `grasp-cert calibrate` starts from this file and writes your own.
version: 1
scene: cylinder
contacts: twin
board: {type: arduino, port: auto}
certificate: {crush_force: 10}  # N
servos:
  thumb: {channel: 0}
  index: {channel: 1}
  middle: {channel: 2}
  ring: {channel: 3}
  pinky: {channel: 4}
