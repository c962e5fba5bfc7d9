// The panel of a method: why it stands where it does, and all that was counted in it.

/** @param {Work} work @returns {Child} */
const workTiles = (work) => [
  tile(`of all ${measure}`, shareText(work)),
  hasTime && tile("time", timeText(work.time)),
  tile("opcodes", ifKnown(hasOpcodes(work), grouped(work.opcodes))),
  tile("calls", ifKnown(hasCalls(work), grouped(work.calls))),
  tile("counts", work.counts, profile.countsStories[work.counts]),
];

/** @param {Decision[]} events */
function historyPart(events) {
  const rows = events.map(({ time, kind, story, compile }) => {
    const phases = compile?.phases.map(([name, span]) => `${name} ${duration(span)}`).join(", ");
    return html("tr", {}, numberCell(duration(time)), cell(pill(kind)), cell(story, phases && hint(` (${phases})`)));
  });
  return events.length > 0 && part("History", counted(events.length, "event"), framed(html("table", { class: "history" }, rows)));
}

// Where it stands, then its last promotion, and what the policy expected of that and got.
/** @param {Method} method @param {Details} details @param {Decision[]} events */
function whyBox(method, details, events) {
  const promotion = events.filter(({ kind }) => kind === "promoted").at(-1);
  const forecast = events.filter((event) => event.forecast && promotion && event.index > promotion.index).at(-1)?.forecast;
  return html("div", { class: "why", "data-word": method.state },
    html("p", {}, html("b", {}, "Now: "), details.why, method.unloaded && "; its loader has since unloaded"),
    promotion && html("p", {}, html("b", {}, `Promoted, ${duration(promotion.time)} into the run, `), promotion.story),
    forecast && html("p", {}, html("b", {}, "The policy "), forecast));
}

/** @param {Method} method @param {Details} details */
function timePart(method, { times }) {
  const rows = [...times].sort(([, left], [, right]) => right - left).map(([step, time]) =>
    html("tr", {}, cell(link({ step }, step)), numberCell(duration(time)), shareCells(time / method.time)));
  return method.time > 0 && part("Time", "by the step whose code ran", framed(html("table", { id: "times" }, rows)));
}

/** @param {string} name @param {Method} [shown] */
function versionsLine(name, shown) {
  const versions = versionsByName.get(name) ?? [];
  return versions.some((method) => method !== shown) && html("p", { class: "hint", id: "versions" },
    "Versions of its code, by checksum:",
    versions.map((method) => [" ", method === shown ? html("b", {}, method.version) : link(placeOfMethod(method), method.version)]));
}

/** @param {Method} method @returns {Child[]} */
function methodPanel(method) {
  const details = readDetails(method.index);
  const events = eventsByName.get(method.name) ?? [];
  const { package: home, owner, own, parameters } = splitName(method.name);
  return [
    html("h2", {}, owner && [link({ class: classOf(method) }, owner), "."], own, hint(parameters)),
    remark(home && ["in ", link({ package: home }, home)], html("span", { class: "full-name" }, method.name)),
    versionsLine(method.name, method),
    whyBox(method, details, events),
    html("dl", { class: "tiles" }, workTiles(method),
      tile("bytes", grouped(details.size)),
      details.copies > 1 && tile("copies", grouped(details.copies), "from several loaders or runs")),
    timePart(method, details),
    callsParts(details),
    flowParts(method, details),
    receiversPart(details),
    inliningPart(events),
    historyPart(events),
    "blocks" in details && blocksPart(details),
  ];
}

/** @param {string} title @param {string} reason @returns {Child[]} */
const missingPanel = (title, reason) => [html("h2", {}, title), html("p", { class: "notice" }, reason)];

// Events outlast a method that was unloaded.
/** @param {string} name @param {string} [version] @returns {Child[]} */
function missingMethodPanel(name, version) {
  if (versionsByName.has(name))
    return [missingPanel(name, `The profile has no version ${version} of this method.`), versionsLine(name)];
  const events = eventsByName.get(name);
  return events
    ? [missingPanel(name, "This method was unloaded, and its counts were not kept."), inliningPart(events), historyPart(events)]
    : missingPanel(name, "The profile has no method of this name.");
}
