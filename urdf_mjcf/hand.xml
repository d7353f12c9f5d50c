<!-- A five-finger hand, palm up: fingers along +x, palm normal +z.
     Each finger has three hinges with return springs and one flexor tendon. -->
<mujocoinclude>
  <default>
    <default class="hand">
      <!-- The hand collides with the object and not with itself. Harder skin rattles as it slides. -->
      <geom contype="2" conaffinity="0" solref="0.03 1" friction="0.8 0.003 0.0001" rgba="0.9 0.9 0.88 1"/>
      <joint axis="0 -1 0" range="0 90" damping="0.002" armature="0.0001" solreflimit="0.004 1"/>
      <default class="link"><geom type="capsule" size="0.008" density="600"/></default>
      <default class="proximal"><joint stiffness="0.008"/></default>
      <default class="middle"><joint stiffness="0.010"/></default>
      <default class="distal"><joint stiffness="0.012"/></default>
    </default>
  </default>

  <worldbody>
    <geom name="mount" type="cylinder" pos="-0.04 0 -0.024" size="0.02 0.016" class="stand"/>
    <body name="palm" childclass="hand">
      <geom type="box" pos="-0.04 0 0" size="0.04 0.04 0.008"/>
      <body name="thumb_base" pos="-0.075 0 0.008" euler="0 35 180">
        <site name="thumb_horn" pos="-0.05938 0 0.0075"/>
        <site name="thumb_0" pos="-0.011 0 0.0075"/>
        <body name="thumb_proximal">
          <joint name="thumb_proximal" class="proximal"/>
          <geom fromto="0 0 0 0.035 0 0" class="link"/>
          <site name="thumb_1" pos="0.011 0 0.0075"/>
          <site name="thumb_2" pos="0.026 0 0.0063"/>
          <body name="thumb_middle" pos="0.035 0 0">
            <joint name="thumb_middle" class="middle"/>
            <geom fromto="0 0 0 0.028 0 0" class="link"/>
            <site name="thumb_3" pos="0.009 0 0.0063"/>
            <site name="thumb_4" pos="0.021 0 0.005"/>
            <body name="thumb_distal" pos="0.028 0 0">
              <joint name="thumb_distal" class="distal"/>
              <geom fromto="0 0 0 0.022 0 0" class="link"/>
              <site name="thumb_5" pos="0.007 0 0.005"/>
              <site name="thumb_tip" pos="0.022 0 0.008"/>
            </body>
          </body>
        </body>
      </body>
      <body name="index_base" pos="0 0.03 0">
        <site name="index_horn" pos="-0.05737 0 0.0075"/>
        <site name="index_0" pos="-0.011 0 0.0075"/>
        <body name="index_proximal">
          <joint name="index_proximal" class="proximal"/>
          <geom fromto="0 0 0 0.04 0 0" class="link"/>
          <site name="index_1" pos="0.011 0 0.0075"/>
          <site name="index_2" pos="0.031 0 0.0063"/>
          <body name="index_middle" pos="0.04 0 0">
            <joint name="index_middle" class="middle"/>
            <geom fromto="0 0 0 0.025 0 0" class="link"/>
            <site name="index_3" pos="0.009 0 0.0063"/>
            <site name="index_4" pos="0.018 0 0.005"/>
            <body name="index_distal" pos="0.025 0 0">
              <joint name="index_distal" class="distal"/>
              <geom fromto="0 0 0 0.02 0 0" class="link"/>
              <site name="index_5" pos="0.007 0 0.005"/>
              <site name="index_tip" pos="0.0234 0 0.0073" euler="0 25 0"/>
            </body>
          </body>
        </body>
      </body>
      <body name="middle_base" pos="0 0.01 0">
        <site name="middle_horn" pos="-0.05737 0 0.0075"/>
        <site name="middle_0" pos="-0.011 0 0.0075"/>
        <body name="middle_proximal">
          <joint name="middle_proximal" class="proximal"/>
          <geom fromto="0 0 0 0.04 0 0" class="link"/>
          <site name="middle_1" pos="0.011 0 0.0075"/>
          <site name="middle_2" pos="0.031 0 0.0063"/>
          <body name="middle_middle" pos="0.04 0 0">
            <joint name="middle_middle" class="middle"/>
            <geom fromto="0 0 0 0.025 0 0" class="link"/>
            <site name="middle_3" pos="0.009 0 0.0063"/>
            <site name="middle_4" pos="0.018 0 0.005"/>
            <body name="middle_distal" pos="0.025 0 0">
              <joint name="middle_distal" class="distal"/>
              <geom fromto="0 0 0 0.02 0 0" class="link"/>
              <site name="middle_5" pos="0.007 0 0.005"/>
              <site name="middle_tip" pos="0.0234 0 0.0073" euler="0 25 0"/>
            </body>
          </body>
        </body>
      </body>
      <body name="ring_base" pos="0 -0.01 0">
        <site name="ring_horn" pos="-0.05737 0 0.0075"/>
        <site name="ring_0" pos="-0.011 0 0.0075"/>
        <body name="ring_proximal">
          <joint name="ring_proximal" class="proximal"/>
          <geom fromto="0 0 0 0.04 0 0" class="link"/>
          <site name="ring_1" pos="0.011 0 0.0075"/>
          <site name="ring_2" pos="0.031 0 0.0063"/>
          <body name="ring_middle" pos="0.04 0 0">
            <joint name="ring_middle" class="middle"/>
            <geom fromto="0 0 0 0.025 0 0" class="link"/>
            <site name="ring_3" pos="0.009 0 0.0063"/>
            <site name="ring_4" pos="0.018 0 0.005"/>
            <body name="ring_distal" pos="0.025 0 0">
              <joint name="ring_distal" class="distal"/>
              <geom fromto="0 0 0 0.02 0 0" class="link"/>
              <site name="ring_5" pos="0.007 0 0.005"/>
              <site name="ring_tip" pos="0.0234 0 0.0073" euler="0 25 0"/>
            </body>
          </body>
        </body>
      </body>
      <body name="pinky_base" pos="0 -0.03 0">
        <site name="pinky_horn" pos="-0.05737 0 0.0075"/>
        <site name="pinky_0" pos="-0.011 0 0.0075"/>
        <body name="pinky_proximal">
          <joint name="pinky_proximal" class="proximal"/>
          <geom fromto="0 0 0 0.04 0 0" class="link"/>
          <site name="pinky_1" pos="0.011 0 0.0075"/>
          <site name="pinky_2" pos="0.031 0 0.0063"/>
          <body name="pinky_middle" pos="0.04 0 0">
            <joint name="pinky_middle" class="middle"/>
            <geom fromto="0 0 0 0.025 0 0" class="link"/>
            <site name="pinky_3" pos="0.009 0 0.0063"/>
            <site name="pinky_4" pos="0.018 0 0.005"/>
            <body name="pinky_distal" pos="0.025 0 0">
              <joint name="pinky_distal" class="distal"/>
              <geom fromto="0 0 0 0.02 0 0" class="link"/>
              <site name="pinky_5" pos="0.007 0 0.005"/>
              <site name="pinky_tip" pos="0.0234 0 0.0073" euler="0 25 0"/>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>

  <tendon>
    <spatial name="thumb">
      <site site="thumb_horn"/><site site="thumb_0"/><site site="thumb_1"/><site site="thumb_2"/>
      <site site="thumb_3"/><site site="thumb_4"/><site site="thumb_5"/>
    </spatial>
    <spatial name="index">
      <site site="index_horn"/><site site="index_0"/><site site="index_1"/><site site="index_2"/>
      <site site="index_3"/><site site="index_4"/><site site="index_5"/>
    </spatial>
    <spatial name="middle">
      <site site="middle_horn"/><site site="middle_0"/><site site="middle_1"/><site site="middle_2"/>
      <site site="middle_3"/><site site="middle_4"/><site site="middle_5"/>
    </spatial>
    <spatial name="ring">
      <site site="ring_horn"/><site site="ring_0"/><site site="ring_1"/><site site="ring_2"/>
      <site site="ring_3"/><site site="ring_4"/><site site="ring_5"/>
    </spatial>
    <spatial name="pinky">
      <site site="pinky_horn"/><site site="pinky_0"/><site site="pinky_1"/><site site="pinky_2"/>
      <site site="pinky_3"/><site site="pinky_4"/><site site="pinky_5"/>
    </spatial>
  </tendon>

  <actuator>
    <position name="thumb" tendon="thumb"/>
    <position name="index" tendon="index"/>
    <position name="middle" tendon="middle"/>
    <position name="ring" tendon="ring"/>
    <position name="pinky" tendon="pinky"/>
  </actuator>
</mujocoinclude>
