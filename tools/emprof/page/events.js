// What the panel says of events: a method's history, one chosen event, and the unloads of one mark.

/** @param {Decision[]} events @param {Decision} [chosen] */
function historyPart(events, chosen) {
  const rows = events.map((event) => {
    const { time, kind, story, compile } = event;
    const phases = compile?.phases.map(([name, span]) => `${name} ${duration(span)}`).join(", ");
    return html("tr", event === chosen ? { "aria-current": "true" } : {},
      html("td", { class: "number" }, link(placeOfEvent(event), duration(time))),
      cell(pill(kind), " ", story, phases && hint(` (${phases})`)));
  });
  return events.length > 0 && part("History", counted(events.length, "event"), framed(html("table", { class: "history" }, rows)));
}

/** @param {Decision} event */
const eventLine = ({ kind, time, story }) =>
  html("p", {}, html("b", {}, `${kind[0].toUpperCase()}${kind.slice(1)}, ${duration(time)} into the run, `), story);
/** @param {Decision} event */
const forecastLine = ({ forecast }) => forecast && html("p", {}, html("b", {}, "The policy "), forecast);

/** @param {Decision} event @param {string} name its method's @returns {Child[]} */
const eventPanel = (event, name) => [
  nameHeading(name),
  html("div", { class: "why", "data-word": event.kind }, eventLine(event), forecastLine(event)),
  versionsByName.has(name) ? remark(link({ method: name }, "Show the method, with its counts")) : unloadedNotice(),
  event.kind === "compiled" && inliningPart([event]),
  historyPart(eventsByName.get(name) ?? [], event),
];

/** @param {Decision[]} unloads */
const purgedText = (unloads) => `purged ${counted(sum(unloads.map(({ profiles = 0 }) => profiles)), "profile")} in all`;

/** @param {number} first @param {number} last @returns {Child[]} */
function unloadsPanel(first, last) {
  const unloads = profile.events.slice(first, Math.max(first, last) + 1).filter(({ kind }) => kind === "purged");
  return [html("h2", {}, counted(unloads.length, "unload")), unloads.length > 1 && remark(purgedText(unloads)), historyPart(unloads)];
}
