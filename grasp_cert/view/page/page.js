// Draws each frame from frames.py, and sends each use of a control to controls.py.

import { connect } from "./link.js";
import { addPlots } from "./plots.js";

const HANDS_OFF = 1000; // ms for which a control is left to the person who moved it
const TYPING_PAUSE = 600; // ms after which a typed number counts as finished
const AXES = ["x", "y", "z"];

const byId = (id) => document.getElementById(id);
const touchedAt = new Map(); // by input
const followers = []; // each sets one control to what a frame says is in force
const plot = addPlots(byId("first-plot"), byId("more-plots"));
let stage; // added with the first frame, by when the server has built its scene
let shownFacts = "";
let hasEnded = false;

const send = connect({
  onFrame: show,
  onSilence: () => {
    loseLink();
    byId("stop").disabled = false; // the socket is still open, so a press waits in it
  },
  onClose: () => {
    stage?.remove(); // or its own socket would keep failing, and delay ours
    loseLink();
  },
});

for (const button of document.querySelectorAll("[data-control]")) {
  button.onclick = () => send({ control: button.dataset.control });
}
addSwitch("gate");
addSwitch("script");
AXES.forEach((name, index) => {
  const pull = { label: `Pull ${name}, N`, min: -40, max: 40, step: 0.1 };
  const twist = { label: `Twist ${name}, N m`, min: -0.5, max: 0.5, step: 0.002 };
  addSlider(byId("pulls"), { control: "pull", name }, pull, (frame) => frame.applied?.[index]);
  addSlider(byId("twists"), { control: "twist", name }, twist, (frame) => frame.applied?.[3 + index]);
});
stopOnSpace(window);
setLive(false);

function show(frame) {
  if (frame.ended) {
    hasEnded = true;
    return;
  }
  stage ??= addStage();
  if (document.body.dataset.link !== "live") setLive(true);
  for (const id of ["title", "verdict", "detail", "introduction", "step", "notice", "caveats"]) {
    setText(byId(id), frame[id]);
  }
  byId("headline").dataset.tone = frame.tone;
  showHalt(frame);
  showFacts(frame);
  for (const id of ["pulls", "twists", "reset"]) byId(id).hidden = !frame.applied;
  if (frame.flexions && !byId("fingers").querySelector("input")) addFingers(Object.keys(frame.flexions));
  for (const follow of followers) follow(frame);
  plot(frame.sample, frame.time);
}

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
  element.hidden = !text;
}

function showHalt({ stopped, still, disarmed, halt }) {
  document.body.classList.toggle("stopped", stopped);
  document.title = still ? "STOPPED · grasp_cert" : "grasp_cert";
  byId("halted").hidden = !halt;
  setText(byId("halted-text"), halt);
  setText(byId("resume"), disarmed ? "Arm" : "Resume");
}

/** Rows are kept and rewritten, so that a hint stays up while its numbers change. */
function showFacts({ facts, usage }) {
  const list = byId("facts");
  const labels = facts.map((fact) => fact.label).join();
  if (labels !== shownFacts) {
    shownFacts = labels;
    list.innerHTML = "<dt></dt><dd><span></span></dd>".repeat(facts.length);
    list.querySelector("dd").append(document.createElement("meter"));
  }
  facts.forEach((fact, row) => {
    const term = list.children[2 * row];
    setText(term, fact.label);
    term.title = fact.hint;
    setText(term.nextSibling.firstChild, fact.text);
  });
  Object.assign(list.querySelector("meter"), { value: usage, high: 0.99, optimum: 0 });
}

function loseLink() {
  setText(byId("no-link-title"), hasEnded ? "grasp_cert has ended" : "No link to grasp_cert");
  document.body.classList.remove("stopped");
  document.title = "No link · grasp_cert";
  setLive(false);
}

function setLive(isLive) {
  document.body.dataset.link = isLive ? "live" : "lost";
  for (const control of document.querySelectorAll("button, input")) control.disabled = !isLive;
}

function isInUse(input) {
  return input.matches(":active") || performance.now() - (touchedAt.get(input) ?? -Infinity) < HANDS_OFF;
}

function addSwitch(control) {
  const box = byId(control);
  box.onchange = () => {
    touchedAt.set(box, performance.now());
    send({ control, value: Number(box.checked) });
  };
  box.onkeydown = (event) => {
    if (event.key === "Enter") box.click(); // space is taken
  };
  followers.push((frame) => {
    box.parentElement.hidden = frame[control] === null;
    if (!isInUse(box)) box.checked = frame[control];
  });
}

function addFingers(names) {
  for (const name of names) {
    const range = { label: name, min: 0, max: 1, step: 0.01 };
    addSlider(byId("fingers"), { control: "finger", name }, range, (frame) => frame.flexions?.[name]);
  }
}

function addSlider(parent, request, { label, ...range }, inForce) {
  const row = byId("slider").content.firstElementChild.cloneNode(true);
  const [caption, slider, box] = row.children;
  caption.textContent = label;
  Object.assign(slider, range, { ariaLabel: `${label} slider` });
  Object.assign(box, range, { ariaLabel: label });
  let typing;
  const ask = (input) => {
    clearTimeout(typing);
    touchedAt.set(slider, performance.now());
    if (input.value !== "") send({ ...request, value: input.valueAsNumber });
  };
  slider.oninput = () => {
    box.value = slider.value;
    ask(slider);
  };
  box.onchange = () => ask(box);
  box.oninput = () => {
    touchedAt.set(slider, performance.now());
    clearTimeout(typing);
    typing = setTimeout(ask, TYPING_PAUSE, box);
  };
  followers.push((frame) => {
    const value = inForce(frame);
    slider.disabled = box.disabled = value === undefined;
    if (value === undefined || isInUse(slider)) return;
    const rounded = Number((Math.round(value / range.step) * range.step).toFixed(3));
    // Another program may apply more than this page offers.
    Object.assign(slider, { min: Math.min(range.min, rounded), max: Math.max(range.max, rounded), value: rounded });
    if (box.valueAsNumber !== rounded) box.value = rounded;
  });
  parent.append(row);
}

/** Space must never press the focused button, which may be Resume. */
function stopOnSpace(target) {
  const onKey = (event) => {
    if (event.code !== "Space") return;
    event.preventDefault();
    if (event.type === "keydown") byId("stop").click();
  };
  target.addEventListener("keydown", onKey, true);
  target.addEventListener("keyup", onKey, true);
}

/** viser's page, of which only the canvas is shown. It is handed this page's own options. */
function addStage() {
  const frame = document.createElement("iframe");
  frame.title = "The hand and the object";
  frame.src = `/?stage&${location.search.slice(1)}`;
  frame.onload = () => {
    const sheet = new frame.contentWindow.CSSStyleSheet();
    sheet.replaceSync("body * { visibility: hidden !important } body canvas { visibility: visible !important }");
    frame.contentDocument.adoptedStyleSheets = [sheet];
    stopOnSpace(frame.contentWindow);
  };
  byId("stage").append(frame);
  return frame;
}
