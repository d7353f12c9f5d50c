rosbag2_bagfile_information:
  compression_format: ''
  compression_mode: ''
  custom_data:
    grasp_cert: '{"version": 1, "scene": "pinch", "certificate": {"crush_force": 10.0,
      "energy_budget": 0.15, "mu": 0.5, "mu_torsion": 0.003, "mu_uncertainty": 0.1,
      "force_error": 0.0, "basis": "measured", "assumed_load": 1.0, "assumed_torque":
      0.0, "contact_stiffness": 5000.0, "contact_law": "linear", "tendon_stiffness":
      1000.0, "tension_per_force": 1.03, "stall_tension": 13.0, "deformable": false,
      "relaxed_stiffness": 0.0, "maxwell_stiffness": 0.0, "relaxation_time": 0.0,
      "material_uncertainty": 0.1, "max_travel": 0.0019, "min_force": 0.05, "reserve":
      0.08, "warning_time": 0.04, "torque_length": 0.06, "cone_edges": 8, "facet_budget":
      2500, "steady_time": 0.3, "max_drift": 0.5, "drift_rate": 0.0, "force_range":
      0.0, "tension_error": 0.25, "hold_per_tension": 0.2, "force_per_tension": 0.78}}'
  duration:
    nanoseconds: 3000000000
  files:
  - duration:
      nanoseconds: 3000000000
    message_count: 4
    path: bag.mcap
    starting_time:
      nanoseconds_since_epoch: 1000000000
  message_count: 4
  relative_file_paths:
  - bag.mcap
  ros_distro: rosbags
  starting_time:
    nanoseconds_since_epoch: 1000000000
  storage_identifier: mcap
  topics_with_message_count:
  - message_count: 2
    topic_metadata:
      name: /contact_wrenches
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 10\n  durability: 2\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: sensor_msgs/msg/PointCloud2
      type_description_hash: 
        RIHS01_9198cabf7da3796ae6fe19c4cb3bdd3525492988c70522628af5daa124bae2b5
  - message_count: 2
    topic_metadata:
      name: /grasp_settings
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 10\n  durability: 2\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: std_msgs/msg/String
      type_description_hash: 
        RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18
  version: 8
