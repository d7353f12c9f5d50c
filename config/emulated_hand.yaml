# A hand with a force resistor on each fingertip. Try it with `hand --emulate --config`.
version: 1
scene: fingertip
contacts: fsr
limits: {stall_force: 1.7, sustained_effort: 0.7}
certificate: {crush_force: 1.5}
servos:
  thumb: {channel: 0, direction: -1, open_pulse: 2100, closed_pulse: 900}
  index: {channel: 1, direction: 1, open_pulse: 850, closed_pulse: 2050}
  middle: {channel: 2, direction: 1, open_pulse: 900, closed_pulse: 2100}
  ring: {channel: 3, direction: -1, open_pulse: 2150, closed_pulse: 950}
  pinky: {channel: 4, direction: 1, open_pulse: 880, closed_pulse: 2080}
sensors:
  thumb: {pin: 0, error: 0.15, threshold: 0.1, curve: [[21, 0], [351, 0.5], [684, 2], [930, 10]]}
  index: {pin: 1, error: 0.15, threshold: 0.1, curve: [[21, 0], [351, 0.5], [684, 2], [930, 10]]}
  middle: {pin: 2, error: 0.15, threshold: 0.1, curve: [[21, 0], [351, 0.5], [684, 2], [930, 10]]}
  ring: {pin: 3, error: 0.15, threshold: 0.1, curve: [[21, 0], [351, 0.5], [684, 2], [930, 10]]}
  pinky: {pin: 4, error: 0.15, threshold: 0.1, curve: [[21, 0], [351, 0.5], [684, 2], [930, 10]]}
