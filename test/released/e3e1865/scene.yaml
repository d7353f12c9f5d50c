version: 1
model: ../../../urdf_mjcf/arm.xml
object: object
fingers:
  left:
    bodies: [left]
    actuators: {jaws: {open: 0, closed: 0.035}}
  right:
    bodies: [right]
    actuators: {jaws: {open: 0, closed: 0.035}}
certificate: {crush_force: 20}
gate: {grip_force: 2}
pull: [0, 0, 0]
carry:
  - {duration: 1.5, to: {lift: 0.1}}
  - {duration: 0.5}
  # Out and back along the pads, at up to 1 g.
  - {duration: 0.485, to: {swing: 0.4}}
  - {duration: 0.485, to: {swing: 0}}
  - {duration: 0.5}
  - {duration: 1.5, to: {roll: 3.1416}}
  - {duration: 1.5, to: {lift: -0.001}}
palm: palm
opening: {open: 0.074, closed: 0.004}
