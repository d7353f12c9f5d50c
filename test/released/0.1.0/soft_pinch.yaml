# Two soft pads on a 44 mm block, and the forces that give enough twist resistance.
version: 1
origin: [0, 0, 0]
torque_length: 0.06
cone_edges: 8
contacts:
  - {position: [0.022, 0, 0], normal: [-1, 0, 0], mu: 1.0, mu_torsion: 0.003}
  - {position: [-0.022, 0, 0], normal: [1, 0, 0], mu: 1.0, mu_torsion: 0.003}
task:
  window: {quality: 0.04, crush_force: 15, energy_budget: 0.0185, pad_radius: 0.012, pad_modulus: 800000}
