// The two drawings with arrows: a contradiction's cycle, and the Poincaré disk.

const LONGEST_NAME = 18;
const MOST_LABELLED_POINTS = 15;
const HALF = 250;
const MOST_ZOOM = 40;

const shortened = (words) => (words.length > LONGEST_NAME ? `${words.slice(0, LONGEST_NAME - 1)}…` : words);

// It stops short of both ends by `gap`, and its middle lies `bend` to its left.
function arrow(from, to, gap, bend = 0) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const middle = { x: (from.x + to.x) / 2 + (bend * (to.y - from.y)) / length, y: (from.y + to.y) / 2 - (bend * (to.x - from.x)) / length };
  if (length <= 2 * gap) return { middle };
  const pull = { x: 2 * middle.x - (from.x + to.x) / 2, y: 2 * middle.y - (from.y + to.y) / 2 };
  const inset = (end) => {
    const share = gap / Math.hypot(pull.x - end.x, pull.y - end.y);
    return `${end.x + share * (pull.x - end.x)} ${end.y + share * (pull.y - end.y)}`;
  };
  const degrees = (Math.atan2(to.y - pull.y, to.x - pull.x) * 180) / Math.PI;
  const shapes = [
    svg("path", { class: "arrow", d: `M ${inset(from)} Q ${pull.x} ${pull.y} ${inset(to)}` }),
    svg("path", { class: "head", d: "M 1 0 L -8 4 L -8 -4 Z", transform: `translate(${inset(to)}) rotate(${degrees})` }),
  ];
  return { middle, shapes };
}

function drawCycles(doc) {
  const figures = doc.cycles.map((cycle) => html("figure", {}, drawCycle(doc, cycle), html("figcaption", {}, cycle.words)));
  rove(fill(byId("cycles"), figures.length > 0 && [
    html("h3", {}, "Contradictions"),
    html("p", { class: "quiet" }, "No timeline fits all the links of a cycle, so the timeline leaves them out."),
    html("div", { class: "columns" }, figures),
  ]));
}

function drawCycle(doc, { steps }) {
  const members = [...new Set(steps.flatMap(([source, , target]) => [source, target]))];
  const radius = Math.max(85, 22 * members.length);
  const places = new Map(members.map((number, index) => {
    const turn = (2 * Math.PI * index) / members.length;
    return [number, { x: 1.4 * radius * Math.sin(turn), y: -radius * Math.cos(turn) }];
  }));
  const arrows = steps.map(([source, label, target]) => {
    const { middle, shapes } = arrow(places.get(source), places.get(target), 24, members.length === 2 ? 50 : 16);
    return [shapes, svg("text", { ...middle, class: "label" }, label)];
  });
  const names = members.map((number) => svg("text", { ...places.get(number), ...selects(number) }, shortened(wordsOf(doc.entities[number]))));
  const [width, height] = [1.4 * radius + 70, radius + 16];
  return svg("svg", { viewBox: `${-width} ${-height} ${2 * width} ${2 * height}`, role: "group" }, arrows, names);
}

function drawDisk(doc) {
  if (!doc.disk) return void fill(byId("disk"));
  const { zoom, placed } = closeUp(doc.disk.points);
  const points = doc.disk.points.map((point) => ({
    ...point,
    ...placed(point),
    tuple: `(${point.subject || "–"}, ${wordsOf(doc.entities[point.entity])}, ${point.object || "–"})`,
  }));
  const centre = placed({ x: 0, y: 0 });
  const places = new Map(points.map((point) => [point.entity, point]));
  const dots = points.map(({ x, y, entity, tuple }, index) =>
    svg("g", { class: "dot", "data-entity": entity, "aria-pressed": false },
      svg("title", {}, tuple), svg("circle", { cx: x, cy: y, r: 10 }), svg("text", { x, y }, index + 1)));
  const drawing = svg("svg", { viewBox: `${-HALF} ${-HALF} ${2 * HALF} ${2 * HALF}`, "aria-hidden": true },
    svg("circle", { class: "rim", cx: centre.x, cy: centre.y, r: HALF * zoom }),
    svg("circle", { class: "centre", cx: centre.x, cy: centre.y, r: 3 }),
    zoom > 1 && wholeDisk(centre, zoom),
    doc.disk.arrows.map(([early, late]) => {
      const [from, to] = [places.get(early), places.get(late)];
      return arrow(from, to, 11, Math.hypot(to.x - from.x, to.y - from.y) / 6).shapes;
    }),
    points.length <= MOST_LABELLED_POINTS && tupleLabels(points),
    dots);
  rove(fill(byId("disk"),
    html("h3", {}, "Poincaré disk"),
    html("p", { class: "quiet" }, "Earlier events lie further out. Arrows are BEFORE links, and the numbers are the model's guess at a whole order, which the timeline does not claim.",
      zoom > 1 && " This is the part of the disk that the small picture marks."),
    html("div", { class: "columns" }, html("figure", {}, drawing),
      html("ol", {}, points.map((point) => html("li", {}, html("button", selects(point.entity), point.tuple)))))));
}

// The model's points tend to crowd along one ray, so the drawing closes in on them.
function closeUp(points) {
  const [[left, right], [low, high]] = ["x", "y"].map((axis) => [Math.min, Math.max].map((end) => end(...points.map((point) => point[axis]))));
  const fitting = Math.min(MOST_ZOOM, 1.75 / Math.max(right - left, high - low));
  const [zoom, x0, y0] = fitting > 1.5 ? [fitting, (left + right) / 2, (low + high) / 2] : [0.95, 0, 0];
  return { zoom, placed: ({ x, y }) => ({ x: HALF * zoom * (x - x0), y: -HALF * zoom * (y - y0) }) };
}

function wholeDisk(centre, zoom) {
  const radius = 44;
  const [x, y] = [centre.x, centre.y].map((offset) => (radius * (-offset / HALF - 1)) / zoom);
  return svg("g", { transform: `translate(${-HALF + radius + 8} ${-HALF + radius + 8})` },
    svg("circle", { class: "rim", r: radius }),
    svg("circle", { class: "centre", r: 1.5 }),
    svg("rect", { class: "window", x, y, width: (2 * radius) / zoom, height: (2 * radius) / zoom }));
}

// Each beside its point if there is room. The list beside the disk has them all.
function tupleLabels(points) {
  const taken = points.map(({ x, y }) => ({ x, y, half: 10 }));
  return points.map(({ x, y, tuple }) => {
    const half = 3.2 * tuple.length;
    const spots = [[half + 14, 0], [-half - 14, 0], [0, -19], [0, 19]].map(([right, down]) => ({ x: x + right, y: y + down, half }));
    const spot = spots.find((each) => Math.abs(each.x) + half < HALF &&
      taken.every((other) => Math.abs(other.x - each.x) > other.half + half || Math.abs(other.y - each.y) > 16));
    if (spot) taken.push(spot);
    return spot && svg("text", { class: "tuple", x: spot.x, y: spot.y }, tuple);
  });
}
