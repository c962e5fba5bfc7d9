// What the table can list, and with which columns: methods, classes, packages, steps and events.

// Queueing follows from a promotion, so only a method's own history has it.
const decisions = profile.events.filter(({ kind }) => kind !== "queued");

/** @param {Method} method */
function classOf(method) {
  const parts = splitName(method.name);
  return dotted(parts.package, parts.owner) || "(no class)";
}

/** @param {Method} method */
const packageOf = (method) => splitName(method.name).package || "(no package)";

// The hottest first. A group's counts are the worst of its methods'.
/** @param {Method[]} all @param {(method: Method) => string} nameOf @returns {Group[]} */
function addUp(all, nameOf) {
  return [...groupBy(all, nameOf)].map(([name, members]) => {
    /** @param {"calls" | "opcodes" | "charged" | "time" | "share"} key */
    const total = (key) => sum(members.map((method) => method[key]));
    const worst = Object.keys(profile.countsStories).reverse()
      .find((word) => members.some(({ counts }) => counts === word)) ?? "none";
    const counts = worst === "none" && members.some(hasCalls) ? "partial" : worst;
    return {
      name, members, counts,
      calls: total("calls"), opcodes: total("opcodes"), charged: total("charged"), time: total("time"), share: total("share"),
    };
  }).sort((left, right) => right.share - left.share);
}

const classes = once(() => addUp(methods, classOf));
const packages = once(() => addUp(methods, packageOf));

/** @type {(title: string, first: Child, second: Child) => HTMLElement} */
const twoLineCell = (title, first, second) => html("td", { title }, html("div", {}, first), html("small", {}, second));

/** @param {string} name */
function nameCell(name) {
  const parts = splitName(name);
  return twoLineCell(name, [html("b", {}, breakable(parts.own)), parametersHint(parts.parameters)],
    breakable([parts.owner, parts.package].filter(Boolean).join(" \u00b7 ")));
}

/** @template T @param {string} key @param {string} title @param {(item: T) => number} value @returns {Column<T>} */
const timeColumn = (key, title, value) =>
  ({ key, title, width: 72, isNumber: true, value, cell: (item) => numberCell(timeText(value(item))) });

/** @param {"opcodes" | "calls"} key @param {string} title @param {typeof callsText} text @returns {Column<Work>} */
const countColumn = (key, title, text) => ({
  key, title, width: key === "calls" ? 60 : 84, isNumber: true, room: "medium",
  value: (work) => work[key],
  cell: (work) => numberCell(text(work, compact), text(work, grouped)),
});

/** @type {Column<Work>[]} */
const workColumns = [
  { key: "share", title: "Share", width: 68, isNumber: true, value: ({ share }) => share, cell: (work) => meterCell(work.share, shareText(work)) },
  ...(hasTime ? [{ ...timeColumn("time", "Time", (/** @type {Work} */ work) => work.time), room: /** @type {const} */ ("wide") }] : []),
  countColumn("opcodes", "Opcodes", opcodesText),
  countColumn("calls", "Calls", callsText),
];

/** @type {View<Method>} */
const methodsView = {
  key: "methods",
  title: "Methods",
  items: () => methods,
  sort: "-share",
  place: placeOfMethod,
  searched: ({ name, state, counts, step, unloaded }) => searchedMethod(name,
    [state, `counts ${counts} counts:${counts}`, step, unloaded && "unloaded", ...(eventsByName.get(name) ?? []).map(({ kind }) => kind !== "queued" && kind)]),
  columns: [
    { key: "name", title: "Method", value: ({ name }) => splitName(name).own.toLowerCase(), cell: ({ name }) => nameCell(name) },
    ...workColumns,
    {
      key: "state", title: "State", width: 104, room: "medium", value: ({ state }) => state,
      cell: ({ state, counts }) => twoLineCell(profile.countsStories[counts], pill(state), `counts ${counts}`),
    },
  ],
};

/** @param {string} name */
const lastPart = (name) => name.slice(name.lastIndexOf(".") + 1);

/** @param {string} title @param {string} noun @param {() => Group[]} items @returns {View<Group>} */
const groupsView = (title, noun, items) => ({
  key: title.toLowerCase(),
  title,
  items,
  sort: "-share",
  place: ({ name }) => ({ [noun.toLowerCase()]: name }),
  searched: ({ name }) => searchedName(name),
  columns: [
    {
      key: "name", title: noun, value: ({ name }) => lastPart(name).toLowerCase(),
      cell: ({ name }) => twoLineCell(name, html("b", {}, breakable(lastPart(name))), breakable(name)),
    },
    ...workColumns,
    {
      key: "methods", title: "Methods", width: 104, room: "medium", isNumber: true, value: ({ members }) => members.length,
      cell: ({ members, counts }) => fill(twoLineCell("", grouped(members.length), `counts ${counts}`), { class: "number" }, []),
    },
  ],
});

/** @type {View<Step>} */
const stepsView = {
  key: "steps",
  title: "Steps",
  items: () => profile.steps,
  sort: "-time",
  place: ({ name }) => ({ step: name }),
  searched: ({ name }) => searchedName(name),
  columns: [
    { key: "name", title: "Step", value: ({ name }) => name, cell: ({ name }) => twoLineCell(name, html("b", {}, name), "") },
    {
      key: "share", title: "Share", width: 68, isNumber: true, value: ({ time }) => time,
      cell: ({ time }) => meterCell(time / (profile.time || 1), ifKnown(time > 0, percent(time / profile.time))),
    },
    timeColumn("time", "Ran", ({ time }) => time),
    {
      key: "compiles", title: "Compiles", width: 88, isNumber: true, room: "medium", value: ({ compiles }) => compiles,
      cell: ({ compiles }) => numberCell(ifKnown(compiles > 0, grouped(compiles))),
    },
    { ...timeColumn("compiling", "Compiling", ({ compiling }) => compiling), width: 94 },
  ],
};

/** @type {View<Decision>} */
const eventsView = {
  key: "events",
  title: "Events",
  items: () => decisions,
  sort: "time",
  place: placeOfEvent,
  searched: ({ method, kind, step }) => searchedMethod(method, [kind, step, !method && "unloaded"]),
  columns: [
    {
      key: "name", title: "Method", value: ({ method }) => splitName(method ?? "").own.toLowerCase(),
      cell: ({ method, story }) => (method ? nameCell(method) : twoLineCell(story, html("b", {}, "Unload"), story)),
    },
    { key: "kind", title: "Event", width: 100, value: ({ kind }) => kind, cell: ({ kind, step, story }) => twoLineCell(story, pill(kind), step) },
    { ...timeColumn("time", "At", ({ time }) => time), room: "medium" },
    timeColumn("took", "Took", (event) => event.duration),
    { ...timeColumn("waited", "Waited", ({ waited }) => waited), width: 78, room: "medium" },
  ],
};

/** @type {View<any>[]} */
const views = [
  methodsView,
  groupsView("Classes", "Class", classes),
  groupsView("Packages", "Package", packages),
  ...(profile.steps.length > 0 ? [stepsView] : []),
  ...(decisions.length > 0 ? [eventsView] : []),
];
