// Starts the page. The address names the chosen method, so links and the back button work.

/** @param {Method} method */
function show(method) {
  markChosenRow(method);
  showMethod(method);
  drawTimeline();
}

// A step with the arrow keys is not worth an entry in the browser's history.
/** @param {Method} method */
function choose(method, { isStep = false } = {}) {
  const address = `#${new URLSearchParams({ method: method.name })}`;
  history[isStep ? "replaceState" : "pushState"](method.index, "", address);
  show(method);
}

// Versions of a method share a name, so the history also keeps which one it was.
function showAddressed() {
  const name = new URLSearchParams(location.hash.slice(1)).get("method");
  const method = [methods[history.state], ...methods].find((candidate) => candidate?.name === name);
  show(method ?? methods[0]);
}

showSummary();
showTable();
showTimeline();
if (methods.length > 0) {
  showAddressed();
  addEventListener("popstate", showAddressed);
} else {
  byId("method").append(html("p", { class: "hint" }, "The profile has no methods."));
  drawTimeline();
}
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === searchBox) return;
  event.preventDefault();
  searchBox.focus();
});
