# The five-finger hand, which the cylinder, box and sphere scenes extend.
version: 1
object: object
servo: sg90
stand: {body: stand, withdraw: [0, -0.11, 0], delay: 0.02}
fingers:
  thumb:
    bodies: [thumb_proximal]
    tip: thumb_tip
    actuators: {thumb: {open: 0.1295, closed: 0.0871, stiffness: 600, spring: 1000}}
  index:
    bodies: [index_proximal]
    tip: index_tip
    actuators: {index: {open: 0.1295, closed: 0.0871, stiffness: 600, spring: 1000}}
  middle:
    bodies: [middle_proximal]
    tip: middle_tip
    actuators: {middle: {open: 0.1295, closed: 0.0871, stiffness: 600, spring: 1000}}
  ring:
    bodies: [ring_proximal]
    tip: ring_tip
    actuators: {ring: {open: 0.1295, closed: 0.0871, stiffness: 600, spring: 1000}}
  pinky:
    bodies: [pinky_proximal]
    tip: pinky_tip
    actuators: {pinky: {open: 0.1295, closed: 0.0871, stiffness: 600, spring: 1000}}
certificate: {mu: 0.8, mu_torsion: 0.003, crush_force: 10, energy_budget: 0.5, tendon_stiffness: 1000}
gate: {grip_force: 1.5, seating: 0.2, max_squeeze: 0.22}
pull: [0, 0, 18]
