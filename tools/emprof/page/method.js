// The panel of a method: why it stands where it does, and all that was counted in it.

/** @param {Work} work @returns {Child} */
const workTiles = (work) => [
  tile(`of all ${measure}`, shareText(work)),
  hasTime && tile("time", timeText(work.time)),
  tile("opcodes", opcodesText(work, grouped)),
  tile("calls", callsText(work, grouped)),
  tile("counts", work.counts, profile.countsStories[work.counts]),
];

/** @param {Work} work */
const chargedLine = ({ opcodes, charged }, more = "") => charged > 0 && html("p", { class: "hint", id: "charged" },
  `~ Of its opcodes, ${grouped(opcodes - charged)} are its own, and about ${grouped(charged)} were in excluded code that it led to.`, more);

// Where it stands, then its last promotion, and what the policy expected of that and got.
/** @param {Method} method @param {Details} details @param {Decision[]} events */
function whyBox(method, details, events) {
  const promotion = events.filter(({ kind }) => kind === "promoted").at(-1);
  const compile = events.filter((event) => event.forecast && promotion && event.index > promotion.index).at(-1);
  return html("div", { class: "why", "data-word": method.state },
    html("p", {}, html("b", {}, "Now: "), details.why, method.unloaded && "; its loader has since unloaded"),
    promotion && eventLine(promotion),
    compile && forecastLine(compile));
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

/** @param {string} name @returns {Child[]} */
function nameHeading(name) {
  const { package: home, owner, own, parameters } = splitName(name);
  /** @type {(place: Place, text: string) => Child} */
  const linkIfKept = (place, text) => (versionsByName.has(name) ? link(place, breakable(text)) : breakable(text));
  return [
    html("h2", {}, owner && [linkIfKept({ class: dotted(home, owner) }, owner), ".", html("wbr", {})], own, parametersHint(parameters)),
    remark(home && ["in ", linkIfKept({ package: home }, home)], html("span", { class: "full-name" }, breakable(name))),
  ];
}

/** @param {Method} method @returns {Child[]} */
function methodPanel(method) {
  const details = readDetails(method.index);
  const { allocated, copied } = details;
  const events = eventsByName.get(method.name) ?? [];
  return [
    nameHeading(method.name),
    versionsLine(method.name, method),
    whyBox(method, details, events),
    html("dl", { class: "tiles" }, workTiles(method),
      tile("bytes of code", grouped(details.size)),
      allocated !== undefined && tile("bytes allocated", estimateMark(method) + grouped(allocated)),
      copied !== undefined && tile("bytes copied", estimateMark(method) + grouped(copied), "by bulk copies, such as System.arraycopy"),
      details.copies > 1 && tile("copies", grouped(details.copies), "from several loaders or runs")),
    chargedLine(method, " Its lines and graph show only its own."),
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
const unloadedNotice = () => html("p", { class: "notice" }, "This method was unloaded, and its counts were not kept.");

/** @param {string} name @param {string} [version] @returns {Child[]} */
function missingMethodPanel(name, version) {
  if (versionsByName.has(name))
    return [missingPanel(name, `The profile has no version ${version} of this method.`), versionsLine(name)];
  const events = eventsByName.get(name);
  return events
    ? [nameHeading(name), unloadedNotice(), inliningPart(events), historyPart(events)]
    : missingPanel(name, "The profile has no method of this name.");
}
