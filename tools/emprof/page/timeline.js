// The timeline: a lane for each kind of event, and for each compiler thread.
// It is a canvas, as a run has many thousands of events. A mark is an event's span on one lane.

const LANE = 18;
const AXIS = 22;
const LEFT = 112;
const RIGHT = 16;
// What each colour stands for.
/** @type {Record<string, string>} */
const LEGEND = {
  promoted: "promoted", waited: "in the queue", compiled: "compiled", unprobed: "probes removed", failed: "failed",
  invalidated: "invalidated", dropped: "dropped or cancelled", purged: "unloaded", link: "the chosen method",
};
/**
 * @type {{lanes: Lane[], whole: Span, view: Span, dragged: {from: number, to: number} | null,
 *   chosen?: string, cursor?: Decision}}
 */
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
    if (kind === "compiled" || event.duration)
      add(thread, thread ? `Compiler ${thread}` : "Other compiles", kind, event, start);
    else if (kind === "failed") add(15e9, "Failures", kind, event);
    else if (kind === "dropped") add(2e10, "Dropped work", kind, event);
    if (kind === "probes off") add(0, "Probes removed", "unprobed", event);
    if (kind === "invalidated") add(1e10, "Invalidations", kind, event);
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
  for (const mark of visible) if (mark.event.method === timeline.chosen) draw(mark, 1);
  pen.fillStyle = colour("ink");
  for (const mark of visible) if (mark.event === timeline.cursor) draw(mark, 0);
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

// The events within a few pixels of the pointer, the nearest first, and of those the longest.
/** @param {PointerEvent} pointer */
function eventsAt({ offsetX, offsetY }) {
  const time = timeAt(offsetX);
  const pixel = viewSpan() / plotWidth();
  /** @param {Mark} mark */
  const pixelsTo = ({ start, end }) => Math.floor(Math.max(start - time, time - end, 0) / pixel);
  const marks = offsetX < LEFT - 4 ? [] : timeline.lanes[Math.floor(offsetY / LANE)]?.marks ?? [];
  return marks
    .filter((mark) => pixelsTo(mark) < 4)
    .sort((left, right) => pixelsTo(left) - pixelsTo(right) || right.event.duration - left.event.duration)
    .map(({ event }) => event);
}

// One mark on the screen may stand for many events.
/** @param {Decision[]} events @returns {Child[]} */
function tipText(events) {
  const [first] = events;
  const story = html("div", {}, `${duration(first.time)}: ${first.kind} ${first.story}`);
  if (first.method)
    return [html("b", {}, shortName(first.method)), story,
      events.length > 1 && html("div", {}, `${counted(events.length - 1, "more event")} here; drag to zoom`)];
  return [html("b", {}, counted(events.length, "unload")),
    events.length > 1 ? html("div", {}, `about ${duration(first.time)}: ${purgedText(events)}`) : story];
}

// What its tip tells of: the nearest event of a method, or all the unloads.
/** @param {Decision[]} events @returns {Place} */
function placeOfMark(events) {
  if (events[0].method) return placeOfEvent(events[0]);
  const indexes = events.map(({ index }) => index).sort((left, right) => left - right);
  return { event: String(indexes[0]), last: String(indexes.at(-1)) };
}

/** @param {Decision[]} events @param {number} x @param {number} y */
function showTip(events, x, y) {
  const tip = byId("tip");
  tip.hidden = events.length === 0;
  if (tip.hidden) return;
  tip.replaceChildren();
  fill(tip, {}, tipText(events));
  tip.style.left = "0";
  tip.style.left = `${Math.max(Math.min(x + 12, innerWidth - tip.offsetWidth - 20), 0)}px`;
  tip.style.top = `${y + 16}px`;
}

/** @param {Span} view */
function zoomTo(view) {
  timeline.view = view;
  byId("timeline-reset").hidden = view === timeline.whole;
  drawTimeline();
}

// A drag zooms in, as far as a microsecond; a click chooses a mark.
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
  const events = eventsAt(pointer);
  if (events.length > 0) choose(placeOfMark(events));
}

/** @param {number} span @param {number} middle */
function zoomAround(span, middle) {
  const start = Math.max(middle - span / 2, 0);
  zoomTo(span < timeline.whole[1] ? [start, start + Math.max(span, 1000)] : timeline.whole);
}

/** @param {KeyboardEvent} key */
function moveCursor(key) {
  const place = timeline.cursor ? decisions.indexOf(timeline.cursor) : -1;
  const next = { ArrowRight: place + 1, ArrowLeft: place - 1, Home: 0, End: decisions.length - 1 }[key.key];
  const factor = { "+": 0.5, "=": 0.5, "-": 2 }[key.key];
  if (key.key === "Enter" && timeline.cursor) choose(placeOfEvent(timeline.cursor));
  if ((next === undefined && !factor) || key.altKey || key.ctrlKey || key.metaKey) return;
  key.preventDefault();
  const cursor = (timeline.cursor = decisions[next ?? place] ?? timeline.cursor ?? decisions[0]);
  if (factor || cursor.time < timeline.view[0] || cursor.time > timeline.view[1])
    zoomAround(viewSpan() * (factor ?? 1), cursor.time);
  drawTimeline();
  const box = canvas.getBoundingClientRect();
  showTip([cursor], box.left + LEFT + ((cursor.time - timeline.view[0]) / viewSpan()) * plotWidth(), box.bottom - AXIS);
}

/** @returns {Child} */
function timelineHint() {
  const lost = stats.get("events_lost");
  const loss = lost ? `The log was full, and lost ${counted(lost, "event")}. ` : "";
  if (timeline.lanes.length === 0) {
    const hadEvents = ["promoted", "recompiled", "loaders_unloaded"].some((name) => stats.get(name));
    return loss || (hadEvents
      ? "No events are kept here. A sum of several runs has only their totals."
      : "Nothing was promoted, compiled or unloaded.");
  }
  const longest = profile.events.reduce((best, event) => (event.duration > best.duration ? event : best));
  return [loss, "Drag to zoom, or use \u2190 \u2192 + \u2212 and Enter. ", longest.duration > 0 && [
    "Longest compile: ", link(placeOfEvent(longest), shortName(longest.method ?? "")), `, ${duration(longest.duration)}`]];
}

function showTimeline() {
  timeline.lanes = sortIntoLanes();
  canvas.hidden = byId("legend").hidden = timeline.lanes.length === 0;
  fill(byId("timeline-hint"), {}, [timelineHint()]);
  const colours = new Set(timeline.lanes.flatMap(({ marks }) => marks.map(({ colour }) => colour))).add("link");
  fill(byId("legend"), {}, Object.entries(LEGEND).map(([colour, meaning]) =>
    colours.has(colour) && html("span", { class: "pill", style: `--dot: var(--${colour})` }, meaning)));
  const last = largest(profile.events.map(({ time }) => time));
  timeline.whole = timeline.view = [0, Math.max(last * 1.02, 1000)];
  canvas.addEventListener("keydown", moveCursor);
  canvas.addEventListener("blur", () => {
    byId("tip").hidden = true;
  });
  canvas.addEventListener("pointerdown", ({ offsetX }) => {
    timeline.dragged = { from: offsetX, to: offsetX };
  });
  canvas.addEventListener("pointermove", (pointer) => {
    showTip(eventsAt(pointer), pointer.clientX, pointer.clientY);
    if (!timeline.dragged) return;
    timeline.dragged.to = pointer.offsetX;
    drawTimeline();
  });
  canvas.addEventListener("pointerup", endDrag);
  canvas.addEventListener("pointerleave", (pointer) => {
    byId("tip").hidden = true;
    endDrag(pointer);
  });
  byId("timeline-reset").addEventListener("click", () => {
    zoomTo(timeline.whole);
    canvas.focus(); // the button has gone
  });
  addEventListener("resize", drawTimeline);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawTimeline);
}
