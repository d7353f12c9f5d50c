<mujoco model="sphere">
  <include file="common.xml"/>
  <include file="hand.xml"/>
  <include file="fork.xml"/>
  <worldbody>
    <body name="object" pos="-0.031 0 0.0389">
      <freejoint/>
      <geom class="object" type="sphere" size="0.03" mass="0.1"/>
    </body>
  </worldbody>
</mujoco>
