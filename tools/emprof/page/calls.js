// The panel's parts on calls: callers and callees, receiver classes, and what compiles inlined.

/** @type {Record<string, [mark: string, meaning: string]>} */
const ARC_MARKS = {
  estimate: ["~", "an estimate: the call is virtual and may reach several methods, or an exception may have kept it from being made"],
  lambda: ["^", "no calls: this many lambdas were made there"],
  unknown: ["?", "the caller's blocks were not counted"],
  partial: ["+", "the caller's counts are not complete"],
};

/** @param {number} line */
const lineCell = (line) => numberCell(ifKnown(line > 0, String(line)));
/** @param {Arc} arc */
const marksOf = ([, , , kind, isPartial]) => [kind, isPartial ? "partial" : ""].filter((word) => word in ARC_MARKS);

/** @param {string} title @param {Arc[]} arcs */
function arcsPart(title, arcs, unexplained = 0) {
  const rows = arcs.map((arc) => {
    const [other, line, calls, kind] = arc;
    const marks = marksOf(arc).map((word) => ARC_MARKS[word][0]).join("");
    return html("tr", {}, numberCell(`${kind === "unknown" ? "" : grouped(calls)}${marks}`), lineCell(line),
      cell(methodLink(typeof other === "number" ? methods[other] : other)));
  });
  if (unexplained)
    rows.push(html("tr", {}, numberCell(grouped(unexplained)), cell(), cell(hint("the VM, reflection, or calls that were not counted"))));
  return part(title, "", rows.length > 0
    ? framed(dataTable(["#Calls", "#Line", "Method"], rows, { id: title.toLowerCase() }))
    : remark("None."));
}

/** @param {Details} details */
function callsParts({ callers, callees, unexplained }) {
  if (!callers) return part("Callers", "", remark("The profile has no call sites."));
  const marks = new Set([...callers, ...(callees ?? [])].flatMap(marksOf));
  return html("div", { class: "calls" },
    arcsPart("Callers", callers, unexplained),
    callees ? arcsPart("Callees", callees) : part("Callees", "", remark("They are not known.")),
    [...marks].map((word) => remark(ARC_MARKS[word].join(" "))));
}

/** @param {Site} site */
const samplesOf = ([, , , values, other]) => sum(values.map(([, count]) => count)) + other;

/** @param {Site} site */
function siteTable(site) {
  const [key, line, callee, values, other] = site;
  const total = samplesOf(site) || 1;
  const rows = (other ? values.concat([["(others)", other]]) : values).map(([name, count]) =>
    html("tr", {}, cell(breakable(name)), numberCell(grouped(count)), shareCells(count / total)));
  const title = callee ? `${line ? `Line ${line}` : `Offset ${key}`}: ${shortName(callee)}` : `Site ${key}`;
  return dataTable([title, "#Samples", "#Share", ""], rows, { class: "site" });
}

/** @param {Details} details */
function receiversPart({ sites }) {
  const busiestFirst = sites.filter(samplesOf).sort((left, right) => samplesOf(right) - samplesOf(left));
  return busiestFirst.length > 0 && part("Receiver classes", counted(busiestFirst.length, "site"),
    fill(framed(busiestFirst.map(siteTable)), { id: "receivers" }, []));
}

/** @param {Callee} callee */
const calleeRow = ([name, depth, line, refusal]) =>
  html("tr", {}, lineCell(line),
    html("td", { style: `--depth: ${Math.min(depth, 12)}` }, methodLink(name)),
    refusal === null ? cell(html("span", { class: "pill", "data-word": "compiled" }, "inlined")) : cell(hint(refusal)));

/** @param {Decision} event @param {Compile} compile */
function inliningOf({ step, time }, { calls, inlined, callees, calleesLost }) {
  const named = readCallees(callees);
  // A step may name its callees without counting them.
  const count = inlined || (named ?? []).filter(([, , , refusal]) => refusal === null).length;
  const outcome = count ? `${counted(count, "callee")} inlined` : "nothing was inlined";
  const seen = calls ? `${counted(calls, "call")} seen${count ? " in the method and in what it inlined" : ""}; ` : "";
  return [
    remark(`${step}, at ${duration(time)}: ${calls || count || named ? seen + outcome : "it reported no inlining"}.`,
      calls > 0 && Math.max(count, named?.length ?? 0) > calls &&
        " There are more callees than calls, since a virtual call has one for each frequent receiver class.",
      count > 0 && !named && " The step does not name them.",
      named?.some(([, depth]) => depth > 0) && " An indented call lies within the callee above it.",
      calleesLost > 0 && ` The last ${counted(calleesLost, "name")} were not kept.`),
    named && fill(framed(dataTable(["#Line", "Callee", "Inlined, or why not"], named.map(calleeRow))), { class: "frame inlining" }, []),
  ];
}

const hasCompiles = profile.events.some(({ kind }) => kind === "compiled");

// The newest compile first.
/** @param {Decision[]} events */
function inliningPart(events) {
  const parts = events.flatMap((event) => (event.compile ? [inliningOf(event, event.compile)] : []));
  return hasCompiles && fill(part("Inlining", "", parts.length > 0 ? parts.reverse() : remark("The log has no compile of this method.")),
    { id: "inlining" }, []);
}
