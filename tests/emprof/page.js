// Tests that run inside the web page, and use it only as a reader would: by its elements and events.
"use strict";

const pageErrors = [];
addEventListener("error", ({ message }) => pageErrors.push(message));
addEventListener("securitypolicyviolation", ({ blockedURI }) => pageErrors.push(blockedURI));

const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((node) => node.textContent);
const listedNames = () => all("#rows td:first-child").map((cell) => cell.title);

function expectSame(expected, actual) {
  if (JSON.stringify(expected) !== JSON.stringify(actual))
    throw new Error(`expected ${JSON.stringify(expected)}, got ${JSON.stringify(actual)}`);
}

function expectWithin(selector, words) {
  if (!one(selector).textContent.includes(words))
    throw new Error(`no "${words}" in "${one(selector).textContent}"`);
}

function searchFor(words) {
  one("#search").value = words;
  one("#search").dispatchEvent(new Event("input"));
}

// `across` is the part of the canvas's width, and `down` is in pixels.
function point(type, across, down) {
  const box = one("#timeline").getBoundingClientRect();
  one("#timeline").dispatchEvent(
    new PointerEvent(type, { clientX: box.left + across * box.width, clientY: box.top + down }));
}

// Moves the pointer over the whole timeline, and notes where each tip first shows.
function sweepTimeline() {
  const tips = new Map();
  for (let down = 9; down < one("#timeline").clientHeight; down += 18) {
    for (let across = 0; across < 1; across += 0.004) {
      point("pointermove", across, down);
      if (!one("#tip").hidden && !tips.has(one("#tip").textContent))
        tips.set(one("#tip").textContent, [across, down]);
    }
  }
  return tips;
}

const suites = {
  demo: {
    "sums up the run, and says which counts are partial"() {
      expectSame(["39,600", "400", "4", "2", "1", "1", "12"], texts("#tiles dd"));
      expectWithin("#caveats", "\u201cstopped\u201d for 1 method");
    },
    "draws the hottest method's graph, with counts and heat"() {
      expectSame(["200", "2,200", "2,000", "200", "0"], texts("svg .runs"));
      expectSame(["0", "0", "0", "200", "200", "2K", "2K"], texts("svg .edge text").sort());
      const fills = all("svg .block rect").map((rect) => getComputedStyle(rect).fill);
      expectSame([4, fills[0]], [new Set(fills).size, fills[3]]);
      const [entry, loop] = all("svg .block rect").map((rect) => rect.getBoundingClientRect());
      expectSame(true, entry.bottom < loop.top);
    },
    "shows lines, bytecode, receivers, inlining and why"() {
      expectSame(["4", "2,200", "for (int i = 0; i < 10; i++)"], texts("#lines tr:nth-child(3) td"));
      expectSame(["B2", "10\u201319", "6", "2,000", ""], texts("#blocks tr:nth-child(3) td"));
      expectSame(["demo/Loop", "3", "75.0%", ""], texts("#receivers tr:first-child td"));
      expectSame(["20", "12", "1", "2", "7", "3", "5", "1", "6"], texts(".inlining dd"));
      expectWithin(".why", "recompiled by opt");
    },
    "sorts by a column, both ways"() {
      one("#columns button").click();
      expectSame(["Loop.sum", "Loop.sumAll", "Other.broken", "Other.idle"], texts("#rows b"));
      all("#columns button")[3].click();
      all("#columns button")[3].click();
      expectSame(["Other.idle", "Loop.sumAll", "Other.broken", "Loop.sum"], texts("#rows b"));
    },
    "searches by dotted name and by state"() {
      searchFor("DEMO.loop cold");
      expectSame(["demo/Loop.sumAll()I"], listedNames());
      expectWithin("#shown", "1 of 4, with 12.5%");
      searchFor("");
    },
    "follows a click, the arrow keys and a link"() {
      one("#rows td").click();
      expectWithin("#method h2", "Other.idle");
      one("#scroller").dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowDown", bubbles: true }));
      expectWithin(".why", "50 of 100 entries");
      expectSame("demo/Loop.sumAll()I", new URLSearchParams(location.hash.slice(1)).get("method"));
      location.hash = "method=demo/Loop.sum()I";
      expectSame(["Loop.sum"], texts("#method h2"));
    },
    "has a timeline to point at, click and zoom"() {
      const tips = sweepTimeline();
      const placeOf = (words) => [...tips].find(([tip]) => tip.includes(words))[1];
      const lanes = ["promoted", "4.0 ms in the queue", "12 profiles"].map((words) => placeOf(words)[1]);
      expectSame([9, 27, 63], lanes);
      point("pointerdown", ...placeOf("no registers"));
      point("pointerup", ...placeOf("no registers"));
      expectWithin("#method h2", "Other.broken");
      point("pointerdown", 0.2, 9);
      point("pointerup", 0.4, 9);
      expectSame(0, sweepTimeline().size);
      one("#timeline-reset").click();
      expectSame(tips.size, sweepTimeline().size);
    },
  },
  hostile: {
    "keeps hostile names as text"(names) {
      expectSame(names, listedNames());
      all("#rows tr").forEach((row, place) => {
        row.click();
        expectSame(names[place], one(".full-name").textContent);
        expectSame(names[place].replace(".m()I", ""), one("#receivers td").textContent);
      });
      expectSame(true, [...sweepTimeline().keys()].some((tip) => tip.includes("<img src=x")));
      expectSame([], all("img"));
    },
  },
  empty: {
    "opens for an empty profile"() {
      expectWithin("#method", "no methods");
    },
  },
  emvm: {
    "shows an optimised method's graph, source, receivers and inlining"() {
      searchFor("Shapes.covered");
      one("#rows td").click();
      expectSame(true, all("svg .block").length > 0);
      for (const words of ["optimizer", "Shapes$", "Inlin", "for ("]) expectWithin("#method", words);
    },
  },
  real: {
    "lists thousands of methods as they scroll, and draws the hottest 200"() {
      expectSame(100, all("#rows tr").length);
      one("#scroller").scrollTop = one("#scroller").scrollHeight;
      one("#scroller").dispatchEvent(new Event("scroll"));
      expectSame(200, all("#rows tr").length);
      for (const row of all("#rows tr")) {
        row.click();
        expectSame(true, all("svg .block").length > 0);
      }
    },
    "tells overloads apart by their parameters"() {
      searchFor("CharOperation.indexOf");
      const parameters = texts("#rows td div .hint");
      expectSame(true, parameters.includes("(char, char[], int)"));
      expectSame(parameters.length, new Set(parameters).size);
    },
    "draws the hottest part of a very large method"() {
      searchFor("Scanner.getNextToken0");
      one("#rows td").click();
      expectWithin("#method", "the hottest part");
    },
  },
};

function runSuite(suite, encodedArgument) {
  const bytes = Uint8Array.from(atob(encodedArgument), (letter) => letter.charCodeAt(0));
  const results = Object.entries(suites[suite]).map(([name, test]) => {
    try {
      test(JSON.parse(new TextDecoder().decode(bytes)));
      expectSame([], pageErrors);
      return `ok - the page ${name}`;
    } catch (error) {
      return `not ok - the page ${name}: ${error.message}`;
    }
  });
  document.body.replaceChildren(`\n${results.join("\n")}\n`);
}
