<?xml version="1.0"?>
<!-- The hand of hand.xml, for robot_state_publisher and rviz. URDF has no tendons or capsules. -->
<robot name="grasp_cert_hand">
  <material name="skin"><color rgba="0.9 0.9 0.88 0.7"/></material>
  <link name="world"/>
  <link name="palm">
    <visual><origin xyz="-0.04 0 0"/><geometry><box size="0.08 0.08 0.016"/></geometry><material name="skin"/></visual>
  </link>
  <joint name="mount" type="fixed"><parent link="world"/><child link="palm"/></joint>

  <link name="thumb_proximal">
    <visual><origin xyz="0.0175 0 0" rpy="0 1.570796 0"/><geometry><cylinder radius="0.008" length="0.035"/></geometry><material name="skin"/></visual>
    <visual><origin xyz="0.035 0 0"/><geometry><sphere radius="0.008"/></geometry><material name="skin"/></visual>
  </link>
  <joint name="thumb_proximal" type="revolute">
    <parent link="palm"/><child link="thumb_proximal"/><origin xyz="-0.075 0 0.008" rpy="0 -0.610865 3.141593"/>
    <axis xyz="0 -1 0"/><limit lower="0" upper="1.570796" effort="0.15" velocity="10"/>
  </joint>

  <link name="thumb_middle">
    <visual><origin xyz="0.014 0 0" rpy="0 1.570796 0"/><geometry><cylinder radius="0.008" length="0.028"/></geometry><material name="skin"/></visual>
    <visual><origin xyz="0.028 0 0"/><geometry><sphere radius="0.008"/></geometry><material name="skin"/></visual>
  </link>
  <joint name="thumb_middle" type="revolute">
    <parent link="thumb_proximal"/><child link="thumb_middle"/><origin xyz="0.035 0 0" rpy="0 0 0"/>
    <axis xyz="0 -1 0"/><limit lower="0" upper="1.570796" effort="0.15" velocity="10"/>
  </joint>

  <link name="thumb_distal">
    <visual><origin xyz="0.011 0 0" rpy="0 1.570796 0"/><geometry><cylinder radius="0.008" length="0.022"/></geometry><material name="skin"/></visual>
    <visual><origin xyz="0.022 0 0"/><geometry><sphere radius="0.008"/></geometry><material name="skin"/></visual>
  </link>
  <joint name="thumb_distal" type="revolute">
    <parent link="thumb_middle"/><child link="thumb_distal"/><origin xyz="0.028 0 0" rpy="0 0 0"/>
    <axis xyz="0 -1 0"/><limit lower="0" upper="1.570796" effort="0.15" velocity="10"/>
  </joint>

  <link name="index_proximal">
    <visual><origin xyz="0.02 0 0" rpy="0 1.570796 0"/><geometry><cylinder radius="0.008" length="0.04"/></geometry><material name="skin"/></visual>
    <visual><origin xyz="0.04 0 0"/><geometry><sphere radius="0.008"/></geometry><material name="skin"/></visual>
  </link>
  <joint name="index_proximal" type="revolute">
    <parent link="palm"/><child link="index_proximal"/><origin xyz="0 0.03 0" rpy="0 0 0"/>
    <axis xyz="0 -1 0"/><limit lower="0" upper="1.570796" effort="0.15" velocity="10"/>
  </joint>

  <link name="index_middle">
    <visual><origin xyz="0.0125 0 0" rpy="0 1.570796 0"/><geometry><cylinder radius="0.008" length="0.025"/></geometry><material name="skin"/></visual>
    <visual><origin xyz="0.025 0 0"/><geometry><sphere radius="0.008"/></geometry><material name="skin"/></visual>
  </link>
  <joint name="index_middle" type="revolute">
    <parent link="index_proximal"/><child link="index_middle"/><origin xyz="0.04 0 0" rpy="0 0 0"/>
    <axis xyz="0 -1 0"/><limit lower="0" upper="1.570796" effort="0.15" velocity="10"/>
  </joint>

  <link name="index_distal">
    <visual><origin xyz="0.01 0 0" rpy="0 1.570796 0"/><geometry><cylinder radius="0.008" length="0.02"/></geometry><material name="skin"/></visual>
    <visual><origin xyz="0.02 0 0"/><geometry><sphere radius="0.008"/></geometry><material name="skin"/></visual>
  </link>
  <joint name="index_distal" type="revolute">
    <parent link="index_middle"/><child link="index_distal"/><origin xyz="0.025 0 0" rpy="0 0 0"/>
    <axis xyz="0 -1 0"/><limit lower="0" upper="1.570796" effort="0.15" velocity="10"/>
  </joint>

  <link name="middle_proximal">
    <visual><origin xyz="0.02 0 0" rpy="0 1.570796 0"/><geometry><cylinder radius="0.008" length="0.04"/></geometry><material name="skin"/></visual>
    <visual><origin xyz="0.04 0 0"/><geometry><sphere radius="0.008"/></geometry><material name="skin"/></visual>
  </link>
  <joint name="middle_proximal" type="revolute">
    <parent link="palm"/><child link="middle_proximal"/><origin xyz="0 0.01 0" rpy="0 0 0"/>
    <axis xyz="0 -1 0"/><limit lower="0" upper="1.570796" effort="0.15" velocity="10"/>
  </joint>

  <link name="middle_middle">
    <visual><origin xyz="0.0125 0 0" rpy="0 1.570796 0"/><geometry><cylinder radius="0.008" length="0.025"/></geometry><material name="skin"/></visual>
    <visual><origin xyz="0.025 0 0"/><geometry><sphere radius="0.008"/></geometry><material name="skin"/></visual>
  </link>
  <joint name="middle_middle" type="revolute">
    <parent link="middle_proximal"/><child link="middle_middle"/><origin xyz="0.04 0 0" rpy="0 0 0"/>
    <axis xyz="0 -1 0"/><limit lower="0" upper="1.570796" effort="0.15" velocity="10"/>
  </joint>

  <link name="middle_distal">
    <visual><origin xyz="0.01 0 0" rpy="0 1.570796 0"/><geometry><cylinder radius="0.008" length="0.02"/></geometry><material name="skin"/></visual>
    <visual><origin xyz="0.02 0 0"/><geometry><sphere radius="0.008"/></geometry><material name="skin"/></visual>
  </link>
  <joint name="middle_distal" type="revolute">
    <parent link="middle_middle"/><child link="middle_distal"/><origin xyz="0.025 0 0" rpy="0 0 0"/>
    <axis xyz="0 -1 0"/><limit lower="0" upper="1.570796" effort="0.15" velocity="10"/>
  </joint>

  <link name="ring_proximal">
    <visual><origin xyz="0.02 0 0" rpy="0 1.570796 0"/><geometry><cylinder radius="0.008" length="0.04"/></geometry><material name="skin"/></visual>
    <visual><origin xyz="0.04 0 0"/><geometry><sphere radius="0.008"/></geometry><material name="skin"/></visual>
  </link>
  <joint name="ring_proximal" type="revolute">
    <parent link="palm"/><child link="ring_proximal"/><origin xyz="0 -0.01 0" rpy="0 0 0"/>
    <axis xyz="0 -1 0"/><limit lower="0" upper="1.570796" effort="0.15" velocity="10"/>
  </joint>

  <link name="ring_middle">
    <visual><origin xyz="0.0125 0 0" rpy="0 1.570796 0"/><geometry><cylinder radius="0.008" length="0.025"/></geometry><material name="skin"/></visual>
    <visual><origin xyz="0.025 0 0"/><geometry><sphere radius="0.008"/></geometry><material name="skin"/></visual>
  </link>
  <joint name="ring_middle" type="revolute">
    <parent link="ring_proximal"/><child link="ring_middle"/><origin xyz="0.04 0 0" rpy="0 0 0"/>
    <axis xyz="0 -1 0"/><limit lower="0" upper="1.570796" effort="0.15" velocity="10"/>
  </joint>

  <link name="ring_distal">
    <visual><origin xyz="0.01 0 0" rpy="0 1.570796 0"/><geometry><cylinder radius="0.008" length="0.02"/></geometry><material name="skin"/></visual>
    <visual><origin xyz="0.02 0 0"/><geometry><sphere radius="0.008"/></geometry><material name="skin"/></visual>
  </link>
  <joint name="ring_distal" type="revolute">
    <parent link="ring_middle"/><child link="ring_distal"/><origin xyz="0.025 0 0" rpy="0 0 0"/>
    <axis xyz="0 -1 0"/><limit lower="0" upper="1.570796" effort="0.15" velocity="10"/>
  </joint>

  <link name="pinky_proximal">
    <visual><origin xyz="0.02 0 0" rpy="0 1.570796 0"/><geometry><cylinder radius="0.008" length="0.04"/></geometry><material name="skin"/></visual>
    <visual><origin xyz="0.04 0 0"/><geometry><sphere radius="0.008"/></geometry><material name="skin"/></visual>
  </link>
  <joint name="pinky_proximal" type="revolute">
    <parent link="palm"/><child link="pinky_proximal"/><origin xyz="0 -0.03 0" rpy="0 0 0"/>
    <axis xyz="0 -1 0"/><limit lower="0" upper="1.570796" effort="0.15" velocity="10"/>
  </joint>

  <link name="pinky_middle">
    <visual><origin xyz="0.0125 0 0" rpy="0 1.570796 0"/><geometry><cylinder radius="0.008" length="0.025"/></geometry><material name="skin"/></visual>
    <visual><origin xyz="0.025 0 0"/><geometry><sphere radius="0.008"/></geometry><material name="skin"/></visual>
  </link>
  <joint name="pinky_middle" type="revolute">
    <parent link="pinky_proximal"/><child link="pinky_middle"/><origin xyz="0.04 0 0" rpy="0 0 0"/>
    <axis xyz="0 -1 0"/><limit lower="0" upper="1.570796" effort="0.15" velocity="10"/>
  </joint>

  <link name="pinky_distal">
    <visual><origin xyz="0.01 0 0" rpy="0 1.570796 0"/><geometry><cylinder radius="0.008" length="0.02"/></geometry><material name="skin"/></visual>
    <visual><origin xyz="0.02 0 0"/><geometry><sphere radius="0.008"/></geometry><material name="skin"/></visual>
  </link>
  <joint name="pinky_distal" type="revolute">
    <parent link="pinky_middle"/><child link="pinky_distal"/><origin xyz="0.025 0 0" rpy="0 0 0"/>
    <axis xyz="0 -1 0"/><limit lower="0" upper="1.570796" effort="0.15" velocity="10"/>
  </joint>
</robot>
