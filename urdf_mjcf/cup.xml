<!-- The pinch's jaws on a paper cup. Each side panel is a spring in series with a slider. -->
<mujoco model="cup">
  <include file="common.xml"/>
  <include file="jaws.xml"/>
  <!-- From above, where the dent shows. -->
  <visual><global azimuth="90" elevation="-60"/></visual>
  <default>
    <default class="paper">
      <geom type="box" contype="0" conaffinity="0" mass="0" rgba="0.55 0.78 0.95 1"/>
    </default>
    <default class="spring">
      <joint type="slide" stiffness="3000" damping="4" armature="0.005"/>
    </default>
    <!-- It gives at 3 N, and hardens a little. The solver's figures keep it from creeping. -->
    <default class="slider">
      <joint type="slide" frictionloss="3" stiffness="100" damping="1" armature="0.05" range="0 0.016"
             solreffriction="0.004 1" solimpfriction="0.9999 0.9999 0.001"/>
    </default>
  </default>

  <worldbody>
    <body name="stand" mocap="true" pos="0 0 -0.035">
      <geom class="stand" type="box" size="0.015 0.015 0.005"/>
    </body>
    <body name="object">
      <freejoint/>
      <geom class="object" type="cylinder" size="0.024 0.001" pos="0 0 -0.029" mass="0.004" rgba="0.55 0.78 0.95 1"/>
      <geom class="paper" size="0.006 0.012 0.012" mass="0.02" group="3"/>
      <geom class="paper" size="0.0005 0.0048 0.03" pos="0.0170 0.0170 0" euler="0 0 45"/>
      <geom class="paper" size="0.0005 0.0048 0.03" pos="0.0092 0.0222 0" euler="0 0 67.5"/>
      <geom class="paper" size="0.0005 0.0048 0.03" pos="0.0000 0.0240 0" euler="0 0 90"/>
      <geom class="paper" size="0.0005 0.0048 0.03" pos="-0.0092 0.0222 0" euler="0 0 112.5"/>
      <geom class="paper" size="0.0005 0.0048 0.03" pos="-0.0170 0.0170 0" euler="0 0 135"/>
      <geom class="paper" size="0.0005 0.0048 0.03" pos="-0.0170 -0.0170 0" euler="0 0 225"/>
      <geom class="paper" size="0.0005 0.0048 0.03" pos="-0.0092 -0.0222 0" euler="0 0 247.5"/>
      <geom class="paper" size="0.0005 0.0048 0.03" pos="-0.0000 -0.0240 0" euler="0 0 270"/>
      <geom class="paper" size="0.0005 0.0048 0.03" pos="0.0092 -0.0222 0" euler="0 0 292.5"/>
      <geom class="paper" size="0.0005 0.0048 0.03" pos="0.0170 -0.0170 0" euler="0 0 315"/>
      <body name="left_panel" pos="-0.021 0 0">
        <joint name="left_spring" class="spring" axis="1 0 0"/>
        <joint name="left_slider" class="slider" axis="1 0 0"/>
        <geom class="object" type="box" size="0.002 0.014 0.026" pos="0 0 0.003" mass="0.003"/>
      </body>
      <body name="right_panel" pos="0.021 0 0">
        <joint name="right_spring" class="spring" axis="-1 0 0"/>
        <joint name="right_slider" class="slider" axis="-1 0 0"/>
        <geom class="object" type="box" size="0.002 0.014 0.026" pos="0 0 0.003" mass="0.003"/>
      </body>
    </body>
  </worldbody>
</mujoco>
