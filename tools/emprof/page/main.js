// Starts the page, and shows what the address asks for.

const panel = byId("panel");
/** @type {string | undefined} */
let shownPlace;

/** @param {Place} place */
const methodAt = ({ method: name, version }) =>
  versionsByName.get(name)?.find((method) => !version || method.version === version);

/** @template {{name: string}} T @param {string} noun @param {string} name @param {T[]} items @param {(item: T) => Child[]} panelOf */
function namedPanel(noun, name, items, panelOf) {
  const item = items.find((candidate) => candidate.name === name);
  return item ? panelOf(item) : missingPanel(name, `The profile has no ${noun} of this name.`);
}

/** @param {Place} place @returns {Child[]} */
function panelAt(place) {
  const method = methodAt(place);
  const event = profile.events[Number(place.event)];
  if (event) return event.method ? eventPanel(event, event.method) : unloadsPanel(event.index, Number(place.last) || 0);
  if (method) return methodPanel(method);
  if (place.method) return missingMethodPanel(place.method, place.version);
  if (place.class) return namedPanel("class", place.class, classes(), classPanel);
  if (place.package) return namedPanel("package", place.package, packages(), packagePanel);
  if (place.step) return namedPanel("step", place.step, profile.steps, stepPanel);
  return [remark(methods.length > 0 ? "The address names nothing that the profile has." : "The profile has no methods.")];
}

function showAddress() {
  const asked = onlyParts(address(), false);
  const method = Object.keys(asked).length > 0 ? methodAt(asked) : methods[0];
  const place = { ...asked, ...(method && placeOfMethod(method)) };
  const isNew = hashOf(place) !== shownPlace;
  shownPlace = hashOf(place);
  showList(address(), place, isNew);
  if (!isNew) return;
  const hadFocus = panel.contains(document.activeElement);
  panel.replaceChildren();
  fill(panel, {}, [button("\u2191 Back to the list", revealList), panelAt(place)]);
  panel.scrollTop = 0;
  if (hadFocus) focusPanel();
  panel.querySelectorAll(".frame").forEach(scrollToHottest);
  timeline.chosen = place.method;
  drawTimeline();
}

function focusPanel() {
  const heading = panel.querySelector("h2") ?? panel;
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
}

// On a narrow screen the panel lies below the list.
const isStacked = () => matchMedia("(max-width: 1000px)").matches;

function revealPanel() {
  if (!isStacked()) return;
  panel.scrollIntoView();
  focusPanel();
}

showSummary();
prepareTable();
showTimeline();
showAddress();
addEventListener("popstate", showAddress);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === searchBox) return;
  event.preventDefault();
  searchBox.focus();
});
