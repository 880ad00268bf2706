// What is about all the documents: their table, and gold's labels by the system's.

const NO_LINK = "(no link)";

const cellName = ({ gold, system }) => `gold ${gold ?? NO_LINK}, system ${system ?? NO_LINK}`;

const eventsIn = (doc) => doc.entities.filter((entity) => entity.kind === "event" && !entity.onlyInGold).length;

const linksIn = (doc) => doc.links.filter((link) => link.system !== null).length;

function columnsOf(corpus, filter) {
  const isFiltered = filter.cell || filter.verdict;
  return [
    { name: "Document", of: (doc) => doc.name },
    { name: "Events", of: eventsIn },
    { name: "Links", of: linksIn },
    corpus.documents.some((doc) => doc.cycles.length) && { name: "Contradictions", of: (doc) => doc.cycles.length },
    corpus.score && { name: "F1", of: (doc) => doc.f1 ?? -1, shown: (f1) => (f1 < 0 ? "no gold" : percent(f1, 1)) },
    isFiltered && { name: "Matches", of: (doc) => doc.links.filter((link) => passes(link, filter)).length },
  ].filter(Boolean);
}

function drawDocuments(corpus, { doc: current, filter, sorting }, actions) {
  const columns = columnsOf(corpus, filter);
  const key = Math.max(0, columns.findIndex((column) => column.name === sorting.by));
  const rows = corpus.documents
    .map((doc, number) => ({ doc, number, cells: columns.map((column) => column.of(doc)) }))
    .filter((row) => columns.at(-1).name !== "Matches" || row.cells.at(-1) > 0)
    .sort((a, b) => sorting.way * (key ? a.cells[key] - b.cells[key] : a.cells[0].localeCompare(b.cells[0], "en", { numeric: true })));
  const heads = columns.map(({ name }, index) =>
    html("th", { scope: "col", "aria-sort": index !== key ? undefined : sorting.way > 0 ? "ascending" : "descending" },
      html("button", { id: `by-${name}`, onclick: () => actions.sort(name) }, name)));
  const body = html("tbody", {}, rows.map(({ doc, number, cells }) => html("tr", {},
    html("th", { scope: "row" },
      html("button", { id: `document-${number}`, "data-stop": "", "aria-current": doc === current, onclick: () => actions.show(doc) }, doc.name)),
    columns.slice(1).map((column, index) => html("td", {}, (column.shown ?? String)(cells[index + 1]))))));
  const { scrollTop } = byId("documents");
  fill(byId("documents"), html("table", {}, html("thead", {}, html("tr", {}, heads)), body)).scrollTop = scrollTop;
  rove(body, body.querySelector('[aria-current="true"]'));
}

function drawConfusion(corpus, actions) {
  const table = new Map();
  const totals = new Map();
  for (const { gold, system } of corpus.documents.flatMap((doc) => doc.links).filter((link) => link.verdict)) {
    if (!table.has(gold)) table.set(gold, new Map());
    table.get(gold).set(system, (table.get(gold).get(system) ?? 0) + 1);
    for (const label of [gold, system]) totals.set(label, (totals.get(label) ?? 0) + 1);
  }
  const labels = [...totals.keys()].sort((a, b) => (a === null) - (b === null) || totals.get(b) - totals.get(a));
  const columns = labels.filter((system) => [...table.values()].some((row) => row.has(system)));
  const cell = (gold, system) => html("td", { class: gold === system ? "agreed" : undefined },
    table.get(gold).has(system) ? html("button", {
      "data-stop": "",
      "data-cell": cellName({ gold, system }),
      "aria-label": `${cellName({ gold, system })}: ${table.get(gold).get(system)}`,
      onclick: () => actions.toggleCell({ gold, system }),
    }, table.get(gold).get(system)) : "·");
  rove(fill(byId("confusion"), html("table", {},
    html("thead", {}, html("tr", {}, html("th", {}, "gold ↓ system →"), columns.map((label) => html("th", { scope: "col" }, label ?? NO_LINK)))),
    html("tbody", {}, labels.filter((gold) => table.has(gold)).map((gold) =>
      html("tr", {}, html("th", { scope: "row" }, gold ?? NO_LINK), columns.map((system) => cell(gold, system))))))));
}

function markCell(cell) {
  for (const button of byId("confusion").querySelectorAll("button")) {
    button.setAttribute("aria-pressed", Boolean(cell) && button.dataset.cell === cellName(cell));
  }
}
