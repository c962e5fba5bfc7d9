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

// With no opcodes in the profile, calls stand for the work.
/** @type {Method[]} */
const methods = profile.methods.map(([name, calls, opcodes, state, counts], index) => {
  const share = profile.opcodes ? opcodes / profile.opcodes : calls / (profile.calls || 1);
  return { index, name, calls, opcodes, share, state, counts };
});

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

// "demo/Sieve.mark([ZI)V" has the parts "demo", "Sieve.mark" and "(boolean[], int)".
/** @param {string} name */
function splitName(name) {
  if (verbatimNames.has(name)) return { package: "", short: name, parameters: "" };
  const dot = name.lastIndexOf(".");
  const slash = name.lastIndexOf("/", dot);
  const open = name.indexOf("(", dot);
  return {
    package: name.slice(0, Math.max(slash, 0)).replaceAll("/", "."),
    short: name.slice(slash + 1, open < 0 ? undefined : open),
    parameters: open < 0 ? "" : parametersOf(name.slice(open)),
  };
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
/** @param {number} part */
const percent = (part) => (part > 0 && part < 0.0005 ? "<0.1%" : `${(100 * part).toFixed(1)}%`);
/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
/** @param {number[]} numbers */
const largest = (numbers) => numbers.reduce((most, number) => Math.max(most, number), 0);

/** @param {number} nanoseconds */
function duration(nanoseconds) {
  if (nanoseconds < 1e6) return `${(nanoseconds / 1e3).toFixed(0)} \u00b5s`;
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
/** @param {Method} method */
const hasCalls = (method) => method.counts !== "none";
/** @param {Method} method */
const hasOpcodes = (method) => hasCalls(method) && (method.opcodes > 0 || method.calls === 0);
/** @param {Method} method */
const hasShare = (method) => (profile.opcodes ? hasOpcodes : hasCalls)(method);

/** @param {string} word */
const pill = (word) => html("span", { class: "pill", "data-word": word }, word);
/** @param {string} text */
const numberCell = (text, title = "") => html("td", { class: "number", title }, text);
/** @param {number} part @param {string} [text] */
const meterCell = (part, text) =>
  html("td", { class: "number meter", style: `--part: ${100 * part}%` }, text);
/** @param {string} label @param {string} text */
const tile = (label, text, title = "") =>
  html("div", { title }, html("dt", {}, label), html("dd", {}, text));
