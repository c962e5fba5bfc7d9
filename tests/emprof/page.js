// Usage: node page.js PAGE SUITE [PAGE SUITE]...
// Tests that use the web page only as a reader would. Each starts with the page freshly opened at 1280x720.
"use strict";
const { deepStrictEqual: same, ok } = require("node:assert");
const { readFileSync } = require("node:fs");
const { pathToFileURL } = require("node:url");
const { Browser } = require("./chromium.js");

const LAPTOP = { width: 1280, height: 720 };
const PHONE = { width: 390, height: 740 };
const page = new Browser("browser");
let url = "";

/** @param {string} selector @param {string[]} parts */
async function has(selector, ...parts) {
  const text = (await page.texts(selector)).join("\n");
  for (const words of parts) ok(text.includes(words), `no "${words}" in "${text.slice(0, 400)}"`);
}

/** @param {string} words */
async function found(words) {
  await page.type("#search", words);
  return page.texts("#rows b");
}

/** @param {Record<string, string>} parts */
const openAt = (parts) => page.open(`${url}#${new URLSearchParams(parts)}`);

// Whether all of an element can be seen, and nothing covers or cuts it.
/** @param {string} selector */
const isInSight = (selector) => page.run((one) => {
  const node = document.querySelector(one);
  const { left, right, top, bottom } = node?.getBoundingClientRect() ?? {};
  return Boolean(node) && [[left + 2, top + 3], [right - 2, bottom - 3]].every(([x, y]) => node.contains(document.elementFromPoint(x, y)));
}, selector);

// Moves a pointer over the whole timeline, and gives each tip with a place at which it shows.
const sweepTimeline = () => page.run(() => {
  const [canvas, tip] = ["timeline", "tip"].map((id) => document.getElementById(id));
  const box = canvas.getBoundingClientRect();
  const tips = new Map();
  for (let y = box.top + 9; y < box.bottom; y += 18) {
    for (let x = box.left; x < box.right; x += 3) {
      canvas.dispatchEvent(new PointerEvent("pointermove", { clientX: x, clientY: y }));
      if (!tip.hidden && !tips.has(tip.textContent)) tips.set(tip.textContent, [x + 1, y]);
    }
  }
  return [...tips];
});

// The least contrast, as WCAG defines it, of a count against the heat behind it.
const leastContrast = () => page.run(() => {
  const pen = document.createElement("canvas").getContext("2d");
  const luminance = (colour) => {
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
    const [red, green, blue] = [...pen.getImageData(0, 0, 1, 1).data].map((byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const style = getComputedStyle;
  const pairs = [
    ...[...document.querySelectorAll(".heat")].map((node) => [style(node).color, style(node).backgroundColor]),
    ...[...document.querySelectorAll(".block")].map((node) => [".runs", "rect"].map((one) => style(node.querySelector(one)).fill)),
  ].map((pair) => pair.map(luminance));
  return pairs.length && Math.min(...pairs.map((pair) => Math.max(...pair) / Math.min(...pair)));
});

const suites = {
  demo: {
    async "sums up the run, and says which counts are partial"() {
      same(await page.texts("#tiles div"), ["opcodes39,600", "calls400", "methods4", "promotions2", "method recompiled1", "loader unloaded1"]);
      await has("#caveats", "\u201cstopped\u201d for 1 method");
    },
    async "draws the hottest method's graph, with counts and heat"() {
      same(await page.texts("svg .runs"), ["200", "2,200", "2,000", "200", "0"]);
      same((await page.texts("svg .edge text")).sort(), ["0", "0", "0", "200", "200", "2K", "2K"]);
      const fills = await page.run(() => [...document.querySelectorAll("svg .block rect")].map((rect) => getComputedStyle(rect).fill));
      same([new Set(fills).size, fills[3]], [4, fills[0]]);
    },
    async "shows lines, bytecode and receivers, and why it was promoted without scrolling"() {
      same(await page.texts("#lines tr:nth-child(3) td"), ["4", "2,200", "for (int i = 0; i < 10; i++)"]);
      same(await page.texts("#blocks tr:nth-child(3) td"), ["B2", "10\u201319", "6", "2,000", "60.6%", ""]);
      same(await page.texts("#receivers tr:first-child td"), ["demo/Loop", "3", "75.0%", ""]);
      await has("#panel", "20 calls seen, 6 callees inlined. The step does not name them.");
      await has(".why", "recompiled by opt", "at 200 calls");
      ok(await isInSight(".why"));
    },
    async "draws a share of one half as half a bar"() {
      same(await page.run(() => document.querySelector("#rows .meter").style.getPropertyValue("--part")), "50%");
    },
    async "sorts by a column, both ways"() {
      await page.click("#columns button", "Method");
      same(await page.texts("#rows b"), ["broken", "idle", "sum", "sumAll"]);
      await page.click("#columns button", "Calls");
      await page.click("#columns button", "Calls");
      same(await page.texts("#rows b"), ["idle", "sumAll", "broken", "sum"]);
    },
    async "searches by dotted name, state, step and event"() {
      same(await found("DEMO.loop cold"), ["sumAll"]);
      await has("#shown", "1 of 4, with 12.5%");
      same(await found("opt"), ["sum"]);
      same(await found("failed"), ["broken"]);
    },
    async "finds a row by any text that the table shows for it"() {
      same(await found("sumAll() Loop \u00b7 demo"), ["sumAll"]);
      same(await found("counts stopped"), ["sum"]);
      await page.click("#tabs button", "Events");
      same(await found("Unload"), ["Unload"]);
    },
    async "keeps the search, the sort and the method on Reload and Back"() {
      const state = async () => [await page.run(() => document.querySelector("#search").value),
        await page.texts("[aria-sort], #rows b, #rows [aria-current] b, #panel h2")];
      await found("loop");
      await page.click("#columns button", "Method");
      await page.click("#rows b", "sumAll");
      const before = await state();
      same(before, ["loop", ["Method", "sum", "sumAll", "Loop.sumAll()"]]);
      await page.reload();
      same(await state(), before);
      await page.click("#tabs button", "Classes");
      await found("other");
      await page.back();
      same(await state(), before);
    },
    async "adds up classes and packages, with links both ways"() {
      await page.click("#tabs button", "Classes");
      same(await page.texts("#rows .meter"), ["62.5%", "37.5%"]);
      await page.click("#rows b", "Other");
      await page.click("#members a", "broken");
      await page.click("#panel a", "demo");
      same(await page.texts("#members a"), ["Loop", "Other"]);
    },
    async "says so if a link names what it does not have"() {
      await openAt({ method: "demo/Gone.m()V" });
      await has("#panel", "no method of this name");
      same(await page.texts("#rows [aria-current]"), []);
      await openAt({ class: "demo.Gone" });
      await has("#panel", "no class of this name");
    },
    async "has a timeline to point at, click and zoom"() {
      const tips = await sweepTimeline();
      const [x, y] = tips.find(([tip]) => tip.includes("no registers") && !tip.includes("more event"))[1];
      await page.mouse("mousePressed", x, y);
      await page.mouse("mouseReleased", x, y);
      await has("#panel h2", "Other.broken");
      await page.mouse("mousePressed", 300, y);
      await page.mouse("mouseReleased", 500, y);
      same(await sweepTimeline(), []);
      await page.click("#timeline-reset");
      same((await sweepTimeline()).length, tips.length);
      await has("#legend", "promoted", "in the queue", "compiled", "failed", "unloaded");
    },
    async "steps through the timeline by keyboard"() {
      await page.run(() => document.querySelector("#timeline").focus());
      await page.press("End");
      await has("#tip", "12 profiles");
      await page.press("ArrowLeft", "+", "Enter");
      await has("#panel h2", "Other.broken");
      ok(await isInSight("#timeline-reset"));
    },
    async "has a full-screen graph that closes, at both sizes"() {
      for (const [screen, close] of [[LAPTOP, () => page.press("Escape")], [PHONE, () => page.click("#large button")]]) {
        await page.setScreen(screen);
        await page.click("#panel button", "Full screen");
        ok(await isInSight("#large button"));
        await close();
        ok(await isInSight("#panel h3 button"));
      }
    },
    async "has readable hot counts, light and dark"() {
      for (const isDark of [false, true]) {
        await page.setScreen({ ...LAPTOP, isDark });
        ok((await leastContrast()) >= 4.5, `contrast ${await leastContrast()}`);
      }
    },
  },
  timed: {
    async "ranks by time, and shows it by step"() {
      same((await page.texts("#rows b")).slice(0, 2), ["sumAll", "sum"]);
      await has("#tiles", "in methods70.0 ms", "outside them7.0 ms");
      same(await page.texts("#times td:nth-child(-n+2)"), ["quick", "40.0 ms", "opt", "5.0 ms"]);
    },
    async "sets what the policy expected beside what it got"() {
      await has(".why", "expected opt to cost 2.0 ms and save 30.0 ms. It cost 3.0 ms", "code for 5.0 ms");
      await page.click("#times a", "opt");
      await has(".why", "expected 2 compiles by opt to cost 4.0 ms and save 45.0 ms. The cost was 6.0 ms");
    },
    async "links callers and callees, and gives a receiver site's line and callee"() {
      await page.click("#callers a", "Loop.sum");
      await has("#receivers th", "Line 5: Loop.sumAll");
      await page.click("#callees a");
      same(await page.texts("#panel h2"), ["Loop.sumAll()"]);
    },
    async "names what was inlined, and why the rest was not"() {
      same(await page.texts(".inlining td"), ["5", "Loop.sumAll()", "inlined", "5", "Loop.sumAll()", "it is recursive"]);
    },
    async "has room for each sorted column's title, at both sizes"() {
      for (const screen of [LAPTOP, PHONE]) {
        await page.setScreen(screen);
        for (const tab of await page.texts("#tabs button")) {
          await page.click("#tabs button", tab);
          same(await page.run(() => [...document.querySelectorAll("#columns th")].filter((head) => {
            head.setAttribute("aria-sort", "descending");
            return head.offsetWidth && head.firstChild.offsetWidth + 12 > head.offsetWidth;
          }).map(({ textContent }) => textContent)), []);
        }
      }
    },
    async "finds an invalidated method"() {
      same(await found("invalidated"), ["sum"]);
    },
    async "says that unloaded methods are missing, and counts all the unloads of a mark"() {
      await has("#caveats", "101 unloaded methods are missing");
      ok((await sweepTimeline()).some(([tip]) => /100 unloads.*300 profiles/.test(tip)));
    },
    async "sorts the events, and draws a compile that was cancelled"() {
      await page.click("#tabs button", "Events");
      await page.click("#columns button", "Took");
      await has("#rows tr:first-child", "cancelled", "dropped", "121.0 ms");
      await has("#timeline-hint", "Longest compile: Plugin.cancelled, 121.0 ms");
      await page.click("#rows b");
      await has("#panel", "its counts were not kept", "after 121.0 ms of compiling");
      const [, [x, y]] = (await sweepTimeline()).findLast(([tip]) => tip.includes("121.0 ms"));
      await page.mouse("mouseMoved", x + 200, y);
      ok(await page.run(() => !document.querySelector("#tip").hidden));
    },
  },
  merged: {
    async "says why a sum of runs has no events"() {
      await has("#tiles", "promotions3");
      await has("#timeline-hint", "A sum of several runs");
    },
    async "links to each version of a method"() {
      await page.click("#versions a");
      await page.reload();
      await has("#versions b", "00000007");
      await has("#panel .tiles", "calls120");
      await openAt({ method: "demo/Loop.sum()I", version: "00000009" });
      await has("#panel", "no version 00000009");
    },
  },
  hostile: {
    async "keeps hostile names as text"() {
      const names = readFileSync("hostile.names", "utf8").trimEnd().split("\n");
      same(await page.run(() => [...document.querySelectorAll("#rows td:first-child")].map(({ title }) => title)), names);
      await page.click("#rows td");
      for (const name of names) {
        same(await page.texts(".full-name, #receivers tr:first-child td:first-child"), [name, name.replace(".m()I", "")]);
        await page.press("ArrowDown");
      }
      ok((await sweepTimeline()).some(([tip]) => tip.includes("<img src=x")));
      for (const tab of ["Classes", "Packages", "Events"]) {
        await page.click("#tabs button", tab);
        await page.click("#rows td");
        same(await page.texts("img"), []);
      }
    },
  },
  empty: {
    async "opens for an empty profile"() {
      await has("#panel", "no methods");
    },
  },
  emvm: {
    async "shows an optimised method's graph, source, receivers and inlining"() {
      await found("Shapes.covered");
      await page.press("Enter");
      ok((await page.texts("svg .block")).length > 0);
      await has("#panel", "optimizer", "for (");
      await has("#receivers", "Line ", "Shapes$");
      await has(".inlining", "Shapes$", "inlined");
    },
  },
  adaptive: {
    async "says that probes were removed, and not that anything was compiled"() {
      same((await page.texts("#legend span")).filter((words) => /probes|compiled/.test(words)), ["probes removed"]);
      await found("promoted");
      await page.press("Enter");
      await has(".why", "its probes were removed");
    },
  },
  real: {
    async "fits 1280x720, and shows the hottest methods' own names at both sizes"() {
      ok(await isInSight("#version"));
      for (const screen of [LAPTOP, PHONE]) {
        await page.setScreen(screen);
        await page.run(() => document.querySelector("#list").scrollIntoView({ block: "nearest" }));
        for (const row of [1, 2, 3, 4, 5]) ok(await isInSight(`#rows tr:nth-child(${row}) b`), `row ${row} at ${screen.width}`);
        same(await page.run(() => document.documentElement.scrollWidth <= innerWidth && innerWidth), screen.width);
      }
    },
    async "brings a tapped row's details into sight on a phone, and leads back"() {
      await page.setScreen(PHONE);
      await page.click("#rows tr:nth-child(3) b");
      ok(await isInSight("#panel h2"));
      await page.click("#panel button", "Back to the list");
      ok(await isInSight("#rows [aria-current] b"));
    },
    async "keeps the arrow keys and the chosen row together"() {
      const chosenShows = async () => {
        ok(await isInSight("#rows [aria-current]"));
        await has("#panel h2", (await page.texts("#rows [aria-current] b"))[0]);
      };
      await page.click("#rows b");
      for (const keys of [["PageDown", "PageDown", "ArrowDown"], ["End"], ["PageUp", "ArrowUp"], ["Home"]]) {
        await page.press(...keys);
        await chosenShows();
      }
      await page.click("#columns button", "Method");
      await page.press("ArrowDown");
      await chosenShows();
      await page.run(() => document.querySelector("#scroller").scrollBy(0, 30000));
      await page.press("ArrowDown", "ArrowDown");
      await chosenShows();
      await page.reload();
      await chosenShows();
    },
    async "searches parameters only as the table shows them"() {
      same(await found("java.lang"), []);
      same(await found("CharOperation.indexOf(char, char[], int)"), ["indexOf"]);
      same(await found("org/eclipse/jdt/core/compiler/CharOperation.indexOf(C[CI)I"), ["indexOf"]);
      await found("CharOperation.indexOf");
      const parameters = await page.texts("#rows td div .hint");
      ok(parameters.length > 3 && new Set(parameters).size === parameters.length);
    },
    async "gives skipped methods no share of zero, and a lane of their own"() {
      await found("skipped finalize");
      await has("#shown", "opcodes not counted");
      await found("batch.Main");
      ok(/% of the opcodes; \d+ not counted$/.test((await page.texts("#shown"))[0]));
      same(await page.run(() => timeline.lanes.map(({ title }) => title)), ["Failures"]);
    },
    async "draws the hottest 100 methods, and the hottest part of a very large one"() {
      same(await page.run(() => Array.from({ length: 100 }).filter(() => {
        document.querySelector("#scroller").dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowDown", bubbles: true }));
        return document.querySelector("svg .block");
      }).length), 100);
      await found("Scanner.getNextToken0");
      await page.press("Enter");
      await has("#panel", "the hottest part");
    },
  },
};

async function main() {
  await page.start();
  for (let place = 2; place < process.argv.length; place += 2) {
    url = pathToFileURL(process.argv[place]).href;
    for (const [name, test] of Object.entries(suites[process.argv[place + 1]])) {
      try {
        await page.setScreen(LAPTOP);
        await page.open(url);
        await test();
        same(page.errors.splice(0), []);
        console.log(`ok - the page ${name}`);
      } catch (error) {
        console.log(`not ok - the page ${name}\n${[error.stack, ...page.errors.splice(0)].join("\n").replace(/^/gm, "#   ")}`);
      }
    }
  }
  page.close();
}

main();
