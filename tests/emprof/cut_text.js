// Finds text that a reader cannot read whole. It runs inside the page, so it uses nothing outside itself.
"use strict";

/**
 * Text may be scrolled to up and down, but not sideways, unless it is a part of a drawn graph.
 * @returns {string[]} a line for each piece that is cut off, or lies over another
 */
function findCutText() {
  const SLACK = 1.5; // pixels: a font's box is a little larger than its letters
  const faults = new Set();
  // What scrolls together is a layer. Each has its pieces of text, and the boxes of the layers within it.
  const layers = new Map();
  const add = (layer, text, { left, right, top, bottom }) => {
    if (!layers.has(layer)) layers.set(layer, []);
    layers.get(layer).push({ text, left, right, top, bottom });
  };
  const place = (text, box, { layer, left, right, top, bottom }) => {
    if (box.left < left - SLACK || box.right > right + SLACK || box.top < top - SLACK || box.bottom > bottom + SLACK)
      faults.add(`cut off: ${text}`);
    else add(layer, text, box);
  };

  function visit(node, room) {
    if (node instanceof Text && node.data.trim()) {
      // Spaces may hang over the end of a line.
      for (const { index, 0: word } of node.data.matchAll(/\S+/g)) {
        range.setStart(node, index);
        range.setEnd(node, index + word.length);
        for (const box of range.getClientRects()) place(node.data, box, room);
      }
    }
    if (!(node instanceof Element) || !node.checkVisibility()) return;
    const { overflowX, overflowY, position } = getComputedStyle(node);
    const inner = { ...room };
    if (position === "sticky" || position === "fixed") inner.layer = position === "fixed" ? node : node.parentNode;
    if (overflowX !== "visible") {
      const box = node.getBoundingClientRect();
      const left = box.left + node.clientLeft;
      Object.assign(inner, node instanceof SVGElement
        ? { left: box.left, right: box.right }
        : { left: Math.max(room.left, left), right: Math.min(room.right, left + node.clientWidth) });
      if (overflowY === "auto") {
        place(`the box around ${node.textContent.slice(0, 40)}`, box, room);
        Object.assign(inner, { layer: node, top: box.top - node.scrollTop, bottom: Infinity });
      } else {
        Object.assign(inner, { top: Math.max(room.top, box.top), bottom: Math.min(room.bottom, box.bottom) });
      }
    }
    for (const child of node.childNodes) visit(child, inner);
  }

  function visitCanvas(canvas) {
    const pen = canvas.getContext("2d");
    const room = { layer: canvas, left: 0, right: canvas.clientWidth, top: 0, bottom: canvas.clientHeight };
    pen.fillText = (text, x, y) => {
      const size = pen.measureText(text);
      place(text, { left: x - size.actualBoundingBoxLeft, right: x + size.actualBoundingBoxRight,
        top: y - size.actualBoundingBoxAscent, bottom: y + size.actualBoundingBoxDescent }, room);
    };
    drawTimeline();
    delete pen.fillText;
    drawTimeline();
  }

  const range = new Range();
  const root = document.querySelector("dialog[open]") ?? document.body;
  visit(root, { layer: null, left: -scrollX, right: document.documentElement.clientWidth - scrollX, top: -scrollY, bottom: Infinity });
  visitCanvas(document.querySelector("canvas"));
  for (const pieces of layers.values()) {
    pieces.sort((one, other) => one.top - other.top).forEach((one, index) => {
      for (let next = index + 1; pieces[next]?.top < one.bottom - SLACK; next++) {
        const other = pieces[next];
        if (Math.min(one.right, other.right) - Math.max(one.left, other.left) > SLACK) faults.add(`overlap: ${one.text} | ${other.text}`);
      }
    });
  }
  return [...faults];
}

module.exports = { findCutText };
