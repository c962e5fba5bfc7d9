// The head and foot of the page: the run's figures, and how far its counts can be trusted.

function showCaveats() {
  /** @type {Map<string, number>} */
  const tally = new Map();
  for (const { counts } of methods) tally.set(counts, (tally.get(counts) ?? 0) + 1);
  tally.delete("complete");
  byId("caveats").hidden = tally.size === 0;
  byId("caveats").textContent = [...tally]
    .map(([word, n]) => `Counts are \u201c${word}\u201d for ${counted(n, "method")}: ${profile.countsStories[word]}.`)
    .join(" ");
}

function showSummary() {
  const stats = new Map(profile.stats);
  /** @type {[label: string, count?: number][]} */
  const figures = [
    ["opcodes", profile.opcodes],
    ["calls", profile.calls],
    ["methods", methods.length],
    ["promoted", stats.get("promoted")],
    ["recompiled", stats.get("recompiled")],
    ["loaders unloaded", stats.get("loaders_unloaded")],
    ["profiles purged", stats.get("profiles_purged")],
  ];
  document.title = `${profile.file} \u2013 libem profile`;
  byId("file").textContent = profile.file;
  byId("version").textContent = `emprof ${profile.version}`;
  fill(byId("tiles"), {}, figures.map(([label, count = 0]) =>
    tile(label, (count < 1e6 ? grouped : compact)(count), grouped(count))));
  fill(byId("stats"), {}, profile.stats.map(([name, count]) => tile(name, grouped(count))));
  showCaveats();
}
