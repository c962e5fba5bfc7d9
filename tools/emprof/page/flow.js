// The panel's parts on a method's own code: its graph, lines and blocks.

const MOST_SOURCE_GAP = 12;

/** @param {Flow} details */
const opcodesOf = ({ blocks }) => sum(blocks.map(([runs, , , instructions]) => runs * instructions));
/** @param {number} share */
const shareCells = (share) => [numberCell(percent(share)), meterCell(share)];
/** @param {number} runs @param {number} most */
const runsCell = (runs, most) =>
  html("td", { class: runs ? "number heat" : "number", style: heatStyle(runs, most), title: grouped(runs) }, runsText(runs));

/** @param {string} title @param {SVGElement} graph */
function enlarge(title, graph) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("large"));
  const frame = framed(graph);
  dialog.replaceChildren(html("div", { class: "bar" }, html("h2", {}, title), button("Close", () => dialog.close())), frame);
  dialog.showModal();
  scrollToHottest(frame);
}

/** @param {Method} method @param {Flow} details */
function graphPart(method, details) {
  const layout = readLayout(details.layout);
  if (!layout)
    return part("Control flow", "", remark("The page has no room for more graphs. Export this method alone to see it."));
  const total = details.blocks.length;
  const drawn = layout.nodes.filter(([id]) => id < total).length;
  const isWhole = drawn === total && layout.edges.length >= details.edges.length;
  const note = isWhole
    ? counted(total, "block")
    : `the hottest part: ${grouped(drawn)} of ${counted(total, "block")}`;
  const node = part("Control flow", note, framed(drawGraph(layout, details)));
  node.children[0].append(button("Full screen", () => enlarge(shortName(method.name), drawGraph(layout, details))));
  node.style.flex = `1 1 ${Math.max(0.8 * layout.width, 240)}px`;
  return node;
}

/** @param {Flow} details */
function blocksPart(details) {
  const { blocks } = details;
  const most = largest(blocks.map(([runs]) => runs));
  const total = opcodesOf(details) || 1;
  const rows = blocks.map(([runs, first, last, instructions], id) =>
    html("tr", { class: runs ? "" : "unrun", "data-runs": runs },
      numberCell(`B${id}`), numberCell(`${first}\u2013${last}`), numberCell(grouped(instructions)),
      runsCell(runs, most), shareCells((runs * instructions) / total)));
  const titles = ["#Block", "#Bytes", "#Instr.", "#Runs", "#Opcodes", ""];
  return part("Bytecode", "by block", framed(dataTable(titles, rows, { id: "blocks" })));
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
  const total = opcodesOf(details) || 1;
  const lines = source ? withLinesBetween(details.lines) : details.lines;
  const texts = lines.map(([line]) => source?.[line - 1] ?? "");
  const indent = texts.reduce((least, text) => (text.trim() ? Math.min(least, text.search(/\S/)) : least), Infinity);
  const rows = lines.map(([line, runs, opcodes = 0], place) =>
    html("tr", { class: runs ? "" : "unrun", "data-runs": runs ?? 0 },
      html("td", { class: "number unrun" }, String(line)),
      runs === undefined ? html("td", {}) : runsCell(runs, most),
      source
        ? html("td", { class: "code" }, texts[place].slice(indent))
        : shareCells(opcodes / total)));
  const titles = ["#Line", "#Runs", ...(source ? ["Source"] : ["#Opcodes", ""])];
  return part("Lines", details.file, framed(dataTable(titles, rows, { id: "lines" })));
}

/** @param {Method} method @param {Details | Flow} details */
function flowParts(method, details) {
  if (!("blocks" in details))
    return part("Control flow", "", remark("Its blocks were not counted, so it has no graph or lines."));
  return html("div", { class: "pair" }, graphPart(method, details), details.lines.length > 0 && linesPart(details));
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
