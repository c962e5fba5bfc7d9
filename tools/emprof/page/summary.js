// The head and foot of the page: the run's figures, and how far its counts can be trusted.

/** @param {string} counts @param {Method[]} members */
function countsLink(counts, members) {
  const parts = { search: `counts:${counts}`, ...placeOfMethod(members[0]) };
  return anchor(parts, () => {
    go(parts);
    revealList();
  }, counted(members.length, "method"));
}

function showCaveats() {
  const tally = groupBy(methods, ({ counts }) => counts);
  tally.delete("complete");
  const sentences = [...tally].map(([word, members]) =>
    [`Counts are \u201c${word}\u201d for `, countsLink(word, members), `: ${profile.countsStories[word]}.`]);
  fill(byId("caveats"), {}, [...profile.notes, ...sentences].map((sentence, place) => [place > 0 && " ", sentence]));
  byId("caveats").hidden = !textOf("caveats");
}

function showSummary() {
  const outside = stats.get("sampled_outside_ns");
  const inState = (/** @type {string} */ word) => methods.filter(({ state }) => state === word).length;
  /** @type {[one: string, several: string, count?: number, mark?: string][]} */
  const figures = [
    ["opcode", "opcodes", profile.opcodes, estimateMark(profile)],
    ["call", "calls", profile.calls],
    ["method", "methods", methods.length],
    ["promotion", "promotions", stats.get("promoted")],
    ["method recompiled", "methods recompiled", inState("recompiled")],
    ["method held", "methods held", inState("held")],
    ["invalidation", "invalidations", stats.get("invalidated")],
    ["loader unloaded", "loaders unloaded", stats.get("loaders_unloaded")],
  ];
  document.title = `${profile.file} \u2013 libem profile`;
  byId("file").textContent = profile.file;
  byId("version").textContent = `emprof ${profile.version}`;
  fill(byId("tiles"), {}, [
    hasTime && tile("in methods", duration(profile.time)),
    outside ? tile("outside them", duration(outside), "in the VM itself or in native code") : null,
    figures.map(([one, several, count = 0, mark = ""]) =>
      count > 0 && tile(count === 1 ? one : several, mark + (count < 1e6 ? grouped : compact)(count), mark + grouped(count))),
  ]);
  byId("steering").textContent = profile.steering;
  byId("steering").hidden = !profile.steering;
  fill(byId("stats"), {}, profile.stats.map(([name, count]) => tile(name, grouped(count))));
  showCaveats();
}
