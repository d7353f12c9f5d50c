"""The page, in a real browser, shows what is in force and nothing that is not."""

import re
import signal
import time

import pytest

pytest.importorskip("rclpy", reason="needs ROS 2: rclpy")

from geometry_msgs.msg import PoseStamped, WrenchStamped
from sensor_msgs.msg import JointState, PointCloud2
from support.boards import needs_emulator
from support.browser import control, fact, live_view, number, pixels, press, shows
from support.ros import wait_for

from grasp_cert.ros.graph import hand_graph
from grasp_cert.ros.supervisor import stop_nodes


def grip(page):
    return float(fact(page, "Grip").split()[0].replace("unknown", "nan"))


def enter(page, label, value):
    control(page, label).fill(str(value))
    control(page, label).press("Enter")


def applied(graph):
    return graph.latest("disturbance_state").wrench


def test_pulling_twisting_and_losing_the_object(graph):
    graph.watch(WrenchStamped, "disturbance_state", 1)
    with live_view(graph, scene="pinch", hand="simulated") as open_tab:
        graph.start_sim("pinch")
        page = open_tab()
        shows(page, "#title", "The hand is open")
        shows(page, "#first-plot", "nothing to plot")
        graph.grasp()
        shows(page, "#verdict", "certified")
        shows(page, "#first-plot", "least grip that would hold")
        assert page.locator("#first-plot polyline").count() >= 3
        for newtons in (2, 3.5, 5, 6.5):
            enter(page, "Pull y, N", newtons)
            wait_for(lambda newtons=newtons: grip(page) > 1.4 * newtons - 0.3, "the grip to follow")
        assert re.fullmatch(r"[a-z ]+, \d+% used", fact(page, "Nearest limit"))

        page.get_by_text("Twist the object").click()
        enter(page, "Twist z, N m", 0.01)
        for label in ("Applied", "Load"):
            wait_for(lambda label=label: "twist of 0.010 N m" in fact(page, label), label)
        page.get_by_text("Fingers", exact=True).click()
        enter(page, "thumb", 0)
        shows(page, "#notice", "will not let a finger drop")

        enter(page, "Pull y, N", 999)
        shows(page, "#notice", "largest pull here is 40 N")
        wait_for(lambda: number(page, "Pull y, N") == applied(graph).force.y == 40, "40 N")
        shows(page, "[data-tone=bad] #title", "Object lost")
        shows(page, "#detail", "Press Reset")
        press(page, "Reset")
        shows(page, "#title", "The hand is open")


def test_a_stop_on_a_phone_holds_the_arm_and_refuses_every_control(graph):
    def height():
        return graph.latest("object_pose").pose.position.z

    graph.watch(PoseStamped, "object_pose", 1)
    graph.watch(JointState, "tendon_state", 1)
    graph.watch(WrenchStamped, "disturbance_state", 1)
    with live_view(graph, scene="arm") as open_tab:
        graph.start_sim("arm")
        page = open_tab(390, 750)
        shows(page, "#title", "The hand is open")
        page.get_by_text("Fingers", exact=True).click()
        page.get_by_text("More plots").click()
        page.locator("#more-plots figure").last.scroll_into_view_if_needed()
        for selector, least in (("#stop", 44), ("#verdict", 10), ("#stage", 200)):
            box = page.locator(selector).bounding_box()
            assert 0 <= box["y"] <= 750 - box["height"] <= 750 - least
            assert 0 <= box["x"] <= 390 - box["width"]

        page.locator("#stage iframe").click()  # so that the stage has the keyboard
        on_the_table = height()
        press(page, "Grasp")
        wait_for(lambda: height() > on_the_table + 0.001, "the lift to begin")
        page.keyboard.press("Space")
        shows(page, "#halted", "STOPPED")
        time.sleep(0.5)
        place, frozen = graph.latest("object_pose").pose.position, graph.latest("tendon_state")

        for refused in (
            lambda: press(page, "Release"),
            lambda: press(page, "Reset"),
            lambda: enter(page, "Pull x, N", 30),
            lambda: enter(page, "left", 0),
            control(page, "Gate").click,
        ):
            press(page, "STOP")
            page.locator("#notice").wait_for(state="hidden")
            refused()
            shows(page, "#notice", "refused, because the hand is stopped")
        wait_for(control(page, "Gate").is_checked, "the switch to go back")
        assert number(page, "Pull x, N") == applied(graph).force.x == 0
        assert graph.latest("tendon_state").position == frozen.position
        now = graph.latest("object_pose").pose.position
        assert (now.x, now.z) == pytest.approx((place.x, place.z), abs=0.001)

        page.locator("#resume").press("Space")
        time.sleep(0.5)
        assert graph.status("gripper_state")[0] == "stopped"
        press(page, "Resume")
        page.locator("#halted").wait_for(state="hidden")
        assert page.locator("#notice").is_hidden()
        wait_for(lambda: graph.latest("object_pose").pose.position.x > 0.3, "the swing")


def test_the_page_says_when_it_is_cut_off_and_comes_back_by_itself(graph):
    with live_view(graph, scene="pinch") as open_tab:
        graph.start_sim("pinch", sim={"rate": 100.0})
        page = open_tab()
        shows(page, "#verdict", "no_contact")
        view = graph.processes["view_node"]
        view.send_signal(signal.SIGSTOP)
        shows(page, "#no-link", "No link")
        assert page.locator("#verdict").is_hidden()
        page.keyboard.press("Space")
        view.send_signal(signal.SIGCONT)
        shows(page, "#halted", "STOPPED")
        press(page, "Resume")
        graph.wait_for_state("idle")

        stop_nodes([view])
        shows(page, "#no-link", "has ended")
        assert page.locator("#stop").is_disabled()
        sockets = []
        page.on("websocket", lambda socket: sockets.append(socket))
        page.wait_for_timeout(3000)
        assert not sockets  # each failed one would make Chromium delay the next
        graph.start("view_node", scene="pinch", port=int(re.findall(r":(\d+)", page.url)[0]))
        shows(page, "#verdict", "no_contact")
        press(page, "STOP")
        graph.wait_for_state("stopped")


def test_unreadable_input_leaves_stop_working_and_a_stop_awaits_the_gates_word(graph):
    def publish_nonsense():
        graph.publish("contact_wrenches", PointCloud2(height=1, width=1, point_step=4))
        graph.publish("tendon_state", JointState(name=["toe"], position=[0.0]))

    with live_view(graph, scene="pinch", object="anvil") as open_tab:
        page = open_tab()
        shows(page, "#title", "No verdict")
        shows(page, "#notice", "cannot be drawn: unknown object")
        publish_nonsense()
        graph.node.create_timer(0.05, publish_nonsense)
        wait_for(lambda: "refused" in graph.log(), "a refusal")
        press(page, "STOP")
        shows(page, "#halted", "has not confirmed")
        assert "STOPPED" not in page.title()


def test_every_control_follows_the_hand_in_each_tab(graph):
    graph.watch(WrenchStamped, "disturbance_state", 1)
    with live_view(graph, scene="pinch", script=True) as open_tab:
        graph.start_sim("pinch", sim={"rate": 100.0})
        graph.start("console_node", scene="pinch", script=True)
        page = open_tab()
        shows(page, "#step", "a pull on the object grows")
        wait_for(lambda: number(page, "Pull y, N") > 1, "the slider to show the demo's pull")
        wait_for(lambda: number(page, "thumb") > 0.1, "the slider to follow the finger")
        enter(page, "Pull x, N", 0.5)
        wait_for(lambda: applied(graph).force.y == number(page, "Pull y, N") == 0, "its end")
        wait_for(lambda: applied(graph).force.x == 0.5, "our own pull")
        control(page, "Gate").click()
        graph.wait_for_state("ungated")

        other = open_tab()
        wait_for(lambda: number(other, "Pull x, N") == 0.5, "the new tab to show the pull")
        for label in ("Gate", "Play the demo"):
            assert not control(other, label).is_checked()
        assert graph.call("reset").success
        wait_for(lambda: number(other, "Pull x, N") == number(page, "thumb") == 0, "the reset")


def test_cones_that_come_after_the_page_have_colours_and_a_dent_outlasts_the_grasp(graph):
    def dent():
        return float(re.match(r"[\d.]*", fact(page, "Dent"))[0] or 0)

    def green_pixels():
        red, green, blue = pixels(page, "#stage").T
        return ((green > red + 25) & (green > blue + 15)).sum()

    with live_view(graph, scene="cup") as open_tab:
        graph.start_sim("cup", gate=False)
        page = open_tab(390, 750, sharpness=1)
        shows(page, "#title", "The hand is open")
        page.frame_locator("iframe").locator("canvas").first.wait_for()
        graph.grasp()
        wait_for(lambda: dent() > 25, "the cup to be crushed")
        page.evaluate("window.draws = true")
        wait_for(lambda: green_pixels() > 10, "green cones")
        page.evaluate("window.draws = false")
        press(page, "Release")
        shows(page, "#title", "The hand is open")
        wait_for(lambda: grip(page) == 0, "the numbers to follow")
        assert dent() > 25
        press(page, "Reset")
        wait_for(lambda: dent() == 0, "a new cup")


def test_an_emulated_hand_says_so_is_armed_by_that_name_and_shows_its_tensions(graph):
    needs_emulator()
    *nodes, view = hand_graph("", True, 0.0, view=True, object="can")
    with live_view(graph, **view.parameters) as open_tab:
        graph.start_graph(nodes)
        page = open_tab()
        shows(page, "#introduction", "emulated")
        shows(page, "#halted", "not armed")
        shows(page, "#resume", "Arm")
        press(page, "Grasp")
        shows(page, "#notice", "Press Arm")
        wait_for(
            page.locator("#halted").is_hidden,
            "arming",
            meanwhile=lambda: (page.dispatch_event("#resume", "click"), time.sleep(0.5)),
        )
        press(page, "Grasp")
        wait_for(lambda: re.search(r"[2-9]\.\d[, ]", fact(page, "Tensions")), "a tendon to pull")
