# An example of a ROS parameter file. Copy it, add your values, and pass it as `--params FILE` or
# `params:=FILE`. A value here overrides the scene file's; docs/reference/parameters.md lists them all.
/**/sim_node:
  ros__parameters:
    rate: 500.0

/**/certificate_node:
  ros__parameters:
    timeout: 0.1

/**/gripper_node:
  ros__parameters:
    timeout: 0.07
