// The map: terrain, roads and hexsides, with what play has done to them.

const LAYERS = "terrain zones lines numbers works wrecks trails counters mines marks".split(" ");
const layers = Object.fromEntries(LAYERS.map((id) => [id, svg("g", { id })]));
show(byId("map"), Object.values(layers));

const scatter = (spots, shape) => spots.map(([x, y]) => `M${x} ${y}${shape}`).join("");
const SPOTS = [[-29, 0], [-14, 24], [0, -5], [15, 24], [29, 0]];
const PUFFS = [[-27, 0], [-14, 22], [14, 22], [27, 0], [14, -20], [-14, -20], [0, 0]];
const TREES = ["trees", scatter(SPOTS, "m0-12l9 19h-18z")];
const HOUSES = ["houses", scatter(SPOTS, "m-8 8v-11l8-7 8 7v11z")];
const STAKES = "m-7-7l14 14m0-14l-14 14m7-16v18";
const DECOR = {
  forest: TREES,
  "damaged-forest": TREES,
  town: HOUSES,
  "damaged-town": HOUSES,
  marsh: ["reeds", scatter(SPOTS, "m-8 5h16")],
  "drifting-sand": ["reeds", scatter([[-28, 2], [2, 20]], "q12-14 24 0")],
  swamp: ["reeds", scatter(SPOTS, "m-8 5h16m-8 0v-11m0 11l-6-8m6 8l6-8")],
  rubble: ["stones", scatter(SPOTS, "m-7 4l3-8 6 2 4 7z")],
  water: ["waves", scatter([[-28, 0], [2, 18]], "q6-6 12 0t12 0")],
  obstacle: ["stakes", scatter(SPOTS, STAKES)],
  crater: ["pit", "M-25 7a25 25 0 1 0 50 0a25 25 0 1 0-50 0"],
};

function terrainTile(terrain) {
  const [name, d] = DECOR[terrain] ?? DECOR[scene.map.own_terrain[terrain]?.based_on] ?? [];
  return [
    svg("polygon", { class: "hex", points: CORNERS.join(" "), fill: colors.terrain[terrain] }),
    name && svg("g", { class: terrain }, svg("path", { class: name, d })),
  ];
}

const tiles = new Map(
  HEXES.map((hex) => {
    const [x, y] = center(hex);
    const tile = svg("g", { "data-hex": hex, transform: shift([x, y]) });
    return [hex, { tile, number: svg("text", { x, y: y - 33 }, hex) }];
  }),
);
show(layers.terrain, [...tiles.values()].map(({ tile }) => tile));
show(layers.numbers, [...tiles.values()].map(({ number }) => number));

function drawTerrain(ground) {
  for (const [hex, { tile, number }] of tiles) {
    const terrain = ground.get(hex)?.terrain ?? scene.map.terrain[hex];
    if (tile.dataset.terrain === terrain) continue;
    tile.dataset.terrain = terrain;
    number.setAttribute("class", terrain === "crater" ? "number light" : "number");
    show(tile, terrainTile(terrain));
  }
}

function stroke(style, points, gone = false) {
  const classes = style === "rail" ? ["ties", "rail"] : [style];
  return classes.map((name) =>
    svg("polyline", { class: gone ? `${name} gone` : name, points: points.join(" ") }),
  );
}

const cross = ([x, y], size, attributes) =>
  svg("path", {
    d: `M${x - size} ${y - size}l${2 * size} ${2 * size}m0 ${-2 * size}l${-2 * size} ${2 * size}`,
    ...attributes,
  });

function links(style, pairs, ends, ground) {
  const inside = pairs.map(([a, b]) => {
    const broken = style !== "ramp" && ground.get(a)?.broken.includes(b);
    const points = [center(a), center(b)];
    const bridgeDown = broken && !ground.get(a).cut && !ground.get(b).cut;
    return [stroke(style, points, broken), bridgeDown && cross(between(...points, 0.5), 9, { class: "break" })];
  });
  return [inside, ends.map((hex) => stroke(style, [center(hex), offMap(hex, 52)], ground.get(hex)?.cut))];
}

function outline(hexes, style = "region") {
  const inside = hexes.map(center);
  return inside.flatMap((here) =>
    [30, 90, 150, 210, 270, 330]
      .map((degrees) => polar(HEIGHT, degrees).map((d, k) => d + here[k]))
      .filter((there) => !inside.some((other) => distance(other, there) < 1))
      .map((there) => stroke(style, hexside(here, there))),
  );
}

// A region's name goes in the first of its hexes that is not beside another name.
const named = [];
const REGIONS = Object.entries(scene.regions)
  .filter(([, hexes]) => hexes.length)
  .map(([name, hexes]) => {
    const isClear = (spot) => named.every((other) => distance(other, spot) > 1.5 * HEIGHT);
    const [x, y] = hexes.map(center).find(isClear) ?? center(hexes[0]);
    named.push([x, y]);
    return [outline(hexes), svg("text", { class: "region-name", x, y: y + 28 }, name)];
  });

// A line at each step of height, and ground that darkens as it rises.
const HEIGHTS = Object.entries(scene.map.elevation ?? {});
const CONTOURS = [...new Set(HEIGHTS.map(([, steps]) => steps))].map((level) => {
  const above = HEIGHTS.filter(([, steps]) => steps >= level).map(([hex]) => hex);
  return [above.map((hex) => hexagon(hex, { class: "upland", opacity: 0.12 })), outline(above, "contour")];
});

function drawLines(ground) {
  const { streams, ridges, roads, rails, ramps, road_ends, rail_ends } = scene.map;
  const along = ([a, b]) => hexside(center(a), center(b));
  show(layers.lines, [
    CONTOURS,
    streams.map((pair) => stroke("stream", along(pair), ground.get(pair[0])?.bridged.includes(pair[1]))),
    ridges.map((pair) => stroke("ridge", along(pair), ground.get(pair[0])?.levelled.includes(pair[1]))),
    links("road", roads, road_ends, ground),
    links("rail", rails, rail_ends, ground),
    links("ramp", ramps, [], ground),
    REGIONS,
  ]);
}

function mineMark(mines, found, side, spot) {
  const own = mines.filter(([owner]) => owner === side);
  const letter = own.every(([, onRoad]) => onRoad) ? "R" : "M";
  const attributes = { class: found.includes(side) ? "mine found" : "mine", style: tint(side) };
  return svg(
    "g",
    { ...attributes, transform: shift(spot) },
    svg("circle", { r: 10 }),
    svg("text", {}, own.length > 1 ? letter + own.length : letter),
  );
}

// In the middle of an empty hex, and otherwise in a corner.
function minesIn({ mines, found = [] }, occupied) {
  const spot = (place) => (occupied ? [-29, place * 19 - 29] : [0, place * 21]);
  const owners = [...new Set(mines.map(([owner]) => owner))];
  return owners.map((side, place) => mineMark(mines, found, side, spot(place)));
}

// Of area fire that is on its way.
const markersIn = ({ markers = [] }) =>
  markers.map(([side, isReal], k) =>
    svg("circle", { class: isReal ? "marker real" : "marker", style: tint(side), r: 40 - 7 * Math.min(k, 4) }),
  );

const FACTORY = "M-24 20v-22l13 9v-9l13 9v-9l13 9v-27h9v40z";

function worksIn({ cut, trench, revetment, smoke, obstacle, factory }) {
  const yard = { class: "works-yard", points: CORNERS.join(" "), transform: "scale(.92)" };
  return [
    factory && svg("g", { style: tint(factory) }, svg("polygon", yard), svg("path", { class: "factory", d: FACTORY })),
    obstacle && svg("path", { class: "stakes hidden", style: tint(obstacle), d: scatter(SPOTS, STAKES) }),
    smoke && svg("path", { class: "smoke", d: scatter(PUFFS, "m-21 0a21 21 0 1 0 42 0a21 21 0 1 0-42 0") }),
    cut && cross([0, 0], 11, { class: "break" }),
    trench && svg("path", { class: "trench", d: `M-24 35${"l6 6l6-6".repeat(4)}` }),
    revetment && svg("polygon", { class: "revetment", points: CORNERS.join(" "), transform: "scale(.9)" }),
  ];
}

// Where each side may set up or enter, which matters only until play begins.
const ZONES = Object.entries(scene.sides).map(([side, { setup, enter }]) =>
  [...new Set([...setup, ...enter.flat()])].map((hex) => hexagon(hex, { class: "zone", style: tint(side) })),
);

// Where a route ends, from the moment that it is picked.
const EXITS = new Map(
  frames.filter(({ exit }) => exit).map(({ exit }) => {
    const [x, y] = center(exit.hexes[Math.floor(exit.hexes.length / 2)]);
    const name = svg("text", { class: "exit-name", x, y: y + 28 }, "exit");
    return [exit, svg("g", { style: tint(exit.side) }, outline(exit.hexes, "exit"), name)];
  }),
);

let drawnGround = null;

const inHex = (hex, parts) => svg("g", { "data-hex": hex, transform: shift(center(hex)) }, parts);

function drawBoard({ units, ground, wrecks, exits }, frame) {
  const signature = JSON.stringify([...ground]);
  if (signature !== drawnGround) {
    drawnGround = signature;
    drawTerrain(ground);
    drawLines(ground);
    show(layers.works, [...ground].map(([hex, state]) => inHex(hex, worksIn(state))));
  }
  const occupied = new Set([...units.values()].map(({ hex }) => hex));
  show(layers.mines, [...ground].map(([hex, state]) => inHex(hex, [minesIn(state, occupied.has(hex)), markersIn(state)])));
  show(layers.zones, [frame.side || !hasSetUp ? [] : ZONES, exits.map((exit) => EXITS.get(exit))]);
  const spot = ({ hex }, k) => polar(20, k * 137).map((d, axis) => d + center(hex)[axis]);
  show(layers.wrecks, wrecks.map((w, k) => cross(spot(w, k), 6, { class: "wreck", style: tint(sideOf(w.name)) })));
}
