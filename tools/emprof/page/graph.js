// A method's control-flow graph as SVG, from the layout that export/layout.h describes.

// In points, as export/layout.c gives them to Graphviz.
const BLOCK_WIDTH = 108;
const BLOCK_HEIGHT = 36;
const ARROW = 10;

/** @param {Layout["nodes"][0]} node @param {Flow} details @param {number} most */
function drawBlock([id, x, y], details, most) {
  if (id >= details.blocks.length) return svg("text", { class: "thrown", x, y }, "exception");
  const [runs, first, last, instructions, line] = details.blocks[id];
  const where = line ? `line ${line}` : `offset ${first}`;
  return svg("g", { class: runs ? "block" : "block unrun", style: heatStyle(runs, most), "data-runs": runs },
    svg("title", {}, `Block ${id}: bytes ${first} to ${last}, ${counted(instructions, "instruction")}`),
    svg("rect", { x: x - BLOCK_WIDTH / 2, y: y - BLOCK_HEIGHT / 2, width: BLOCK_WIDTH, height: BLOCK_HEIGHT, rx: 6 }),
    svg("text", { class: "where", x, y: y - 8 }, `${id ? `B${id}` : "entry"} \u00b7 ${where}`),
    svg("text", { class: "runs", x, y: y + 7 }, runsText(runs)));
}

// Graphviz ends a spline one arrow's length before its target.
/** @param {number[]} points */
function drawArrow(points) {
  const [x, y] = points.slice(-2);
  let back = points.length - 4;
  while (back > 0 && Math.hypot(x - points[back], y - points[back + 1]) < 3) back -= 2;
  const degrees = (Math.atan2(y - points[back + 1], x - points[back]) * 180) / Math.PI;
  return svg("polygon", {
    points: `-1,-4 ${ARROW},0 -1,4`,
    transform: `translate(${x} ${y}) rotate(${degrees})`,
  });
}

/** @param {Layout["edges"][0]} edge @param {Flow} details @param {number} most */
function drawEdge([index, x, y, ...points], details, most) {
  const runs = details.edges[index];
  return svg("g", { class: runs === 0 ? "edge unrun" : "edge", style: heatStyle(runs ?? 0, most) },
    svg("path", {
      d: `M${points.slice(0, 2)}C${points.slice(2)}`,
      "stroke-width": 1 + 2 * heat(runs ?? 0, most),
    }),
    drawArrow(points),
    runs !== undefined && [
      svg("title", {}, `Taken ${counted(runs, "time")}`),
      svg("text", { x: x + 2, y }, compact(runs)),
    ]);
}

// A wide graph shrinks to fit, but only as far as it stays readable; then it scrolls.
/** @param {Layout} layout @param {Flow} details */
function drawGraph(layout, details) {
  const most = largest(details.blocks.map(([runs]) => runs));
  const width = layout.width + 16;
  return svg("svg", {
    role: "img",
    "aria-label": "Control-flow graph",
    viewBox: `-8 -2 ${width} ${layout.height + 4}`,
    style: `width: clamp(${0.7 * width}px, 100%, ${width}px)`,
  },
  layout.edges.map((edge) => drawEdge(edge, details, most)),
  layout.nodes.map((node) => drawBlock(node, details, most)));
}
