// Plots of the last seconds. Their numbers come from `_sample` in frames.py.

const SPAN = 15; // s
const LEFT = 36, RIGHT = 36, TOP = 8, BOTTOM = 22; // px around the plotted area
const BLUE = "#2563eb", PURPLE = "#7c3aed", GREEN = "#15803d", BLACK = "#111827";

// `safe` gives the lower and the upper edge of the safe side. A limit is dashed.
const GRIP_PLOT = {
  title: "Grip against load, in N",
  hint: "A grip inside the green band holds the object without crushing it. The load has its own scale, on the right, because several fingers share it. A brief squeeze just after closing seats the object.",
  height: 150,
  lines: [
    { label: "grip", colour: BLUE, value: (s) => s.grip },
    { label: "load (right scale)", colour: PURPLE, hasOwnScale: true, value: (s) => s.load },
    { label: "least grip that would hold", colour: GREEN, isLimit: true, value: (s) => s.gripNeeded },
    { label: "crush limit", colour: BLACK, isLimit: true, value: (s) => s.gripLimit },
  ],
  safe: (s) => [s.gripNeeded, s.gripLimit],
  scaledTo: (s) => [s.grip, Math.min(s.gripLimit, 4 * s.grip)],
};
const MORE_PLOTS = [
  {
    title: "Load factor",
    hint: "The share of the grasp's capacity that the load uses. At 1 the grasp fails.",
    lines: [
      { label: "load factor", colour: BLUE, value: (s) => s.loadFactor },
      { label: "the grasp fails", colour: BLACK, isLimit: true, value: (s) => 1 },
    ],
    safe: (s) => [0, 1],
    scaledTo: (s) => [1.2],
  },
  {
    title: "Friction margin, in N",
    hint: "The friction that is available less the friction in use, called m_c. A positive margin alone does not make a grasp safe.",
    lines: [{ label: "margin", colour: BLUE, value: (s) => s.margin }],
    safe: (s) => [0, Infinity],
    scaledTo: (s) => [s.margin],
  },
  {
    title: "Stored energy, in mJ",
    hint: "What the contacts, the tendons and the object would give back if the hand let go at once.",
    lines: [
      { label: "stored energy", colour: BLUE, value: (s) => s.energy },
      { label: "budget", colour: BLACK, isLimit: true, value: (s) => s.energyBudget },
    ],
    safe: (s) => [0, s.energyBudget],
    scaledTo: (s) => [s.energy, s.energyBudget],
  },
  {
    title: "Grasp quality Q",
    hint: "How well the contacts resist a load in their weakest direction. At 0, some load would meet no resistance.",
    lines: [{ label: "Q", colour: BLUE, value: (s) => s.quality }],
    safe: (s) => [0, Infinity],
    scaledTo: (s) => [s.quality],
  },
];

/** Adds the plots to the page, and returns a function that takes each new sample. */
export function addPlots(firstParent, moreParent) {
  const plots = [addPlot(GRIP_PLOT, firstParent), ...MORE_PLOTS.map((plot) => addPlot(plot, moreParent))];
  let history = [];
  return (sample, time) => {
    history = [...history.filter((old) => time - old.time <= SPAN), { ...sample, time }];
    for (const { plot, svg } of moreParent.open ? plots : plots.slice(0, 1)) draw(plot, svg, history, time);
  };
}

function addPlot(plot, parent) {
  const figure = document.getElementById("plot").content.firstElementChild.cloneNode(true);
  Object.assign(figure.querySelector("figcaption"), { textContent: plot.title, title: plot.hint });
  const entries = plot.lines.map(
    (line) => `<li><i style="border-top: 2px ${line.isLimit ? "dashed" : "solid"} ${line.colour}"></i>${line.label}</li>`,
  );
  figure.querySelector("ul").innerHTML = `${entries.join("")}<li class="safe"><i></i>safe side</li>`;
  const svg = figure.querySelector("svg");
  svg.style.height = `${plot.height ?? 100}px`;
  svg.setAttribute("aria-label", plot.title);
  parent.append(figure);
  return { plot, svg };
}

function draw(plot, svg, history, now) {
  const width = svg.clientWidth, height = svg.clientHeight;
  const isHeld = (sample) => "grip" in sample;
  if (!history.some(isHeld)) {
    svg.innerHTML = `<text x="50%" y="50%" text-anchor="middle">Nothing is held, so there is nothing to plot.</text>`;
    return;
  }
  const scaleFor = (values) => scale(history.filter(isHeld).flatMap(values).filter(Number.isFinite), height);
  const left = scaleFor(plot.scaledTo);
  const x = (time) => LEFT + (width - LEFT - RIGHT) * (1 - (now - time) / SPAN);
  const points = (run, value, { y }) => run.map((s) => `${x(s.time).toFixed(1)},${y(value(s)).toFixed(1)}`);
  const marks = [];

  for (const run of runs(history, (s) => isHeld(s) && plot.safe(s)[0] <= plot.safe(s)[1])) {
    const [lower, upper] = [0, 1].map((edge) => points(run, (s) => plot.safe(s)[edge], left));
    marks.push(`<polygon points="${[...lower, ...upper.reverse()].join(" ")}" fill="var(--safe)"/>`);
  }
  for (const tick of left.ticks) {
    marks.push(`<path d="M${LEFT} ${left.y(tick)}H${width - RIGHT}" stroke="#0002"/>`);
    marks.push(`<text x="${LEFT - 5}" y="${left.y(tick) + 4}" text-anchor="end">${tick}</text>`);
  }
  for (const ago of [10, 5, 0]) {
    marks.push(`<text x="${x(now - ago)}" y="${height - 5}" text-anchor="middle">${ago ? `${ago} s ago` : "now"}</text>`);
  }
  for (const line of plot.lines) {
    const axis = line.hasOwnScale ? scaleFor((s) => [line.value(s), 1]) : left;
    for (const tick of line.hasOwnScale ? axis.ticks : []) {
      marks.push(`<text x="${width - RIGHT + 5}" y="${axis.y(tick) + 4}" style="fill: ${line.colour}">${tick}</text>`);
    }
    for (const run of runs(history, (s) => isHeld(s) && line.value(s) <= axis.ticks.at(-1))) {
      marks.push(`<polyline points="${points(run, line.value, axis).join(" ")}" fill="none" stroke="${line.colour}"
        stroke-width="${line.isLimit ? 1.5 : 2.2}" stroke-dasharray="${line.isLimit ? "5 3" : "none"}"/>`);
    }
  }
  svg.innerHTML = marks.join("");
}

/** A vertical axis for these values: its ticks, and the height at which a value is drawn. */
function scale(values, height) {
  const ticks = roundTicks(values);
  const low = ticks[0], high = ticks.at(-1);
  const share = (value) => Math.min(Math.max((high - value) / (high - low), 0), 1);
  return { ticks, y: (value) => TOP + (height - TOP - BOTTOM) * share(value) };
}

/** The unbroken stretches of samples that pass a test. */
function runs(history, passes) {
  const found = [[]];
  for (const sample of history) {
    if (passes(sample)) found.at(-1).push(sample);
    else found.push([]);
  }
  return found.filter((run) => run.length);
}

/** A few round numbers, evenly spaced, that take in 0 and every value. */
function roundTicks(values) {
  const low = Math.min(0, ...values), high = Math.max(0.01, ...values);
  const power = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = power * [1, 2, 5, 10].find((factor) => 5 * factor * power >= high - low);
  const ticks = [];
  for (let count = Math.floor(low / step); count <= Math.ceil(high / step); count++) {
    ticks.push(Number((count * step).toPrecision(3)));
  }
  return ticks;
}
