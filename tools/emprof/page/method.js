// The panel of the chosen method: why it stands where it does, and all that was counted in it.

const MOST_SOURCE_GAP = 12;

/** @type {(title: string, hint: Child, ...content: Child[]) => HTMLElement} */
const part = (title, hint, ...content) =>
  html("div", {}, html("h3", {}, title, html("span", { class: "hint" }, hint)), content);

// A title that starts with "#" is that of a column of numbers.
/** @param {string[]} titles @param {Child[]} rows @param {Attributes} attributes */
function dataTable(titles, rows, attributes = {}) {
  const heads = titles.map((title) =>
    html("th", { scope: "col", class: title[0] === "#" ? "number" : "" }, title.replace(/^#/, "")));
  return html("table", attributes, html("thead", {}, html("tr", {}, heads)), html("tbody", {}, rows));
}

/** @param {number} length */
const barCell = (length) => html("td", { class: "meter", style: `--part: ${100 * length}%` });
/** @param {number} runs @param {number} most */
const runsCell = (runs, most) =>
  html("td", { class: runs ? "number heat" : "number", style: heatStyle(runs, most) }, grouped(runs));

/** @param {Flow} details */
function graphPart(details) {
  const layout = readLayout(details.layout);
  if (!layout)
    return part("Control flow", "", html("p", { class: "hint" },
      "The page has no room for more graphs. Export this method alone to see it."));
  const total = details.blocks.length;
  const drawn = layout.nodes.filter(([id]) => id < total).length;
  const isWhole = drawn === total && layout.edges.length >= details.edges.length;
  const hint = isWhole
    ? counted(total, "block")
    : `the hottest part: ${grouped(drawn)} of ${counted(total, "block")}`;
  const frame = html("div", { class: "frame" }, drawGraph(layout, details));
  const enlarge = html("button", { type: "button" }, "Full screen");
  enlarge.addEventListener("click", () => frame.requestFullscreen().then(() => scrollToHottest(frame)));
  const node = part("Control flow", hint, frame);
  node.children[0].append(enlarge);
  node.style.flex = `1 1 ${Math.max(0.8 * layout.width, 240)}px`;
  return node;
}

/** @param {Flow} details */
function blocksPart({ blocks }) {
  const most = largest(blocks.map(([runs]) => runs));
  const mostOpcodes = largest(blocks.map(([runs, , , instructions]) => runs * instructions)) || 1;
  const rows = blocks.map(([runs, first, last, instructions], id) =>
    html("tr", { class: runs ? "" : "unrun", "data-runs": runs },
      numberCell(`B${id}`), numberCell(`${first}\u2013${last}`), numberCell(grouped(instructions)),
      runsCell(runs, most), barCell((runs * instructions) / mostOpcodes)));
  const titles = ["#Block", "#Bytes", "#Instructions", "#Runs", "Share of its opcodes"];
  return part("Bytecode", "by block",
    html("div", { class: "frame" }, dataTable(titles, rows, { id: "blocks" })));
}

// With the source, the lines between counted ones are shown too, unless they are far apart, as a
// constructor's are from the fields that it sets.
/** @param {Line[]} lines @returns {(Line | [line: number])[]} */
function withLinesBetween(lines) {
  return lines.flatMap((entry, place) => {
    const from = place ? lines[place - 1][0] + 1 : Math.max(entry[0] - 1, 1);
    const gap = entry[0] - from <= MOST_SOURCE_GAP ? entry[0] - from : 0;
    return [...Array.from({ length: gap }, (_, step) => /** @type {[number]} */ ([from + step])), entry];
  });
}

/** @param {Flow} details */
function linesPart(details) {
  const source = readSource(details.source);
  const most = largest(details.lines.map(([, runs]) => runs));
  const mostOpcodes = largest(details.lines.map(([, , opcodes]) => opcodes)) || 1;
  const lines = source ? withLinesBetween(details.lines) : details.lines;
  const texts = lines.map(([line]) => source?.[line - 1] ?? "");
  const indent = texts.reduce((least, text) => (text.trim() ? Math.min(least, text.search(/\S/)) : least), Infinity);
  const rows = lines.map(([line, runs, opcodes = 0], place) =>
    html("tr", { class: runs ? "" : "unrun", "data-runs": runs ?? 0 },
      html("td", { class: "number unrun" }, String(line)),
      runs === undefined ? html("td", {}) : runsCell(runs, most),
      source
        ? html("td", { class: "code" }, texts[place].slice(indent))
        : barCell(opcodes / mostOpcodes)));
  const titles = ["#Line", "#Runs", source ? "Source" : "Share of its opcodes"];
  return part("Lines", details.file, html("div", { class: "frame" }, dataTable(titles, rows, { id: "lines" })));
}

/** @param {Details | Flow} details */
function flowParts(details) {
  if (!("blocks" in details))
    return part("Control flow", "", html("p", { class: "hint" },
      "No edge or block collector counted this method, so it has no graph or lines."));
  return html("div", { class: "pair" }, graphPart(details), details.lines.length > 0 && linesPart(details));
}

/** @param {Site} site */
function siteTable([key, values, other]) {
  const total = values.reduce((sum, [, count]) => sum + count, other) || 1;
  const rows = (other ? values.concat([["(others)", other]]) : values).map(([name, count]) =>
    html("tr", {}, html("td", {}, name), numberCell(grouped(count)), numberCell(percent(count / total)),
      meterCell(count / total)));
  return dataTable([`Site ${key}`, "#Samples", "#Share", ""], rows, { class: "site" });
}

/** @param {Site} site */
const samplesOf = ([, values, other]) => values.reduce((sum, [, count]) => sum + count, other);

/** @param {Details} details */
function receiversPart({ sites }) {
  const busiestFirst = [...sites].sort((left, right) => samplesOf(right) - samplesOf(left));
  return sites.length > 0 && part("Receiver classes", counted(sites.length, "site"),
    html("div", { class: "frame", id: "receivers" }, busiestFirst.map(siteTable)));
}

// The figures are in the order of em_inline_event, and the failures as in the compile CSV.
/** @param {Compile} compile */
function inliningTiles({ step, time, inlines, phases }) {
  const [calls, candidates, always, forced, discretionary, unprofitable, imported, inlined] = inlines;
  const figures = {
    "calls seen": calls,
    candidates,
    always,
    forced,
    discretionary,
    unprofitable,
    "failed early": candidates - always - forced - (discretionary - unprofitable),
    "failed late": imported - inlined,
    inlined,
  };
  const times = phases.map(([name, span]) => `${name} ${duration(span)}`).join(", ");
  return [
    html("p", { class: "hint" }, `${step}, at ${duration(time)}${times && `: ${times}`}`),
    html("dl", { class: "tiles inlining" }, Object.entries(figures).map(([label, n]) => tile(label, grouped(n)))),
  ];
}

/** @param {Decision} event @returns {event is Compile} */
const isCompile = (event) => event.kind === "compiled";

/** @param {Method} method */
function eventParts(method) {
  const events = profile.events.filter((event) => event.method === method.name);
  const inlined = events.filter(isCompile).filter(({ inlines }) => inlines.some(Boolean));
  const rows = events.map(({ time, kind, story }) =>
    html("tr", {}, numberCell(duration(time)), html("td", {}, pill(kind)), html("td", {}, story)));
  return [
    inlined.length > 0 && part("Inlining", "", inlined.map(inliningTiles)),
    events.length > 0 && part("History", counted(events.length, "decision"),
      html("div", { class: "frame" }, html("table", { class: "history" }, rows))),
  ];
}

/** @param {Element} frame */
function scrollToHottest(frame) {
  const nodes = [...frame.querySelectorAll("[data-runs]")];
  const runs = nodes.map((node) => Number(node.getAttribute("data-runs")));
  const target = nodes[runs.indexOf(largest(runs))]?.getBoundingClientRect();
  const box = frame.getBoundingClientRect();
  if (!target) return;
  if (target.bottom > box.bottom) frame.scrollTop = target.top - box.top - box.height / 3;
  if (frame.querySelector("svg"))
    frame.scrollLeft = target.left - box.left - (box.width - target.width) / 2;
}

/** @param {Method} method */
function showMethod(method) {
  const details = readDetails(method.index);
  const panel = byId("method");
  panel.replaceChildren();
  fill(panel, {}, [
    html("h2", {}, splitName(method.name).short),
    html("p", { class: "full-name" }, method.name),
    html("dl", { class: "tiles" },
      tile("share", ifKnown(hasShare(method), percent(method.share))),
      tile("opcodes", ifKnown(hasOpcodes(method), grouped(method.opcodes))),
      tile("calls", ifKnown(hasCalls(method), grouped(method.calls))),
      tile("bytes", grouped(details.size)),
      details.step && tile("step", details.step),
      details.copies > 1 && tile("copies", grouped(details.copies), "from several loaders or runs"),
      tile("counts", method.counts, profile.countsStories[method.counts])),
    html("p", { class: "why", "data-word": method.state },
      details.why, details.unloaded && "; its loader has since unloaded"),
    flowParts(details),
    receiversPart(details),
    eventParts(method),
    "blocks" in details && blocksPart(details),
  ]);
  panel.scrollTop = 0;
  panel.querySelectorAll(".frame").forEach(scrollToHottest);
}
