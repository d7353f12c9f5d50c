version: 1
scene: fingertip
contacts: fsr
latency: 0.08
board: {type: arduino, port: auto, hold_time: 3.0, bus: 1, address: 64, oscillator: 25000000.0}
limits: {slew: 600.0, stagger: 0.15, stall_time: 5.0, stall_force: 1.7, stall_stretch: 0.013,
  sustained_effort: 0.7}
servos:
  thumb: {channel: 0, direction: -1, open_pulse: 2100, closed_pulse: 900, horn_radius: 0.0135,
    pulse_per_degree: 10.555555555555555}
  index: {channel: 1, direction: 1, open_pulse: 850, closed_pulse: 2050, horn_radius: 0.0135,
    pulse_per_degree: 10.555555555555555}
  middle: {channel: 2, direction: 1, open_pulse: 900, closed_pulse: 2100, horn_radius: 0.0135,
    pulse_per_degree: 10.555555555555555}
  ring: {channel: 3, direction: -1, open_pulse: 2150, closed_pulse: 950, horn_radius: 0.0135,
    pulse_per_degree: 10.555555555555555}
  pinky: {channel: 4, direction: 1, open_pulse: 880, closed_pulse: 2080, horn_radius: 0.0135,
    pulse_per_degree: 10.555555555555555}
sensors:
  thumb:
    pin: 0
    curve:
    - [21.0, 0.0]
    - [351.0, 0.5]
    - [684.0, 2.0]
    - [930.0, 10.0]
    error: 0.15
    threshold: 0.1
  index:
    pin: 1
    curve:
    - [21.0, 0.0]
    - [351.0, 0.5]
    - [684.0, 2.0]
    - [930.0, 10.0]
    error: 0.15
    threshold: 0.1
  middle:
    pin: 2
    curve:
    - [21.0, 0.0]
    - [351.0, 0.5]
    - [684.0, 2.0]
    - [930.0, 10.0]
    error: 0.15
    threshold: 0.1
  ring:
    pin: 3
    curve:
    - [21.0, 0.0]
    - [351.0, 0.5]
    - [684.0, 2.0]
    - [930.0, 10.0]
    error: 0.15
    threshold: 0.1
  pinky:
    pin: 4
    curve:
    - [21.0, 0.0]
    - [351.0, 0.5]
    - [684.0, 2.0]
    - [930.0, 10.0]
    error: 0.15
    threshold: 0.1
