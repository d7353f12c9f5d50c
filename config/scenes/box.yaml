version: 1
extends: _hand.yaml
model: ../../urdf_mjcf/box.xml
pull: [0, 0, 9]
