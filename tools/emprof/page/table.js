// The table, which lists one view: its order, its search, and the choice of a row.

const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
/** @type {{view: View<any>, sort: string, query?: string, sorted: any[], listed: any[], chosen: number}} */
const table = { view: views[0], sort: "", sorted: [], listed: [], chosen: -1 };

/** @param {Column<any>} column */
const columnClass = ({ isNumber, room }) => [isNumber && "number", room].filter(Boolean).join(" ");

const sortedColumn = () => table.view.columns.find(({ key }) => key === table.sort.replace(/^-/, ""));

function sortItems() {
  const valueOf = sortedColumn()?.value ?? (() => 0);
  const sign = table.sort.startsWith("-") ? -1 : 1;
  table.sorted = table.view.items()
    .map((item) => ({ item, value: valueOf(item) }))
    .sort((left, right) => sign * (Number(left.value > right.value) - Number(left.value < right.value)))
    .map(({ item }) => item);
  table.view.columns.forEach((column, place) => {
    const head = byId("columns").children[place];
    if (column === sortedColumn()) head.setAttribute("aria-sort", sign < 0 ? "descending" : "ascending");
    else head.removeAttribute("aria-sort");
  });
}

/** @param {Column<any>} column */
function sortBy(column) {
  const falls = column === sortedColumn() ? !table.sort.startsWith("-") : column.isNumber;
  go({ ...address(), sort: `${falls ? "-" : ""}${column.key}` });
}

function drawHeads() {
  views.forEach((view, place) => {
    if (view === table.view) byId("tabs").children[place].setAttribute("aria-current", "true");
    else byId("tabs").children[place].removeAttribute("aria-current");
  });
  byId("columns").replaceChildren(...table.view.columns.map((column) =>
    html("th", { scope: "col", class: columnClass(column), style: column.width ? `width: ${column.width}px` : "" },
      button(column.title, () => sortBy(column)))));
}

// Time is sampled in every method, but counts may be missing, and those add up to no share.
/** @param {Work[]} found */
function foundShareText(found) {
  const uncounted = hasTime ? 0 : found.filter((work) => !hasShare(work)).length;
  if (uncounted > 0 && uncounted === found.length) return `; ${measure} not counted`;
  const rest = uncounted > 0 ? `; ${grouped(uncounted)} not counted` : "";
  return `, with ${percent(sum(found.map((work) => work.share)))} of the ${measure}${rest}`;
}

function countText() {
  const all = grouped(table.sorted.length);
  const hasShares = table.view.sort === "-share";
  if (table.listed === table.sorted) return hasShares ? `${all}; shares are of ${measure}` : all;
  return `${grouped(table.listed.length)} of ${all}${hasShares ? foundShareText(table.listed) : ""}`;
}

// A new order or search starts at its top; a new choice is brought into sight.
/** @param {Record<string, string>} parts @param {Place} place @param {boolean} isNewPlace */
function showList({ view: key, search: query = "", sort }, place, isNewPlace) {
  const view = views.find((candidate) => candidate.key === key) ?? views[0];
  const isNewView = view !== table.view || !table.sort;
  const isNewOrder = isNewView || (sort ?? view.sort) !== table.sort;
  const isNewList = isNewOrder || query !== table.query;
  Object.assign(table, { view, sort: sort ?? view.sort, query });
  if (isNewView) drawHeads();
  if (isNewOrder) sortItems();
  if (isNewList) {
    if (searchBox.value !== query) searchBox.value = query;
    table.listed = search(view, table.sorted, query);
    byId("shown").textContent = countText();
    resetRows();
  }
  table.chosen = table.listed.findIndex((item) =>
    Object.entries(view.place(item)).every(([name, value]) => place[name] === value));
  drawRows();
  if (isNewPlace) scrollToChosen();
}

// The keys go on from the chosen row while it is in sight, and otherwise from the top of what is.
/** @param {KeyboardEvent} event */
function moveChoice(event) {
  const first = firstInSight();
  const page = rowsInSight();
  const last = table.listed.length - 1;
  const isInSight = table.chosen >= first - 1 && table.chosen <= first + page && table.chosen >= 0;
  const from = isInSight ? table.chosen : first;
  const step = Number(isInSight);
  /** @type {Record<string, number | undefined>} */
  const places = {
    ArrowDown: from + step, ArrowUp: from - step, PageDown: from + page, PageUp: from - page,
    ...(event.target !== searchBox && { Home: 0, End: last }),
    ...(!(event.target instanceof HTMLButtonElement) && { Enter: from }),
  };
  const place = places[event.key];
  if (place === undefined || last < 0 || event.altKey) return;
  event.preventDefault();
  choose(table.view.place(table.listed[Math.min(Math.max(place, 0), last)]), event.key !== "Enter");
  scrollToChosen();
}

function revealList() {
  if (isStacked()) byId("list").scrollIntoView();
  scroller.focus();
}

function prepareTable() {
  fill(byId("tabs"), {}, views.map(({ key, title }) => button(title, () => go({ ...address(), view: key, sort: "" }))));
  searchBox.addEventListener("input", () => go({ ...address(), search: searchBox.value }, true));
  byId("list").addEventListener("keydown", moveChoice);
  byId("rows").addEventListener("click", ({ target }) => {
    const row = /** @type {Element} */ (target).closest("tr");
    if (row) choose(table.view.place(table.listed[Number(row.dataset.place)]));
  });
  scroller.addEventListener("scroll", drawRows);
  addEventListener("resize", drawRows);
}
