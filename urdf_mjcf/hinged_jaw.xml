<!-- One hinged jaw against a fixed one, with about the proportions of the SO-101's gripper.
     The servo's command is the arc that the jaw sweeps at 70 mm from its hinge. -->
<mujoco model="hinged_jaw">
  <include file="common.xml"/>
  <default>
    <default class="jaw">
      <geom type="box" contype="2" conaffinity="0" solref="0.02 1" friction="0.8 0.003 0.0001" rgba="0.9 0.9 0.88 1"/>
    </default>
  </default>

  <worldbody>
    <body name="palm" childclass="jaw">
      <geom name="fixed_jaw" pos="-0.004 0 0.02" size="0.004 0.01 0.04"/>
      <geom name="servo" pos="0.014 0 0.085" size="0.023 0.018 0.012" rgba="0.2 0.2 0.22 1"/>
      <!-- The jaws are parallel 20 mm apart, and this one starts 45° further open. -->
      <body name="jaw" pos="0.028 0 0.06" euler="0 -45 0">
        <joint name="jaw" axis="0 1 0" range="-3 65" damping="0.01" armature="0.0005"/>
        <geom pos="-0.004 0 -0.04" size="0.004 0.01 0.04" mass="0.012"/>
      </body>
    </body>
    <body name="stand" mocap="true" pos="0.028 0 -0.029">
      <geom class="stand" type="box" size="0.04 0.03 0.009"/>
    </body>
    <body name="object" pos="0.028 0 -0.005">
      <freejoint/>
      <geom class="object" type="box" size="0.015 0.015 0.015" mass="0.03"/>
    </body>
  </worldbody>

  <tendon>
    <fixed name="arc"><joint joint="jaw" coef="0.07"/></fixed>
  </tendon>
  <actuator>
    <!-- Its stiffness is a guess at that of the printed parts. -->
    <position name="gripper" tendon="arc" kp="3000" kv="10" forcerange="-50 50"/>
  </actuator>
</mujoco>
