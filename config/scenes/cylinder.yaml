version: 1
extends: _hand.yaml
model: ../../urdf_mjcf/cylinder.xml
pull: [0, 20, 0]
