version: 1
extends: jaws.yaml
model: ../../urdf_mjcf/picks_tripod.xml
fingers:
  first: {bodies: [first], actuators: {first: {open: 0, closed: 0.025}}}
  second: {bodies: [second], actuators: {second: {open: 0, closed: 0.025}}}
  third: {bodies: [third], actuators: {third: {open: 0, closed: 0.025}}}
