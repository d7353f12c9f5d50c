# A Robotiq 2F-85 under ros2_robotiq_gripper, with gripper_force_multiplier 0. See docs/how-to/real-grippers.md.
version: 1
fingers:
  left:
    actuators: &jaws
      robotiq_85_left_knuckle_joint: {open: 0, closed: 0.79}  # rad
  right:
    actuators: *jaws
gripper_action: {name: robotiq_gripper_controller/gripper_cmd, least_force: 20, most_force: 20, stroke_time: 2}
certificate: {crush_force: 40, energy_budget: 1}
gate: {grip_force: 20}
