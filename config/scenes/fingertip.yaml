# A grasp that fingertip sensors see whole. Joint stops shorten the tendons' travel.
version: 1
extends: _hand.yaml
model: ../../urdf_mjcf/fingertip.xml
stand: {body: stand, withdraw: [0, 0, -0.015], delay: 1.0}
fingers:
  thumb:
    bodies: [thumb_proximal]
    tip: thumb_tip
    actuators: {thumb: {open: 0.1295, closed: 0.1035, stiffness: 150, spring: 1000}}
  index:
    bodies: [index_proximal]
    tip: index_tip
    actuators: {index: {open: 0.1295, closed: 0.1105, stiffness: 150, spring: 1000}}
  middle:
    bodies: [middle_proximal]
    tip: middle_tip
    actuators: {middle: {open: 0.1295, closed: 0.1035, stiffness: 150, spring: 1000}}
  ring:
    bodies: [ring_proximal]
    tip: ring_tip
    actuators: {ring: {open: 0.1295, closed: 0.1035, stiffness: 150, spring: 1000}}
  pinky:
    bodies: [pinky_proximal]
    tip: pinky_tip
    actuators: {pinky: {open: 0.1295, closed: 0.1105, stiffness: 150, spring: 1000}}
certificate: {crush_force: 1.5, assumed_load: 0.12, tension_per_force: 8}
gate: {grip_force: 0.45, least_force: 0.3, seating: 0, max_squeeze: 0.3}
pull: [0, 0.06, 0]
