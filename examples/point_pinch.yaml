# Two hard fingertips cannot resist twist. With the object given, `check` says where a third helps.
version: 1
units: mm
torque_length: 60
contacts:
  - {position: [22, 0, 0], normal: [-1, 0, 0], mu: 1.0}
  - {position: [-22, 0, 0], normal: [1, 0, 0], mu: 1.0}
object: {shape: box, size: [44, 44, 44]}
