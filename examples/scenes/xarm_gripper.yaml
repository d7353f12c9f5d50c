# UFACTORY's xArm Gripper under xarm_ros2, which ignores a goal's force. See docs/how-to/real-grippers.md.
version: 1
fingers:
  left:
    actuators: &jaws
      drive_joint: {open: 0, closed: 0.85}  # rad
  right:
    actuators: *jaws
gripper_action: {name: xarm_gripper/gripper_action, least_force: 30, most_force: 30, stroke_time: 3}
certificate: {crush_force: 40, energy_budget: 1}
gate: {grip_force: 30}
