<!-- A stand of two rods that holds the object just above the palm. -->
<mujocoinclude>
  <worldbody>
    <body name="stand" mocap="true" pos="-0.031 0 0">
      <geom class="stand" type="capsule" fromto="-0.011 -0.085 0.0097 -0.011 0.03 0.0097" size="0.0012"/>
      <geom class="stand" type="capsule" fromto="0.011 -0.085 0.0097 0.011 0.03 0.0097" size="0.0012"/>
      <geom class="stand" type="box" pos="0 -0.085 -0.014" size="0.016 0.005 0.026"/>
    </body>
  </worldbody>
</mujocoinclude>
