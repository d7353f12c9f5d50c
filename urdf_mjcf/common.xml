<!-- Solver settings, servo defaults and looks that every scene shares. -->
<mujocoinclude>
  <!-- These put the onset of slip at Coulomb's limit. The default pyramidal cone does not. -->
  <option timestep="0.001" integrator="implicitfast" cone="elliptic" impratio="100"/>

  <default>
    <geom condim="4" solref="0.01 1" solimp="0.95 0.99 0.001" friction="0.5 0.003 0.0001"/>
    <site size="0.001" group="3"/>
    <tendon width="0.0005" rgba="0.95 0.75 0.2 1"/>
    <!-- An SG90 with a 13.5 mm horn: it pulls a 1000 N/m tendon, with 13 N at most. -->
    <position kp="1000" kv="2" forcerange="-13 0"/>
    <default class="stand">
      <geom priority="1" condim="3" friction="0.1" contype="2" conaffinity="0" rgba="0.55 0.57 0.6 1"/>
    </default>
    <default class="object">
      <geom contype="1" conaffinity="3" rgba="0.2 0.55 0.85 1"/>
    </default>
  </default>

  <visual>
    <headlight ambient="0.45 0.45 0.45" diffuse="0.5 0.5 0.5"/>
    <global azimuth="-140" elevation="-25"/>
  </visual>
  <statistic center="0 0 0.02" extent="0.25"/>

  <worldbody>
    <geom name="table" type="box" pos="-0.01 0 -0.045" size="0.15 0.2 0.005" rgba="0.8 0.74 0.64 1"/>
  </worldbody>
</mujocoinclude>
