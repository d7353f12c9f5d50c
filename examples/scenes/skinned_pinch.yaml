# The shipped pinch with a three-axis skin on each pad; see docs/how-to/sensors.md.
extends: pinch
skins:
  left:
    link: thumb
    grid: {rows: 4, columns: 4, pitch: 0.004, centre: [0.01, 0, 0], normal: [1, 0, 0]}
    x_axis: [0, 1, 0]
    scale: 0.001    # N for each count
    zero: tare      # measure it while the hand is open
  right:
    link: index
    grid: {rows: 4, columns: 4, pitch: 0.004, centre: [-0.01, 0, 0], normal: [-1, 0, 0]}
    x_axis: [0, 1, 0]
    scale: 0.001
    zero: tare
certificate: {mu: 0.5}
