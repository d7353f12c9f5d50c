<!-- Two jaws on a gantry, over the handle of a hammer that lies on a table. -->
<mujoco model="hammer">
  <option timestep="0.001" integrator="implicitfast" cone="elliptic" impratio="1000"/>
  <default>
    <geom friction="0.8 0.006 0" condim="4"/>
    <default class="jaw">
      <joint type="slide" range="0 0.025" damping="20"/>
      <geom type="sphere" size="0.008" mass="0.05"/>
    </default>
  </default>
  <worldbody>
    <geom name="table" type="plane" size="0.5 0.5 0.01" condim="3" priority="1"/>
    <body name="palm" pos="0 0 0.015" gravcomp="1">
      <joint name="along" type="slide" axis="0 1 0"/>
      <joint name="lift" type="slide" axis="0 0 1"/>
      <geom type="box" pos="0 0 0.06" size="0.04 0.015 0.01" mass="1"/>
      <body name="left" pos="-0.03 0 0" childclass="jaw" gravcomp="1"><joint name="left" axis="1 0 0"/><geom/></body>
      <body name="right" pos="0.03 0 0" childclass="jaw" gravcomp="1"><joint name="right" axis="-1 0 0"/><geom/></body>
    </body>
    <body name="hammer" pos="0 0 0.015">
      <freejoint/>
      <geom name="handle" type="box" pos="0 0.02 0" size="0.012 0.12 0.015" mass="0.1"/>
      <geom name="head" type="box" pos="0 0.155 0" size="0.045 0.015 0.015" mass="0.15"/>
    </body>
  </worldbody>
  <actuator>
    <position name="along" joint="along" kp="20000" kv="400"/>
    <position name="lift" joint="lift" kp="20000" kv="400"/>
    <position name="left" joint="left" kp="2000"/>
    <position name="right" joint="right" kp="2000"/>
  </actuator>
</mujoco>
