<mujoco model="cylinder">
  <include file="common.xml"/>
  <include file="hand.xml"/>
  <include file="fork.xml"/>
  <worldbody>
    <body name="object" pos="-0.031 0 0.0335">
      <freejoint/>
      <geom class="object" type="cylinder" size="0.025 0.06" euler="90 0 0" mass="0.1"/>
    </body>
  </worldbody>
</mujoco>
