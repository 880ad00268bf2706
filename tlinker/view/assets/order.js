// How entities lie to one another, by the steps between their endpoints. This is exact, where a drawing cannot be.

function reached(start, steps) {
  const seen = new Set([start]);
  for (const point of seen) for (const next of steps[point]) seen.add(next);
  return seen;
}

// A function that says in a word how any entity lies to the chosen one.
function standingTo(doc, chosen) {
  if (!chosen.points) return () => "";
  const earlier = doc.later.map(() => []);
  doc.later.forEach((own, point) => own.forEach((late) => earlier[late].push(point)));
  const [upToStart, upToEnd] = chosen.points.map((point) => reached(point, earlier));
  const [fromStart, fromEnd] = chosen.points.map((point) => reached(point, doc.later));
  return (other) => {
    const [start, end] = other.points;
    const covers = upToStart.has(start) && fromEnd.has(end);
    const liesWithin = fromStart.has(start) && upToEnd.has(end);
    if (other === chosen) return "";
    if (upToStart.has(end)) return "← earlier";
    if (fromEnd.has(start)) return "later →";
    if (covers) return liesWithin ? "same time" : "around it";
    if (liesWithin) return "within it";
    if (upToStart.has(start)) return fromStart.has(start) ? "same start" : "starts earlier";
    if (fromStart.has(start)) return "starts later";
    if (upToEnd.has(end)) return fromEnd.has(end) ? "same end" : "ends earlier";
    return fromEnd.has(end) ? "ends later" : "unordered";
  };
}
