// The rows of the table. Only those in sight exist, so its length costs nothing.
// A row is as high as its name needs, and is taken to be ROW high until it has been drawn.

const ROW = 38;
const SPARE_ROWS = 10;
const scroller = byId("scroller");
/** @type {number[]} */
let rowHeights = [];

/** @param {number} place */
const topOfRow = (place) => sum(rowHeights.slice(0, place));
const heightInSight = () => scroller.clientHeight - byId("columns").offsetHeight;

// The first row that starts at or below this height, to the nearest pixel.
/** @param {number} y */
function rowFrom(y) {
  let place = 0;
  for (let top = 0; place < rowHeights.length && top < y - 1; place++) top += rowHeights[place];
  return place;
}

const firstInSight = () => rowFrom(scroller.scrollTop);
const rowsInSight = () => Math.max(rowFrom(scroller.scrollTop + heightInSight()) - 1 - firstInSight(), 1);

/** @param {any} item @param {number} place */
const listRow = (item, place) =>
  html("tr", { "data-place": place, ...(place === table.chosen && { "aria-current": "true" }) },
    table.view.columns.map((column) => {
      const node = column.cell(item);
      if (column.room) node.classList.add(column.room);
      return node;
    }));

// What is in sight stays where it is, though the rows above it turn out to be higher than was thought.
function drawRows() {
  const anchor = firstInSight();
  const offset = scroller.scrollTop - topOfRow(anchor);
  const isAtEnd = anchor > 0 && scroller.scrollTop + scroller.clientHeight >= scroller.scrollHeight - 1;
  const first = Math.max(anchor - SPARE_ROWS, 0);
  const rows = table.listed.slice(first, anchor + Math.ceil(innerHeight / ROW) + SPARE_ROWS)
    .map((item, step) => listRow(item, first + step));
  const below = sum(rowHeights.slice(first + rows.length));
  byId("rows").style.cssText = `--row: ${ROW}px; --above: ${topOfRow(first)}px; --below: ${below}px`;
  byId("rows").replaceChildren(...rows);
  rows.forEach((row, step) => (rowHeights[first + step] = row.getBoundingClientRect().height));
  const top = isAtEnd ? scroller.scrollHeight - scroller.clientHeight : topOfRow(anchor) + offset;
  if (Math.abs(top - scroller.scrollTop) >= 1) scroller.scrollTop = top;
}

function resetRows() {
  rowHeights = table.listed.map(() => ROW);
  scroller.scrollTop = 0;
}

// The first pass finds the true heights of the rows around it.
function scrollToChosen() {
  for (let pass = 0; pass < 2 && table.chosen >= 0; pass++) {
    const least = Math.ceil(topOfRow(table.chosen + 1) - heightInSight());
    scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, least), Math.floor(topOfRow(table.chosen)));
    drawRows();
  }
}
