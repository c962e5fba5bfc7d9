// The panels of a class, a package and a step: their totals, and what makes them up.

const MOST_MEMBERS = 500;

/** @template {Work} T @param {string} title @param {T[]} members @param {(member: T) => Child} nameOf */
function membersPart(title, members, nameOf) {
  const rows = members.slice(0, MOST_MEMBERS).map((member) =>
    html("tr", {}, cell(nameOf(member)), numberCell(callsText(member, grouped)),
      numberCell(shareText(member)), meterCell(member.share)));
  const note = members.length > MOST_MEMBERS ? `the hottest ${MOST_MEMBERS} of ${grouped(members.length)}` : grouped(members.length);
  return members.length > 0 && part(title, `${note}; shares are of all ${measure}`, framed(dataTable(["", "#Calls", "#Share", ""], rows, { id: "members" })));
}

/** @param {Group} group @returns {Child[]} */
function classPanel(group) {
  const home = packageOf(group.members[0]);
  return [
    html("h2", {}, breakable(group.name)),
    remark("a class in ", link({ package: home }, home)),
    html("dl", { class: "tiles" }, workTiles(group)),
    chargedLine(group),
    membersPart("Methods", group.members, methodLink),
  ];
}

/** @param {Group} group @returns {Child[]} */
const packagePanel = (group) => [
  html("h2", {}, breakable(group.name)),
  remark("a package"),
  html("dl", { class: "tiles" }, workTiles(group)),
  chargedLine(group),
  membersPart("Classes", addUp(group.members, classOf), ({ name }) => link({ class: name }, breakable(lastPart(name)))),
];

/** @param {Step} step @returns {Child[]} */
const stepPanel = ({ name, time, compiles, compiling, forecast }) => [
  html("h2", {}, name),
  remark("a step: an interpreter or a compiler"),
  forecast && html("p", { class: "why" }, html("b", {}, "The policy "), forecast),
  html("dl", { class: "tiles" },
    tile("in its code", timeText(time)),
    tile("compiles in the log", grouped(compiles)),
    tile("compiling", timeText(compiling))),
  membersPart("Methods that ended in its code", methods.filter(({ step }) => step === name), methodLink),
];
