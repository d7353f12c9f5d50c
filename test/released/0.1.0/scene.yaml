version: 1
extends: pinch
certificate: {crush_force: 8, deformable: no, energy_budget: 2e-1}
gate: {gate: on, grip_force: 4}
pull: [0, 5, 0]
