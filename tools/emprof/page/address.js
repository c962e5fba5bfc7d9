// The address holds all that the reader has set, so links, Reload and Back keep it:
//   #view=methods&search=put&sort=-calls&method=NAME&version=CHECKSUM
// A place is the part of it that the panel shows.

const LIST_KEYS = ["view", "search", "sort"];

const address = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** @param {Record<string, string>} parts @param {boolean} isOfList */
const onlyParts = (parts, isOfList) =>
  Object.fromEntries(Object.entries(parts).filter(([key]) => LIST_KEYS.includes(key) === isOfList));

/** @param {Record<string, string>} parts */
const hashOf = (parts) => `#${new URLSearchParams(Object.entries(parts).filter(([, value]) => value))}`;

// A keystroke is not worth an entry in the browser's history.
/** @param {Record<string, string>} parts */
function go(parts, isKeystroke = false) {
  if (hashOf(parts) !== location.hash) history[isKeystroke ? "replaceState" : "pushState"](null, "", hashOf(parts));
  showAddress();
}

/** @param {Place} place */
function choose(place, isKeystroke = false) {
  go({ ...onlyParts(address(), true), ...place }, isKeystroke);
  if (!isKeystroke) revealPanel();
}

/** @param {Method} method @returns {Place} */
const placeOfMethod = ({ name, version }) =>
  (versionsByName.get(name)?.length === 1 ? { method: name } : { method: name, version });

/** @param {Decision} event @returns {Place} */
const placeOfEvent = ({ method, index }) => ({ ...(method && { method }), event: String(index) });

/** @param {Record<string, string>} parts @param {() => void} follow @param {Child[]} text */
function anchor(parts, follow, ...text) {
  const node = html("a", { href: hashOf(parts) }, text);
  node.addEventListener("click", (click) => {
    if (click.ctrlKey || click.metaKey || click.shiftKey) return;
    click.preventDefault();
    follow();
  });
  return node;
}

/** @param {Place} place @param {Child[]} text */
const link = (place, ...text) => anchor(place, () => choose(place), text);

// A name that the profile has no method of is plain text.
/** @param {Method | string} method */
function methodLink(method) {
  const name = typeof method === "string" ? method : method.name;
  const known = typeof method === "string" ? versionsByName.get(name)?.[0] : method;
  const text = breakable(shortName(name));
  return html("span", { title: name },
    known ? link(placeOfMethod(known), text) : text, parametersHint(splitName(name).parameters));
}
