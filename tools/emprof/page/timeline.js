// The timeline: a lane for each kind of event, and for each compiler thread.
// It is a canvas, as a run has many thousands of events. A mark is an event's span on one lane.

const LANE = 18;
const AXIS = 22;
const LEFT = 128;
const RIGHT = 16;
/** @type {{lanes: Lane[], whole: Span, view: Span, dragged: {from: number, to: number} | null}} */
const timeline = { lanes: [], whole: [0, 1], view: [0, 1], dragged: null };
const canvas = /** @type {HTMLCanvasElement} */ (byId("timeline"));

function sortIntoLanes() {
  /** @type {Map<number, Lane>} */
  const lanes = new Map();
  /** @type {(order: number, title: string, colour: string, event: Decision, start?: number, end?: number) => void} */
  const add = (order, title, colour, event, start = event.time, end = event.time) => {
    if (!lanes.has(order)) lanes.set(order, { title, marks: [] });
    lanes.get(order)?.marks.push({ colour, event, start, end });
  };
  for (const event of profile.events) {
    const { kind, thread } = event;
    const start = Math.max(event.time - event.duration, 0);
    if (event.waited)
      add(-1, "Queue waits", "waited", event, Math.max(start - event.waited, 0), start);
    if (kind === "promoted") add(-2, "Promotions", "promoted", event);
    if (kind === "compiled" || kind === "failed")
      add(thread, thread ? `Compiler ${thread}` : "Compiles in host", kind, event, start);
    if (kind === "invalidated") add(1e10, "Invalidations", "failed", event);
    if (kind === "dropped") add(2e10, "Dropped work", "failed", event);
    if (kind === "purged") add(3e10, "Unloads", "purged", event);
  }
  return [...lanes].sort(([left], [right]) => left - right).map(([, lane]) => lane);
}

const plotWidth = () => Math.max(canvas.clientWidth - LEFT - RIGHT, 1);
const viewSpan = () => timeline.view[1] - timeline.view[0];
/** @param {number} x */
const timeAt = (x) => timeline.view[0] + ((x - LEFT) / plotWidth()) * viewSpan();

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {(time: number) => number} xOf
 * @param {(name: string) => string} colour
 */
function drawAxis(pen, xOf, colour) {
  const rough = viewSpan() / Math.max(plotWidth() / 110, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const [unit, size] = timeline.view[1] < 1e9 ? ["ms", 1e6] : ["s", 1e9];
  const digits = Math.max(-Math.floor(Math.log10(step / size) + 1e-9), 0);
  const bottom = timeline.lanes.length * LANE;
  pen.textAlign = "center";
  for (let time = Math.ceil(timeline.view[0] / step) * step; time <= timeline.view[1]; time += step) {
    pen.fillStyle = colour("rule");
    pen.fillRect(Math.round(xOf(time)), 0, 1, bottom);
    pen.fillStyle = colour("faint");
    if (xOf(time) < LEFT + plotWidth() - RIGHT)
      pen.fillText(`${(time / size).toFixed(digits)} ${unit}`, xOf(time), bottom + 10);
  }
}

// The chosen method's marks are drawn last, and stand out.
/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Lane} lane
 * @param {number} top
 * @param {(time: number) => number} xOf
 * @param {(name: string) => string} colour
 */
function drawLane(pen, lane, top, xOf, colour) {
  /** @param {Mark} mark @param {number} inset */
  const draw = (mark, inset) => {
    const x = xOf(Math.max(mark.start, timeline.view[0]));
    const width = Math.max(xOf(Math.min(mark.end, timeline.view[1])) - x - 1, 2);
    pen.fillRect(x, top + inset, width, LANE - 2 * inset);
  };
  const visible = lane.marks.filter(({ start, end }) => end >= timeline.view[0] && start <= timeline.view[1]);
  pen.textAlign = "left";
  pen.fillStyle = colour("faint");
  pen.fillText(lane.title, 14, top + LANE / 2);
  pen.globalAlpha = 0.7;
  for (const mark of visible) {
    pen.fillStyle = colour(mark.colour);
    draw(mark, 4);
  }
  pen.globalAlpha = 1;
  pen.fillStyle = colour("link");
  for (const mark of visible) if (mark.event.method === table.chosen?.name) draw(mark, 1);
}

function drawTimeline() {
  if (timeline.lanes.length === 0) return;
  const height = timeline.lanes.length * LANE + AXIS;
  canvas.style.height = `${height}px`;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const style = getComputedStyle(canvas);
  /** @type {Record<string, string>} */
  const colours = {};
  /** @param {string} name */
  const colour = (name) => (colours[name] ??= style.getPropertyValue(`--${name}`));
  const scale = plotWidth() / viewSpan();
  /** @param {number} time */
  const xOf = (time) => LEFT + (time - timeline.view[0]) * scale;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `11px ${style.fontFamily}`;
  pen.textBaseline = "middle";
  if (timeline.dragged) {
    pen.fillStyle = colour("chosen");
    pen.fillRect(timeline.dragged.from, 0, timeline.dragged.to - timeline.dragged.from, height - AXIS);
  }
  drawAxis(pen, xOf, colour);
  timeline.lanes.forEach((lane, place) => drawLane(pen, lane, place * LANE, xOf, colour));
}

// The event under the pointer: the nearest within a few pixels, and of several the shortest.
/** @param {PointerEvent} pointer */
function eventAt({ offsetX, offsetY }) {
  const time = timeAt(offsetX);
  /** @type {{cost: number, event?: Decision}} */
  let best = { cost: (4 * viewSpan()) / plotWidth() };
  for (const { event, start, end } of timeline.lanes[Math.floor(offsetY / LANE)]?.marks ?? []) {
    const cost = Math.max(start - time, time - end, 0) + (end - start) * 1e-9;
    if (cost < best.cost) best = { cost, event };
  }
  return offsetX < LEFT - 4 ? undefined : best.event;
}

/** @param {PointerEvent} pointer */
function showTip(pointer) {
  const event = eventAt(pointer);
  const tip = byId("tip");
  tip.hidden = !event;
  if (!event) return;
  tip.replaceChildren(
    html("b", {}, event.method ? splitName(event.method).short : "Unload"),
    html("div", {}, `${duration(event.time)}: ${event.kind} ${event.story}`));
  tip.style.left = "0";
  tip.style.left = `${Math.min(pointer.clientX + 12, innerWidth - tip.offsetWidth - 20)}px`;
  tip.style.top = `${pointer.clientY + 16}px`;
}

/** @param {Span} view */
function zoomTo(view) {
  timeline.view = view;
  byId("timeline-reset").hidden = view === timeline.whole;
  drawTimeline();
}

// A drag zooms in, as far as a microsecond; a click chooses the event's method.
/** @param {PointerEvent} pointer */
function endDrag(pointer) {
  if (!timeline.dragged) return;
  const { from } = timeline.dragged;
  timeline.dragged = null;
  if (Math.abs(pointer.offsetX - from) > 4) {
    const [start, end] = [timeAt(from), timeAt(pointer.offsetX)].sort((left, right) => left - right);
    zoomTo([Math.max(start, 0), Math.max(end, Math.max(start, 0) + 1000)]);
    return;
  }
  const name = eventAt(pointer)?.method;
  const method = methods.find((candidate) => candidate.name === name);
  if (method) choose(method);
}

function showTimeline() {
  const lost = new Map(profile.stats).get("events_lost");
  timeline.lanes = sortIntoLanes();
  canvas.hidden = timeline.lanes.length === 0;
  byId("timeline-hint").textContent = canvas.hidden
    ? "The profile has no promotions, compiles or unloads."
    : "Drag to zoom, click for the method. The chosen method is blue." +
      (lost ? ` The log was full, and lost ${counted(lost, "event")}.` : "");
  const last = largest(profile.events.map(({ time }) => time));
  timeline.whole = timeline.view = [0, Math.max(last * 1.02, 1000)];
  canvas.addEventListener("pointerdown", ({ offsetX }) => {
    timeline.dragged = { from: offsetX, to: offsetX };
  });
  canvas.addEventListener("pointermove", (pointer) => {
    showTip(pointer);
    if (!timeline.dragged) return;
    timeline.dragged.to = pointer.offsetX;
    drawTimeline();
  });
  canvas.addEventListener("pointerup", endDrag);
  canvas.addEventListener("pointerleave", (pointer) => {
    byId("tip").hidden = true;
    endDrag(pointer);
  });
  byId("timeline-reset").addEventListener("click", () => zoomTo(timeline.whole));
  addEventListener("resize", drawTimeline);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawTimeline);
}
