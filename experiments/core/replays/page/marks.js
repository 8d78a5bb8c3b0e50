// Arrows for the event shown, fainter ones for the rest of its step, and its result.

function routeOf(path) {
  const edge = (k) => offMap(path[k === 0 ? 1 : k - 1], 80);
  return path.map((hex, k) => (hex ? center(hex) : edge(k)));
}

function arrow({ kind, path }, side, earlier) {
  const points = routeOf(path);
  const [from, to] = points.slice(-2);
  const length = distance(from, to);
  const margin = path.at(-1) ? 30 : 0;
  const tip = between(to, from, margin / length);
  points[points.length - 1] = between(to, from, (margin + 14) / length);
  if (kind === "fire") points[0] = between(from, to, 18 / length);
  const angle = (Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI;
  return svg(
    "g",
    { class: `arrow ${kind} ${earlier ? "earlier" : "current"}`, style: kind.startsWith("move") ? tint(side) : "" },
    ["halo", "line"].map((name) => svg("polyline", { class: name, points: points.join(" ") })),
    svg("polygon", { points: "0,0 -22,-12 -22,12", transform: `${shift(tip)} rotate(${angle})` }),
  );
}

// It goes above the hex, or below if an arrow comes from above.
function tag(text, hex, arrows) {
  const [x, y] = center(hex);
  const below = arrows.some(({ path }) => routeOf(path)[0][1] < y);
  const width = 16 + 11 * text.length;
  return svg(
    "g",
    { class: text === "miss" ? "tag miss" : "tag", transform: shift([x, below ? y + 50 : y - 44]) },
    svg("rect", { x: -width / 2, y: -12, width, height: 24, rx: 12 }),
    svg("text", {}, text),
  );
}

function trailsBefore(at) {
  const trails = new Map();
  for (const frame of frames.slice(0, at).filter(({ step }) => step === frames[at].step)) {
    for (const each of frame.arrows) trails.set(JSON.stringify(each), arrow(each, frame.mover ?? frame.side, true));
  }
  return [...trails.values()];
}

function drawMarks(at) {
  const { arrows, side, mover, hex, blasts = [], tag: text } = frames[at];
  show(layers.trails, [trailsBefore(at), hex && hexagon(hex, { class: "spot" })]);
  show(layers.marks, [
    blasts.map(([at, hexes]) => svg("circle", { class: "blast", transform: shift(center(at)), r: (hexes + 0.5) * HEIGHT })),
    arrows.map((each) => arrow(each, mover ?? side, false)),
    hex && text && tag(text, hex, arrows),
  ]);
}
