# A Franka Hand under franka_ros2. See docs/how-to/real-grippers.md.
version: 1
fingers:
  left:
    actuators: &jaws
      fr3_finger_joint1: {open: 0.04, closed: 0}  # m; half of the width
  right:
    actuators: *jaws
gripper_action: {name: franka_gripper/gripper_action, least_force: 30, most_force: 70, stroke_time: 2}
certificate: {crush_force: 80, energy_budget: 1}
gate: {grip_force: 30}
