version: 1
extends: _hand.yaml
model: ../../urdf_mjcf/sphere.xml
