<mujoco model="box">
  <include file="common.xml"/>
  <include file="hand.xml"/>
  <include file="fork.xml"/>
  <worldbody>
    <body name="object" pos="-0.031 0 0.033">
      <freejoint/>
      <geom class="object" type="box" size="0.022 0.022 0.022" mass="0.1"/>
    </body>
  </worldbody>
</mujoco>
