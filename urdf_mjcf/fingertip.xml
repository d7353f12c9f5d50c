<!-- A light block where only the thumb, middle and ring fingertips reach it. -->
<mujoco model="fingertip">
  <include file="common.xml"/>
  <include file="hand.xml"/>

  <!-- Stops at 20° on the outer joints. Without them a loaded fingertip curls away under the object. -->
  <default>
    <default class="stop"><tendon limited="true" range="-1 0.35" solreflimit="0.004 1"/></default>
  </default>
  <tendon>
    <fixed class="stop"><joint joint="thumb_middle" coef="1"/></fixed>
    <fixed class="stop"><joint joint="thumb_distal" coef="1"/></fixed>
    <fixed class="stop"><joint joint="index_middle" coef="1"/></fixed>
    <fixed class="stop"><joint joint="index_distal" coef="1"/></fixed>
    <fixed class="stop"><joint joint="middle_middle" coef="1"/></fixed>
    <fixed class="stop"><joint joint="middle_distal" coef="1"/></fixed>
    <fixed class="stop"><joint joint="ring_middle" coef="1"/></fixed>
    <fixed class="stop"><joint joint="ring_distal" coef="1"/></fixed>
    <fixed class="stop"><joint joint="pinky_middle" coef="1"/></fixed>
    <fixed class="stop"><joint joint="pinky_distal" coef="1"/></fixed>
  </tendon>

  <worldbody>
    <body name="stand" mocap="true" pos="-0.022 0 0.063">
      <geom class="stand" type="box" pos="0 0 -0.002" size="0.02 0.012 0.002"/>
      <geom class="stand" type="cylinder" pos="0 0 -0.0295" size="0.004 0.0255"/>
    </body>
    <body name="object" pos="-0.022 0 0.085">
      <freejoint/>
      <geom class="object" type="box" size="0.03 0.018 0.022" mass="0.01"/>
    </body>
  </worldbody>
</mujoco>
