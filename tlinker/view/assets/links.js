// The list of links, and the filters over it.

const VERDICTS = { right: "✓ right", inferred: "⇒ right by inference", wrong: "✗ wrong", missed: "○ missed" };

const passes = (link, filter) =>
  (!filter.verdict || link.verdict === filter.verdict) &&
  (!filter.cell || (link.gold === filter.cell.gold && link.system === filter.cell.system));

function drawLinks(doc, chosen, filter, actions) {
  const own = doc.links.filter((link) => chosen === null || link.source === chosen || link.target === chosen);
  const shown = own.filter((link) => passes(link, filter));
  const whose = chosen === null ? "" : ` of “${wordsOf(doc.entities[chosen])}”`;
  fill(byId("links-heading"), counted(shown.length, "link"), whose);
  drawFilters(doc, own, chosen, filter, actions);
  const items = shown.map((link) => drawLink(doc, link, actions));
  rove(fill(byId("links"), items.length ? items : html("p", { class: "quiet" }, "None.")));
}

function drawFilters(doc, links, chosen, filter, actions) {
  const chip = (id, isOn, onclick, ...words) => html("button", { id, class: "chip", "aria-pressed": isOn, onclick }, words);
  const verdicts = Object.entries(doc.f1 === undefined ? {} : VERDICTS).map(([verdict, words]) => {
    const isOn = filter.verdict === verdict;
    const count = links.filter((link) => passes(link, { verdict, cell: filter.cell })).length;
    return chip(`only-${verdict}`, isOn, () => actions.filter({ verdict: isOn ? null : verdict }), `${words} ${count}`);
  });
  fill(byId("filters"), verdicts,
    filter.cell && chip("any-cell", true, () => actions.filter({ cell: null }), `${cellName(filter.cell)} ×`),
    chosen !== null && chip("any-entity", undefined, () => actions.choose(null), "show all"));
}

function drawLink(doc, link, actions) {
  const [source, target] = [link.source, link.target].map((end) => html("b", {}, wordsOf(doc.entities[end])));
  const disagrees = link.verdict === "wrong" && link.gold;
  const item = html("details", { name: "link" },
    html("summary", { "data-stop": "" },
      html("span", {}, source, " ", html("span", { class: "label" }, link.label), " ", target,
        disagrees && html("span", { class: "quiet" }, " gold: ", html("span", { class: "label" }, link.gold))),
      link.confidence !== undefined && html("span", { class: "quiet", title: "confidence" }, `${percent(link.confidence)}%`),
      link.verdict && html("span", { class: `verdict ${link.verdict}` }, VERDICTS[link.verdict])),
    html("div", {}, explanation(doc, link)));
  item.addEventListener("toggle", () => actions.open(link, item.open));
  return item;
}

function explanation(doc, link) {
  const ends = [link.source, link.target].map((end) => doc.entities[end].id + (doc.entities[end].onlyInGold ? " (only in gold)" : ""));
  const opinions = (link.opinions ?? []).map(([annotator, chances]) =>
    html("p", {}, html("b", {}, annotator), ": ", chances.map(([label, chance]) => `${label} ${percent(chance)}%`).join(", ")));
  return [html("p", { class: "quiet" }, `${link.id}, from ${ends[0]} to ${ends[1]}. `, reasonFor(link)), opinions];
}

function reasonFor({ verdict, gold, system }) {
  if (verdict === "inferred") return system ? "It follows from gold's links." : "Only gold has it, and it follows from the system's links.";
  if (verdict === "wrong" && !gold) return "Gold has no link for this pair, and the scorer does not infer this one.";
  return verdict === "missed" ? "Only gold has it, and the scorer does not infer it from the system's links." : "";
}
