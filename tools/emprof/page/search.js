// Searching a list. Every word must be a part of the name or the start of a tag, such as a state or
// a step. Parameters are searched only by a word that has a "(", as in put(int, Object).
// Case does not matter, a slash is a dot, and the raised dot that the table puts before a package is a space.

/** @param {string} text */
const plain = (text) => text.toLowerCase().replaceAll("/", ".");
/** @param {string} text */
const unspaced = (text) => text.replace(/\s+/g, "");

/** @param {string | null} name @param {(string | null | false)[]} tags @returns {Searched} */
function searchedMethod(name, tags) {
  const parts = splitName(name ?? "");
  const whole = dotted(parts.package, parts.owner, parts.own);
  return {
    name: plain(whole),
    signatures: [whole + parts.parameters, name ?? ""].map((text) => unspaced(plain(text))).join(" "),
    tags: tags.flatMap((tag) => (tag ? plain(tag).split(" ") : [])),
  };
}

/** @param {string} name @returns {Searched} */
const searchedName = (name) => ({ name: plain(name), signatures: unspaced(plain(name)), tags: [] });

/** @type {WeakMap<object, Searched>} */
const searchedBefore = new WeakMap();

/** @template {object} T @param {View<T>} view @param {T[]} items @param {string} query */
function search(view, items, query) {
  const words = (plain(query).replaceAll("\u00b7", " ").match(/[^\s(]*\([^)]*\)?\S*|\S+/g) ?? []).map(unspaced);
  return words.length === 0 ? items : items.filter((item) => {
    const searched = searchedBefore.get(item) ?? view.searched(item);
    searchedBefore.set(item, searched);
    return words.every((word) => (word.includes("(")
      ? searched.signatures.includes(word)
      : searched.name.includes(word) || searched.tags.some((tag) => tag.startsWith(word))));
  });
}
