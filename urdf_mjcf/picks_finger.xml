<!-- One finger of the picks' hands: a pad on a slide, under a position servo. -->
<mujocoinclude>
  <option timestep="0.0005" integrator="implicitfast"/>
  <default>
    <default class="finger">
      <joint type="slide" range="0 0.025"/>
      <geom type="sphere" size="0.004" mass="0.1"/>
      <position kp="20000" kv="200"/>
    </default>
  </default>
</mujocoinclude>
