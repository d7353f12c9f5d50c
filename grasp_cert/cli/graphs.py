"""The commands that start a ROS graph."""

from importlib.util import find_spec
from typing import Annotated

import typer

from grasp_cert.cli.bring_up import Config, Emulate
from grasp_cert.core.errors import GraspCertError
from grasp_cert.ros.discovery import discovery_environment
from grasp_cert.ros.graph import (
    NO_ROS,
    NodeSpec,
    absolute_namespace,
    composed,
    hand_graph,
    sim_graph,
)
from grasp_cert.ros.node_settings import DEFAULT_SCENE, ConsoleNodeSettings
from grasp_cert.ros.supervisor import run_graph

Duration = Annotated[
    float, typer.Option(help="Seconds to run once the nodes are up; 0 runs until Ctrl-C.")
]
Namespace = Annotated[str, typer.Option(help="Namespace of every node and topic.")]
Params = Annotated[
    str,
    typer.Option(metavar="FILE", help="A ROS parameter file, such as config/nodes.yaml."),
]
View = Annotated[bool, typer.Option(help="Serve the live view on 127.0.0.1.")]
Record = Annotated[str, typer.Option(metavar="DIR", help="Record a rosbag2 into this new folder.")]
Thing = Annotated[
    str,
    typer.Option(
        "--object",
        metavar="NAME",
        help="With --emulate: none, egg, cup, can, random-SEED, small-SEED, or scene for the scene's own.",
    ),
]
Network = Annotated[bool, typer.Option("--network", help="Let other machines discover the nodes.")]
Composed = Annotated[
    bool, typer.Option("--composed", help="Run the certificate and gripper nodes in one process.")
]


def demo(
    scene: Annotated[
        str,
        typer.Option(
            metavar="NAME|FILE",
            help="cylinder, box, sphere, pinch, fingertip, arm, cup, hinged_jaw or a scene file.",
        ),
    ] = DEFAULT_SCENE,
    duration: Duration = 0.0,
    gate: Annotated[bool, typer.Option(help="Without the gate the grip is fixed.")] = True,
    view: View = True,
    record: Record = "",
    namespace: Namespace = "",
    params: Params = "",
    network: Network = False,
    is_composed: Composed = False,
) -> None:
    """Run the simulated hand: it closes, holds against a rising pull, and releases."""
    from grasp_cert.files.scene import load_scene

    ConsoleNodeSettings(duration=duration)
    loaded = load_scene(scene)
    if find_spec("rclpy"):
        run_nodes(
            sim_graph(scene, gate, duration, view, record), namespace, params, network, is_composed
        )
    elif record or params:
        raise GraspCertError(f"--record and --params need ROS. {NO_ROS}")
    else:
        from grasp_cert.cli.lockstep_demo import run_demo

        print(f"{NO_ROS}\nRunning the same controller in lockstep, with no topics.", flush=True)
        run_demo(loaded, gate, duration)


def hand(
    config: Config = "",
    emulate: Emulate = False,
    thing: Thing = "",
    duration: Duration = 0.0,
    view: View = True,
    record: Record = "",
    namespace: Namespace = "",
    params: Params = "",
    network: Network = False,
    is_composed: Composed = False,
) -> None:
    """Run a servo hand under the certificate.

    A real hand starts disarmed: press a in the terminal, or Arm on the page.
    An emulated one arms itself and plays the demo.
    """
    ConsoleNodeSettings(duration=duration)
    graph = hand_graph(config, emulate, duration, view, record, thing)
    if not find_spec("rclpy"):
        raise GraspCertError(NO_ROS)
    if emulate:
        print("The hand, its servos and its board are emulated. No hardware is used.", flush=True)
    run_nodes(graph, namespace, params, network, is_composed)


def run_nodes(
    graph: list[NodeSpec], namespace: str, params: str, network: bool, is_composed: bool = False
) -> None:
    from grasp_cert.ros.params_file import with_parameters

    namespace = absolute_namespace(namespace)
    graph = with_parameters(graph, params, namespace)
    if is_composed:
        graph = composed(graph)
    code = run_graph(graph, namespace, discovery_environment(network))
    raise typer.Exit(code)
