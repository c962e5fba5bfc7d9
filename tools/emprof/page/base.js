// The profile's data, and helpers for the other scripts.
// Text from the profile only ever becomes text nodes and attribute values, never markup.
"use strict";

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const textOf = (id) => byId(id).textContent ?? "";
/** @type {Summary} */
const profile = JSON.parse(textOf("data-summary"));

// Returns a function that parses one line of a data element.
/** @param {string} id @returns {(index: number) => any} */
function lineReader(id) {
  /** @type {string[] | undefined} */
  let lines;
  return (index) => {
    lines ??= textOf(id).split("\n");
    return index < 0 ? null : JSON.parse(lines[index]);
  };
}

/** @type {(index: number) => Details | Flow} */
const readDetails = lineReader("data-details");
/** @type {(index: number) => Layout | null} */
const readLayout = lineReader("data-layouts");
/** @type {(index: number) => string[] | null} */
const readSource = lineReader("data-sources");
/** @type {(index: number) => Callee[] | null} */
const readCallees = lineReader("data-callees");

const stats = new Map(profile.stats);
const hasTime = profile.time > 0;
// What shares are of: time where the profile has it, or else opcodes, or else calls.
const measure = hasTime ? "time" : profile.opcodes ? "opcodes" : "calls";

/** @type {Method[]} */
const methods = profile.methods.map(([name, version, calls, opcodes, time, state, counts, step, unloaded, charged = 0], index) => {
  const share = { time, opcodes, calls }[measure] / (profile[measure] || 1);
  return { index, name, version, calls, opcodes, charged, time, share, state, counts, step, unloaded };
});

/** @template T, K @param {T[]} items @param {(item: T) => K} keyOf */
function groupBy(items, keyOf) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** @template T @param {() => T} make @returns {() => T} */
function once(make) {
  /** @type {T | undefined} */
  let value;
  return () => (value ??= make());
}

// Methods of one name whose code differs are versions, the hottest first.
const versionsByName = groupBy(methods, ({ name }) => name);
const eventsByName = groupBy(profile.events, ({ method }) => method);

/** @type {Record<string, string>} */
const PRIMITIVES = {
  B: "byte", C: "char", D: "double", F: "float", I: "int", J: "long", S: "short", Z: "boolean",
};

// As Java's source has them. Another VM's descriptor stays as it is.
/** @param {string} descriptor */
function parametersOf(descriptor) {
  const list = /^\(((?:\[*(?:[BCDFIJSZ]|L[^;]*;))*)\)/.exec(descriptor);
  if (!list) return descriptor;
  const types = [...list[1].matchAll(/(\[*)(?:L(?:[^;]*\/)?([^;]*);|(.))/g)].map(
    ([, depth, name, letter]) => (name ?? PRIMITIVES[letter]) + "[]".repeat(depth.length));
  return `(${types.join(", ")})`;
}

const verbatimNames = new Set(profile.verbatim);

// "demo/Sieve.mark([ZI)V" has the parts "demo", "Sieve", "mark" and "(boolean[], int)".
/** @param {string} name */
function splitName(name) {
  if (verbatimNames.has(name)) return { package: "", owner: "", own: name, parameters: "" };
  const dot = name.lastIndexOf(".");
  const slash = name.lastIndexOf("/", dot);
  const open = name.indexOf("(", dot);
  return {
    package: name.slice(0, Math.max(slash, 0)).replaceAll("/", "."),
    owner: name.slice(slash + 1, Math.max(dot, 0)),
    own: name.slice(dot + 1, open < 0 ? undefined : open),
    parameters: open < 0 ? "" : parametersOf(name.slice(open)),
  };
}

/** @param {string[]} parts */
const dotted = (...parts) => parts.filter(Boolean).join(".");

/** @param {string} name */
function shortName(name) {
  const { owner, own } = splitName(name);
  return dotted(owner, own);
}

/**
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {T}
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  for (const child of children) {
    if (Array.isArray(child)) fill(node, {}, child);
    else if (child) node.append(child);
  }
  return node;
}

/** @type {(tag: string, attributes: Attributes, ...children: Child[]) => HTMLElement} */
const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);
/** @type {(tag: string, attributes: Attributes, ...children: Child[]) => SVGElement} */
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const grouped = new Intl.NumberFormat("en-US").format;
const compact = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumSignificantDigits: 3,
}).format;
/** @param {number} runs */
const runsText = (runs) => (runs < 1e10 ? grouped : compact)(runs);
/** @param {number} part */
const percent = (part) => (part > 0 && part < 0.0005 ? "<0.1%" : `${(100 * part).toFixed(1)}%`);
/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
/** @param {number[]} numbers */
const largest = (numbers) => numbers.reduce((most, number) => Math.max(most, number), 0);
/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

// As text.c writes it, since the page shows that text too.
/** @param {number} nanoseconds */
function duration(nanoseconds) {
  if (nanoseconds < 1e6) return `${(nanoseconds / 1e3).toFixed(nanoseconds < 1e4 ? 1 : 0)} us`;
  if (nanoseconds < 1e9) return `${(nanoseconds / 1e6).toFixed(1)} ms`;
  return `${(nanoseconds / 1e9).toFixed(2)} s`;
}

// From 0 to 1. The root keeps a block visible that runs a hundredth as often as the hottest.
/** @param {number} runs @param {number} most */
const heat = (runs, most) => Math.sqrt(Math.min(runs / (most || 1), 1));
/** @param {number} runs @param {number} most */
const heatStyle = (runs, most) => `--heat: ${Math.round(100 * heat(runs, most))}%`;

// What nothing counted is not shown as zero. A method with calls and no opcodes had only its calls counted.
/** @param {boolean} isKnown @param {string} text */
const ifKnown = (isKnown, text) => (isKnown ? text : "\u2013");
/** @param {Work} work */
const hasCalls = (work) => work.counts !== "none";
/** @param {Work} work */
const hasOpcodes = (work) => hasCalls(work) && (work.opcodes > 0 || work.calls === 0);
/** @param {Work} work */
const hasShare = (work) => ({ time: work.time > 0, opcodes: hasOpcodes(work), calls: hasCalls(work) })[measure];
/** @param {Work} work */
const shareText = (work) => ifKnown(hasShare(work), percent(work.share));
/** @param {{charged?: number}} work */
const estimateMark = ({ charged }) => (charged ? "~" : "");
/** @param {Work} work @param {(count: number) => string} format */
const opcodesText = (work, format) => ifKnown(hasOpcodes(work), estimateMark(work) + format(work.opcodes));
/** @param {Work} work @param {(count: number) => string} format */
const callsText = (work, format) => ifKnown(hasCalls(work), format(work.calls));
/** @param {number} time */
const timeText = (time) => ifKnown(time > 0, duration(time));

// A long name goes on to the next line after one of its parts, if it can.
/** @param {string} name @returns {Child} */
const breakable = (name) => name.split(/(?<=[./$;])/).map((piece, place) => [place > 0 && html("wbr", {}), piece]);
/** @param {string} parameters */
const parametersHint = (parameters) => html("span", { class: "hint parameters" }, breakable(parameters));
/** @param {string} word */
const pill = (word) => html("span", { class: "pill", "data-word": word }, word);
/** @param {string} text */
const numberCell = (text, title = "") => html("td", { class: "number", title }, text);
// The bar fills the cell at 100%.
/** @param {number} part @param {string} [text] */
const meterCell = (part, text) =>
  html("td", { class: "number meter", style: `--part: ${100 * part}%` }, text);
/** @param {string} label @param {string} text */
const tile = (label, text, title = "") =>
  html("div", { title }, html("dt", {}, label), html("dd", {}, text));
/** @param {Child[]} text */
const hint = (...text) => html("span", { class: "hint" }, text);
/** @param {Child[]} text */
const remark = (...text) => html("p", { class: "hint" }, text);
/** @param {Child[]} content */
const cell = (...content) => html("td", {}, content);
/** @type {(title: string, note: Child, ...content: Child[]) => HTMLElement} */
const part = (title, note, ...content) => html("div", {}, html("h3", {}, title, hint(note)), content);

/** @param {string} label @param {() => void} action */
function button(label, action) {
  const node = html("button", { type: "button" }, label);
  node.addEventListener("click", action);
  return node;
}

// A title that starts with "#" is that of a column of numbers.
/** @param {string[]} titles @param {Child[]} rows @param {Attributes} attributes */
function dataTable(titles, rows, attributes = {}) {
  const heads = titles.map((title) =>
    html("th", { scope: "col", class: title[0] === "#" ? "number" : "" }, title.replace(/^#/, "")));
  return html("table", attributes, html("thead", {}, html("tr", {}, heads)), html("tbody", {}, rows));
}

/** @param {Child[]} content */
const framed = (...content) => html("div", { class: "frame" }, content);
