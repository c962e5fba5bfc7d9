// Usage: node page.js PAGE SUITE [PAGE SUITE]...
// Tests that use the web page only as a reader would. Each starts with the page freshly opened at 1280x720.
"use strict";
const { deepStrictEqual: same, ok } = require("node:assert");
const { readFileSync, writeFileSync } = require("node:fs");
const { fileURLToPath, pathToFileURL } = require("node:url");
const { Browser } = require("./chromium.js");
const { findCutText } = require("./cut_text.js");

const LAPTOP = { width: 1280, height: 720 };
const TABLET = { width: 1024, height: 768 };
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

// Opens a copy of the page with other data.
/** @param {(summary: object, details: object[]) => void} edit */
async function openEdited(edit) {
  const pieces = readFileSync(fileURLToPath(url), "utf8").split(/(?<=id="data-(?:summary|details)">)([^<]*)/);
  const [summaries, details] = [1, 3].map((place) => pieces[place].trim().split("\n").map((line) => JSON.parse(line)));
  edit(summaries[0], details);
  [pieces[1], pieces[3]] = [summaries, details].map((values) => values.map((value) => JSON.stringify(value)).join("\n"));
  writeFileSync("edited.html", pieces.join(""));
  await page.open(pathToFileURL("edited.html").href);
}

/** @param {string} selector */
const hasFocus = (selector) => page.run((one) => document.activeElement.matches(one), selector);
/** @param {string} selector */
const focusOn = (selector) => page.run((one) => document.querySelector(one).focus(), selector);

// At each width: all the figures, and each list with the panels of its first two rows and its last.
async function hasNoCutText() {
  const faults = [];
  await page.click("summary");
  for (const screen of [LAPTOP, TABLET, PHONE]) {
    await page.setScreen(screen);
    for (const tab of await page.texts("#tabs button")) {
      await page.click("#tabs button", tab);
      for (const key of ["Home", "ArrowDown", "End"]) {
        await page.press(key);
        faults.push(...(await page.run(findCutText)).map((fault) => `${screen.width}: ${fault}`));
      }
    }
  }
  same([...new Set(faults)], []);
}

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
      await has("#panel", "20 calls seen in the method and in what it inlined; 6 callees inlined. The step does not name them.");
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
        same(await page.run(findCutText), []);
        await close();
        ok(await isInSight("#panel h3 button"));
      }
    },
    async "opens the chosen row on Enter, and not the first"() {
      await found("demo");
      await page.press("ArrowDown", "Enter");
      same(await page.texts("#rows [aria-current] b, #panel h2"), ["broken", "Other.broken()"]);
      await found("sum");
      await page.press("Enter");
      same(await page.texts("#panel h2"), ["Loop.sum()"]);
      await focusOn("#tabs button:nth-child(2)");
      await page.press("Enter");
      same(await page.texts("#tabs [aria-current], #panel h2"), ["Classes", "Loop.sum()"]);
    },
    async "shows a row's panel on Enter on a phone, and leads back by keyboard"() {
      await page.setScreen(PHONE);
      for (const start of ["#scroller", "#search"]) {
        await focusOn(start);
        await page.press("Enter");
        ok(await isInSight("#panel h2") && await hasFocus("#panel h2"), start);
        await focusOn("#panel button");
        await page.press("Enter");
        ok(await isInSight("#rows [aria-current] b") && await hasFocus("#scroller"), start);
      }
    },
    async "keeps the focus when the timeline's button goes"() {
      await focusOn("#timeline");
      await page.press("+");
      await focusOn("#timeline-reset");
      await page.press("Enter");
      ok(await hasFocus("#timeline"));
    },
    async "links the banner to just the methods that it counts"() {
      await openEdited(({ methods }) => {
        methods[1][0] = "demo/Other.countsNoneOf()I";
        methods[2][6] = methods[3][6] = "none";
      });
      await page.setScreen(PHONE);
      await page.click("#tabs button", "Events");
      await page.click("#caveats a", "2 methods");
      same(await page.texts("#rows b"), ["sumAll", "idle"]);
      ok(await isInSight("#rows [aria-current] b") && await hasFocus("#scroller"));
    },
    async "says where nothing was inlined"() {
      const inlining = async (compile) => {
        await openEdited(({ events }) => Object.assign(events.find((event) => event.compile).compile, compile));
        return (await page.texts("#inlining p")).join().replace(/.* ms: /, "");
      };
      same(await inlining({ calls: 3, inlined: 0 }), "3 calls seen; nothing was inlined.");
      same(await inlining({ calls: 0, inlined: 0 }), "it reported no inlining.");
      await page.click("#rows b", "idle");
      await has("#inlining", "no compile of this method");
    },
    async "says why there are more callees than calls"() {
      ok(!(await page.texts("#panel"))[0].includes("more callees"));
      await openEdited(({ events }) => Object.assign(events.find((event) => event.compile).compile, { calls: 12, inlined: 14 }));
      await has("#panel", "12 calls seen", "14 callees inlined", "a virtual call has one for each frequent receiver class");
    },
    async "writes short times as the command line does"() {
      await openEdited(({ steps }) => Object.assign(steps.find(({ name }) => name === "opt"), { time: 1500, compiling: 65000 }));
      await page.click("#tabs button", "Steps");
      await has("#rows", "1.5 us", "65 us");
    },
    async "marks opcodes that include an estimate for excluded code"() {
      await openEdited((summary) => (summary.charged = summary.methods[0][9] = 800));
      await has("#tiles", "opcodes~39,600");
      await has("#panel", "opcodes~19,800", "19,000 are its own, and about 800 were in excluded code", "graph show only its own");
      for (const [tab, opcodes] of [["Methods", ["~19.8K", "14.9K", "4.95K", "0"]], ["Classes", ["~24.8K", "14.9K"]], ["Packages", ["~39.6K"]]]) {
        await page.click("#tabs button", tab);
        same(await page.texts("#rows td:nth-child(3)"), opcodes);
      }
      await page.click("#rows b");
      await has("#panel", "opcodes~39,600", "38,800 are its own");
      await page.click("#tabs button", "Methods");
      await page.click("#rows b", "broken");
      same(await page.texts("#charged"), []);
    },
    async "shows bytes allocated and copied only where they were counted"() {
      const bytes = async () => (await page.texts("#panel .tiles div")).filter((text) => /allocated|copied/.test(text));
      await openEdited((_, details) => Object.assign(details[0], { allocated: 4096, copied: 0 }));
      same(await bytes(), ["bytes allocated4,096", "bytes copied0"]);
      await page.click("#rows b", "broken");
      same(await bytes(), []);
      await openEdited((summary, details) => {
        summary.charged = summary.methods[0][9] = 800;
        Object.assign(details[0], { allocated: 4096, copied: 8 });
      });
      same(await bytes(), ["bytes allocated~4,096", "bytes copied~8"]);
    },
    async "is checked by a search for cut text that finds each kind"() {
      for (const [rule, fault] of [
        ["#rows div { width: 20px; overflow: hidden; text-overflow: ellipsis; white-space: nowrap }", "cut off: sumAll"],
        ["#rows small { height: 5px; overflow: hidden }", "cut off: counts stopped"],
        ["#lines { width: 900px; text-align: right }", "cut off: return s;"],
        ["h1 { position: relative; left: -50px }", "cut off: demo.emprof"],
        ["h1 { margin-top: -15px }", "overlap: libem | demo.emprof"],
        ["#timeline { width: 50px }", "cut off: Promotions"],
      ]) {
        await page.run((text) => {
          document.adoptedStyleSheets = [new CSSStyleSheet()];
          document.adoptedStyleSheets[0].replaceSync(text);
        }, rule);
        const faults = await page.run(findCutText);
        ok(faults.includes(fault), `${rule} gave ${faults}`);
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
    async "keeps the focus in the panel when a link is followed, and on Back"() {
      await focusOn("#callers a");
      await page.press("Enter");
      same(await page.texts("#panel h2:focus"), ["Loop.sum()"]);
      await page.back();
      same(await page.texts("#panel h2:focus"), ["Loop.sumAll()"]);
      await page.press("Tab");
      ok(await hasFocus("#panel a"));
    },
    async "tells of the chosen event, and not of its method's latest"() {
      await openEdited(({ events }) => {
        const first = events.find((event) => event.compile && event.method.includes("sumAll"));
        events.push({ ...first, index: events.length, time: 9e8, step: "later", story: "by later", forecast: "expected more" });
      });
      await page.click("#tabs button", "Events");
      await found("sumAll");
      for (const [row, start, compiles] of [[1, "Promoted, 50.0 ms", []], [2, "Compiled, 178.0 ms", ["opt"]], [3, "Compiled, 900.0 ms", ["later"]]]) {
        await page.click(`#rows tr:nth-child(${row}) b`);
        const [box] = await page.texts(".why");
        same([box.slice(0, start.length), box.includes("expected more")], [start, row === 3]);
        same((await page.texts("#inlining > p")).map((text) => text.split(",")[0]), compiles);
        await has(".history [aria-current]", start.split(", ")[1]);
      }
      await page.click("#panel a", "Show the method");
      await has(".why", "Now: ");
    },
    async "opens all the unloads that a mark counts"() {
      const [, [x, y]] = (await sweepTimeline()).find(([tip]) => tip.startsWith("100 unloads"));
      await page.mouse("mousePressed", x, y);
      await page.mouse("mouseReleased", x, y);
      await page.reload();
      await has("#panel", "100 unloads", "300 profiles");
      same((await page.texts(".history tr")).length, 100);
      for (const screen of [TABLET, PHONE]) {
        await page.setScreen(screen);
        same(await page.run(findCutText), []);
      }
    },
    async "names what was inlined, and why the rest was not"() {
      same(await page.texts(".inlining td"), ["5", "Loop.sumAll()", "inlined", "5", "Loop.sumAll()", "it is recursive"]);
    },
    async "has room for each sorted column's title, at each width"() {
      for (const screen of [LAPTOP, TABLET, PHONE]) {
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
  long: {
    "cuts off no long name, count or source line, at any width": hasNoCutText,
    async "keeps the labels of all the figures apart from their values"() {
      await openEdited(({ stats }) => stats.forEach((stat) => stat.splice(0, 2, `learned.reprofiler.${stat[0]}`, 123456789012345)));
      await page.click("summary");
      for (const screen of [LAPTOP, TABLET, PHONE]) {
        await page.setScreen(screen);
        same((await page.run(findCutText)).filter((fault) => /learned|123,456/.test(fault)), []);
      }
    },
    async "scrolls evenly through rows of different heights, up from the end"() {
      await page.setScreen(TABLET);
      await focusOn("#scroller");
      await page.press("End");
      ok(await isInSight("#rows tr:last-child[aria-current]"));
      for (let turn = 0; turn < 12; turn++) {
        same(await page.run(async () => {
          const scroller = document.querySelector("#scroller");
          const { left, top } = scroller.getBoundingClientRect();
          const { place } = document.elementFromPoint(left + 20, top + 50).closest("tr").dataset;
          const y = () => document.querySelector(`[data-place="${place}"]`).getBoundingClientRect().top;
          const before = y();
          scroller.scrollBy(0, -200);
          await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
          return Math.round((y() - before) / 4) * 4;
        }), 200);
      }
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
    "cuts off no text of emvm's, at any width": hasNoCutText,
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
    "cuts off no text of a large program's, at any width": hasNoCutText,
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
