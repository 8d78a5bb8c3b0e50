// The game's data, hex geometry, and ways to make elements. Text is never parsed as markup.

const byId = (id) => document.getElementById(id);
const { scene, frames, colors, partWords, result, chances, hasSetUp } = JSON.parse(byId("game").textContent);
const LAST = frames.length - 1;
const RADIUS = 50;
const HEIGHT = RADIUS * Math.sqrt(3);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat(Infinity).filter((child) => child));
  return element;
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

const show = (parent, children) => parent.replaceChildren(...children.flat(Infinity).filter(Boolean));
const tint = (side) => `--side: ${colors.sides[side] ?? "#555"}`;
const sideOf = (name) => scene.units[name].side;
const kindOf = (unit) => scene.kinds[unit.kind];
const shift = ([x, y]) => `translate(${x} ${y})`;
const between = (a, b, share) => a.map((value, k) => value + (b[k] - value) * share);
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

function center(hex) {
  const column = Number(hex.slice(0, 2));
  const lowered = (column % 2 === 0) === (scene.map.lower_columns === "even");
  return [1.5 * RADIUS * column, HEIGHT * (Number(hex.slice(2)) + (lowered ? 0.5 : 0))];
}

const polar = (length, degrees) =>
  [Math.cos, Math.sin].map((f) => length * f((degrees * Math.PI) / 180));
const CORNERS = [0, 60, 120, 180, 240, 300].map((degrees) => polar(RADIUS, degrees));
const HEXES = Object.keys(scene.map.terrain).sort();

const hexagon = (hex, attributes) =>
  svg("polygon", { points: CORNERS.join(" "), transform: shift(center(hex)), ...attributes });

// The ends of the side between two hexes' centres.
function hexside(a, b) {
  const [x, y] = between(a, b, 0.5);
  const [dx, dy] = [b[1] - a[1], a[0] - b[0]].map((d) => (d * RADIUS) / 2 / HEIGHT);
  return [[x + dx, y + dy], [x - dx, y - dy]];
}

const EXTENT = [0, 1].map((axis) => {
  const values = HEXES.map((hex) => center(hex)[axis]);
  return [Math.min(...values), Math.max(...values)];
});

// A point beyond the edge of the map that is nearest to a hex.
function offMap(hex, reach) {
  const [x, y] = center(hex);
  const [[west, east], [north, south]] = EXTENT;
  const ways = [[x - west, -1, 0], [east - x, 1, 0], [y - north, 0, -1], [south - y, 0, 1]];
  const [, dx, dy] = ways.reduce((best, way) => (way[0] < best[0] ? way : best));
  return [x + dx * reach, y + dy * reach];
}

// The table after an event: each unit, each hex that has changed, and where units were lost.
function positionAt(at) {
  const position = { units: new Map(), ground: new Map(), wrecks: [], exits: [] };
  for (const frame of frames.slice(0, at + 1)) {
    for (const [name, unit] of frame.units ?? []) {
      const hex = position.units.get(name)?.hex;
      if (hex && unit.status === "destroyed") position.wrecks.push({ hex, name });
      position.units.set(name, unit);
    }
    for (const [hex, state] of frame.ground ?? []) position.ground.set(hex, state);
    if (frame.exit) position.exits.push(frame.exit);
  }
  return position;
}
