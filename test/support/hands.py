"""Small hands of the kinds that people bring, each bare: no object, and MuJoCo's default solver."""

from grasp_cert import load_scene
from grasp_cert.model.draft.scene_draft import draft_scene


def model(bodies, actuators, more=""):
    return f"""<mujoco><compiler angle="radian"/><option integrator="implicitfast"/>
    <worldbody>{bodies}</worldbody>{more}<actuator>{actuators}</actuator></mujoco>"""


def jaws(damping, scale=1):
    def jaw(name, side):
        return f"""<body name="{name}" pos="0 {0.044 * side * scale} {-0.06 * scale}">
        <joint name="{name}" type="slide" axis="0 {-side} 0" range="0 {0.04 * scale}" damping="{damping}" armature="0.1" solreflimit="0.004 1"/>
        <geom type="box" size="{0.012 * scale} {0.004 * scale} {0.012 * scale}" mass="0.02"/></body>"""

    palm = '<geom type="box" size="0.02 0.05 0.01"/>'
    return f'<body name="base" pos="0 0 0.3">{palm}{jaw("left", 1)}{jaw("right", -1)}</body>'


COUPLED = '<equality><joint joint1="left" joint2="right" solref="0.005 1"/></equality>'


def linkage_jaw(name, side):
    return f"""<body name="{name}_crank" pos="0 {0.046 * side} 0.02">
    <joint name="{name}" axis="{side} 0 0" range="0 0.9" damping="0.1" armature="0.005"/>
    <geom type="capsule" fromto="0 0 0 0 0 0.05" size="0.003" contype="0" conaffinity="0"/>
    <body name="{name}_pad" pos="0 0 0.05"><joint axis="1 0 0" armature="0.001"/>
    <geom type="box" pos="0 {-0.004 * side} 0.02" size="0.01 0.003 0.015"/></body></body>
    <body name="{name}_rocker" pos="0 {0.06 * side} 0.02"><joint axis="1 0 0" armature="0.001"/>
    <geom type="capsule" fromto="0 0 0 0 0 0.05" size="0.002" contype="0" conaffinity="0"/></body>"""


def jointed_finger(name, x, y):
    side = 1 if x < 0 else -1
    return f"""<body name="{name}" pos="{x} {y} 0">
    <joint name="{name}_spread" axis="1 0 0" range="-0.4 0.4" damping="0.03" armature="0.001"/>
    <joint name="{name}_base" axis="0 {side} 0" range="-0.6 1.5" damping="0.03" armature="0.001"/>
    <geom type="capsule" fromto="0 0 0 0 0 0.05" size="0.007"/>
    <body name="{name}_tip" pos="0 0 0.06"><joint name="{name}_tip" axis="0 {side} 0" range="-1 1.5" damping="0.03" armature="0.001"/>
    <geom type="sphere" pos="0 0 0.04" size="0.011"/></body></body>"""


FINGERS = {
    "thumb": (-0.035, 0),
    "index": (0.035, 0.016),
    "middle": (0.035, -0.016),
    "ring": (0.035, -0.05),
}
HANDS = {
    "weak": model(
        jaws(5), '<position name="grip" joint="left" kp="100" ctrlrange="0 0.04"/>', COUPLED
    ),
    "independent": model(
        jaws(20),
        "".join(
            f'<position name="{name}" joint="{name}" kp="3000"/>' for name in ("left", "right")
        ),
    ),
    "force": model(jaws(30), '<motor name="grip" joint="left" ctrlrange="-40 40"/>', COUPLED),
    "speed": model(
        jaws(1), '<velocity name="grip" joint="left" kv="400" ctrlrange="-0.1 0.1"/>', COUPLED
    ),
    "sluggish": model(
        jaws(10),
        '<position name="grip" joint="left" kp="5000" timeconst="0.08" ctrlrange="0 0.04"/>',
        COUPLED,
    ),
    "linkage": model(
        f'<body name="base">{linkage_jaw("left", 1)}{linkage_jaw("right", -1)}</body>',
        '<general name="grip" joint="left" ctrlrange="0 255" gainprm="0.15" biastype="affine" biasprm="0 -50 -3"/>',
        """<equality><joint joint1="left" joint2="right" solref="0.005 1"/>
        <connect body1="left_rocker" body2="left_pad" anchor="0 0 0.05" solref="0.005 1"/>
        <connect body1="right_rocker" body2="right_pad" anchor="0 0 0.05" solref="0.005 1"/></equality>""",
    ),
    "single jaw": model(
        """<body name="forearm" pos="0 0 0.2"><joint name="elbow" axis="0 1 0" damping="1" armature="0.03"/>
        <geom type="capsule" fromto="0 0 0 0.1 0 0" size="0.01"/>
        <body name="wrist" pos="0.12 0 0"><joint name="roll" axis="1 0 0" damping="1" armature="0.03"/>
        <geom type="box" pos="0.075 0 -0.015" size="0.015 0.01 0.003"/>
        <body name="jaw"><joint name="jaw" axis="0 -1 0" range="-0.15 1.5" damping="0.6" armature="0.03"/>
        <geom type="box" pos="0.075 0 0" size="0.012 0.01 0.003"/></body></body></body>""",
        "".join(
            f'<position name="{name}" joint="{name}" kp="500" kv="2" forcerange="-3 3"/>'
            for name in ("elbow", "roll", "jaw")
        ),
    ),
    "jointed": model(
        f'<body name="palm">{"".join(jointed_finger(name, *at) for name, at in FINGERS.items())}</body>',
        "".join(
            f'<position name="{name}_{joint}" joint="{name}_{joint}" kp="4"/>'
            for name in FINGERS
            for joint in ("spread", "base", "tip")
        ),
    ),
}


def drafted(source, folder):
    """The scene that `init` writes for a model's path, or for one of HANDS by name."""
    if source in HANDS:
        (folder / "hand.xml").write_text(HANDS[source])
        source = folder / "hand.xml"
    for path, text in draft_scene(source, folder / "scene.yaml").files.items():
        path.write_text(text, encoding="utf-8")
    return load_scene(folder / "scene.yaml")
