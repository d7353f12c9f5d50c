<!-- A parallel gripper on an arm that lifts, swings and rolls, and a block on the table before it. -->
<mujoco model="arm">
  <include file="common.xml"/>
  <!-- An implicit step damps the arm after the contacts are solved, so it would leave the block behind. -->
  <option integrator="Euler"/>
  <visual><global azimuth="105" elevation="-20"/></visual>
  <default>
    <default class="link">
      <geom contype="0" conaffinity="0" rgba="0.55 0.57 0.6 1"/>
    </default>
    <default class="axis">
      <general biastype="affine" forcelimited="false" dyntype="filterexact" dynprm="0.015"/>
    </default>
    <default class="gripper">
      <joint type="slide" range="0 0.035" damping="20" armature="0.2"/>
      <geom contype="2" conaffinity="0" rgba="0.9 0.9 0.88 1"/>
      <default class="rubber"><geom type="box" size="0.012 0.003 0.012" mass="0.02" rgba="0.9 0.45 0.3 1"/></default>
    </default>
  </default>

  <worldbody>
    <geom class="link" type="cylinder" pos="-0.15 0 0.06" size="0.012 0.1"/>
    <body name="carriage" pos="-0.15 0 -0.015" childclass="link" gravcomp="1">
      <joint name="lift" type="slide" axis="0 0 1" range="-0.01 0.16"/>
      <geom type="cylinder" size="0.02 0.012" mass="0.3"/>
      <body name="forearm" gravcomp="1">
        <joint name="swing" type="slide" axis="1 0 0" range="-0.01 0.41"/>
        <geom type="capsule" fromto="-0.42 0 0 0.14 0 0" size="0.009" mass="0.1"/>
        <body name="palm" pos="0.15 0 0" childclass="gripper" gravcomp="1">
          <joint name="roll" type="hinge" axis="1 0 0" limited="false" damping="0" armature="0.002"/>
          <geom type="box" size="0.008 0.046 0.012" mass="0.1"/>
          <body name="left" pos="0.05 0.04 0" gravcomp="1">
            <joint name="left" axis="0 -1 0"/>
            <geom class="rubber"/>
            <geom type="box" pos="-0.02 0.004 0" size="0.022 0.002 0.008" mass="0.01"/>
          </body>
          <body name="right" pos="0.05 -0.04 0" gravcomp="1">
            <joint name="right" axis="0 1 0"/>
            <geom class="rubber"/>
            <geom type="box" pos="-0.02 -0.004 0" size="0.022 0.002 0.008" mass="0.01"/>
          </body>
        </body>
      </body>
    </body>

    <body name="object" pos="0.05 0 -0.015">
      <freejoint/>
      <geom class="object" type="box" size="0.018 0.02 0.025" mass="0.18"/>
    </body>
  </worldbody>

  <tendon>
    <fixed name="jaws"><joint joint="left" coef="0.5"/><joint joint="right" coef="0.5"/></fixed>
  </tendon>
  <equality>
    <joint joint1="left" joint2="right" solref="0.004 1" solimp="0.99 0.999 0.001"/>
  </equality>

  <actuator>
    <general name="lift" joint="lift" gainprm="20000" biasprm="0 -20000 -300" class="axis"/>
    <general name="swing" joint="swing" gainprm="20000" biasprm="0 -20000 -200" class="axis"/>
    <general name="roll" joint="roll" gainprm="50" biasprm="0 -50 -0.7" class="axis"/>
    <position name="jaws" tendon="jaws" kp="4000" kv="10" forcerange="-80 80"/>
  </actuator>
</mujoco>
