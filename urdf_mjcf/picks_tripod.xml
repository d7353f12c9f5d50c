<!-- Three fingers for the picks. Their physics is not MuJoCo's, so this only tells the controller about the hand. -->
<mujoco model="picks_tripod">
  <include file="picks_finger.xml"/>
  <worldbody>
    <body name="palm" childclass="finger">
      <body name="first" pos="0.034 0 0"><joint name="first" axis="-1 0 0"/><geom/></body>
      <body name="second" pos="-0.017 0.0294449 0"><joint name="second" axis="0.5 -0.8660254 0"/><geom/></body>
      <body name="third" pos="-0.017 -0.0294449 0"><joint name="third" axis="0.5 0.8660254 0"/><geom/></body>
    </body>
  </worldbody>
  <actuator>
    <position name="first" joint="first" class="finger"/>
    <position name="second" joint="second" class="finger"/>
    <position name="third" joint="third" class="finger"/>
  </actuator>
</mujoco>
