// The table of methods. Rows are added as they scroll into view, so its size costs nothing.

const ROWS_AT_ONCE = 100;
/** @type {Column[]} */
const columns = [
  { key: "name", title: "Method" },
  { key: "share", title: "Share", width: 76, isNumber: true },
  { key: "opcodes", title: "Opcodes", width: 84, isNumber: true },
  { key: "calls", title: "Calls", width: 64, isNumber: true },
  { key: "state", title: "State, counts", width: 116 },
];
/** @type {{sorted: Method[], listed: Method[], column: Column, descending: boolean, chosen?: Method}} */
const table = { sorted: methods, listed: methods, column: columns[1], descending: true };

const searchBox = /** @type {HTMLInputElement} */ (byId("search"));

/** @param {Method} method */
function methodRow(method) {
  const name = splitName(method.name);
  const row = html("tr", { "data-index": method.index },
    html("td", { title: method.name },
      html("div", {}, html("b", {}, name.short), html("span", { class: "hint" }, name.parameters)),
      html("small", {}, name.package)),
    meterCell(method.share / (methods[0].share || 1), ifKnown(hasShare(method), percent(method.share))),
    numberCell(ifKnown(hasOpcodes(method), compact(method.opcodes)), grouped(method.opcodes)),
    numberCell(ifKnown(hasCalls(method), compact(method.calls)), grouped(method.calls)),
    html("td", { title: profile.countsStories[method.counts] },
      pill(method.state), html("small", {}, `counts ${method.counts}`)));
  if (method === table.chosen) row.setAttribute("aria-current", "true");
  return row;
}

function addRows() {
  const start = byId("rows").childElementCount;
  fill(byId("rows"), {}, table.listed.slice(start, start + ROWS_AT_ONCE).map(methodRow));
}

// Every word must be in the name, state or counts. Case does not matter, and a dot is a slash.
function listMethods() {
  /** @param {string} text */
  const plain = (text) => text.toLowerCase().replaceAll("/", ".");
  const words = plain(searchBox.value).split(/\s+/).filter(Boolean);
  table.listed = table.sorted.filter((method) => words.every((word) =>
    (method.searched ??= plain(`${method.name} ${method.state} ${method.counts}`)).includes(word)));
  const share = table.listed.reduce((sum, method) => sum + method.share, 0);
  byId("shown").textContent = words.length
    ? `${grouped(table.listed.length)} of ${grouped(methods.length)}, with ${percent(share)} of the work`
    : grouped(methods.length);
  byId("rows").replaceChildren();
  byId("scroller").scrollTop = 0;
  addRows();
}

/** @param {Column} column */
function sortBy(column) {
  table.descending = column === table.column ? !table.descending : Boolean(column.isNumber);
  table.column = column;
  /** @type {(method: Method) => string | number} */
  const valueOf = column.key === "name"
    ? (method) => (method.short ??= splitName(method.name).short.toLowerCase())
    : (method) => method[column.key];
  const sign = table.descending ? -1 : 1;
  table.sorted = [...methods].sort((left, right) =>
    sign * (Number(valueOf(left) > valueOf(right)) - Number(valueOf(left) < valueOf(right))));
  markSortedColumn();
  listMethods();
}

function markSortedColumn() {
  for (const { cell } of columns) cell?.removeAttribute("aria-sort");
  table.column.cell?.setAttribute("aria-sort", table.descending ? "descending" : "ascending");
}

/** @param {Method} method */
function markChosenRow(method) {
  table.chosen = method;
  byId("rows").querySelector("[aria-current]")?.removeAttribute("aria-current");
  byId("rows").querySelector(`[data-index="${method.index}"]`)?.setAttribute("aria-current", "true");
}

/** @param {KeyboardEvent} event */
function moveChoice(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key] ?? NaN;
  const place = event.key === "Enter" && event.target === searchBox
    ? 0
    : table.listed.findIndex((method) => method === table.chosen) + step;
  if (!table.listed[place]) return;
  event.preventDefault();
  choose(table.listed[place], { isStep: true });
  byId("rows").children[place]?.scrollIntoView({ block: "nearest" });
}

function showTable() {
  for (const column of columns) {
    const button = html("button", { type: "button" }, column.title);
    button.addEventListener("click", () => sortBy(column));
    column.cell = html("th", {
      scope: "col",
      class: column.isNumber ? "number" : "",
      style: column.width ? `width: ${column.width}px` : "",
    }, button);
    byId("columns").append(column.cell);
  }
  searchBox.addEventListener("input", listMethods);
  byId("methods").addEventListener("keydown", moveChoice);
  byId("rows").addEventListener("click", ({ target }) => {
    const row = /** @type {Element} */ (target).closest("tr");
    if (row) choose(methods[Number(row.dataset.index)]);
  });
  const scroller = byId("scroller");
  scroller.addEventListener("scroll", () => {
    if (scroller.scrollTop + 2 * scroller.clientHeight > scroller.scrollHeight) addRows();
  });
  markSortedColumn();
  listMethods();
}
