// The counters: a group of squads is one, and a stack is laid out so that each shows.

const ICONS = {
  squad: "M0-8a2.6 2.6 0 1 0 .1 0zM-3-2h6v5h-1v5h-4v-5h-1z",
  tank: "M-16 1h30l-4 6h-22zM-9-5h13v2h15v2h-15v1h-13z",
  hover: "M-17 7q0-5 5-5h24q5 0 5 5zM-13-7h4l4 4h12l6 4h-26z",
  gun: "M-12 7l4-8h8l4 8zM-5-2l20-7 1 2-19 8z",
  truck: "M-15-6h19v10h-19zM6-3h6l4 4v3h-10zM-12 5h6v3h-6zM7 5h6v3h-6z",
  ogre: "M-16 2h36l-4 6h-28zM-13-3h10v-4h-2v-3h7v3h-2v4h9v1h11v2h-9v1h-24z",
  building: "M-15 7v-9h8v-6h14v6h8v9z",
  boat: "M-17-1h27l8-6v6l-6 8h-26zM-15-7h7v5h-7z",
  helicopter: "M-14-8h30v2h-14v2q9 1 9 8h-16l-13-5v-5l3 3 15 0v-3h-14zM-6 6h18v2h-18z",
  plane: "M-17-2l-2-6h3l6 5h8l-4-6h4l9 6h8l4 2-4 2h-8l-9 7h-4l4-7h-14z",
  pack: "M-10-6h20v5h-20zM-10 1h20v5h-20z",
};

function iconOf(kind) {
  if (kind.fly_low) return kind.fly_least ? ICONS.plane : ICONS.helicopter;
  if (kind.post) return ICONS.building;
  if (kind.category !== "vehicle") return ICONS[kind.category];
  if (kind.truck || kind.mode === "wheeled") return ICONS.truck;
  if (kind.mode === "boat") return ICONS.boat;
  return kind.move === 0 ? ICONS.gun : kind.mode === "hover" ? ICONS.hover : ICONS.tank;
}

const total = (members, read) => members.reduce((sum, [, unit]) => sum + read(kindOf(unit), unit), 0);

// Each state is a class, a badge and a word.
function statesOf(unit) {
  return [
    unit.disabled && ["disabled", "D", "disabled"],
    (unit.stuck || unit.cannot.includes("move")) && ["stuck", "S", "stuck"],
    unit.cannot.includes("fire") && ["muzzled", "\u2205", "cannot fire"],
    unit.dug_in && ["dug-in", "\u2293", "dug in"],
    unit.carrier && ["riding", "\u2191", `carried by ${unit.carrier}`],
    (unit.cover || kindOf(unit).category === "marker") && ["face-down", "?", "face down"],
    unit.disguised && ["disguised", "U", "unidentified"],
    unit.altitude === "nap" && ["flying", "N", "flying nap-of-earth"],
    unit.altitude === "low" && ["flying", "L", "flying at low altitude"],
    unit.altitude === "roof" && ["perched", "R", "on the roofs"],
    unit.has_mine && ["bearer", "M", "has an anti-Ogre mine"],
    unit.folded && !unit.carrier && ["folded", "F", "folded"],
  ].filter(Boolean);
}

const ruler = html("canvas").getContext("2d");
ruler.font = `bold 100px ${getComputedStyle(document.body).fontFamily}`;

// Text that is squeezed if it would not fit.
function label(text, x, y, size, room) {
  const fits = (ruler.measureText(text).width * size) / 100 <= room;
  const squeeze = fits ? {} : { textLength: room, lengthAdjust: "spacingAndGlyphs" };
  return svg("text", { x, y, "font-size": size, ...squeeze }, text);
}

const MISSILE = "M0-9l3 5v8l2 4h-10l2-4v-8z";

function icons(members, x) {
  const kind = kindOf(members[0][1]);
  if (kind.category === "marker") return [];
  if (kind.category !== "infantry") return svg("path", { class: "icon", d: iconOf(kind), transform: shift([x, 0]) });
  return members.map(([, unit], k) => {
    const transform = shift([x + (k - (members.length - 1) / 2) * 12, 0]);
    return svg("path", { class: "icon", d: unit.loaded ? MISSILE : ICONS.squad, transform });
  });
}

// A row of a stack gives up `inset` at its right to badges.
function lettering(members, { width, height }, inset) {
  const name = members[0][0] + (members.length > 1 ? `+${members.length - 1}` : "");
  const [figures, move] = figuresOf(members);
  if (height > 50) {
    const row = [icons(members, move ? -14 : 0), label(move, 20, 0, 13, 24)];
    return [label(name, 0, -19, 17, width - 8), row, label(figures, 0, 19, 18, width - 8)];
  }
  const missiles = "\u25b4".repeat(total(members, (_, unit) => Number(unit.loaded)));
  const line = (text, y, size) => label(text, -inset / 2, y, size, width - 6 - inset);
  if (height > 23) {
    const size = Math.min(15, height / 2);
    return [line(name, -0.23 * height, size), line(figures + missiles, 0.23 * height, size)];
  }
  const roomy = width > 60 && !inset;
  return line(roomy ? `${name} ${figures}${missiles}` : name, 0, Math.min(13, height - 3));
}

function counterFace(members, slot) {
  const { width, height } = slot;
  const inside = width > 60 && height < 50; // other counters wear their badges on the top edge
  const size = width > 60 ? Math.min(1, height / 26) : 0.6;
  const states = statesOf({ ...members[0][1], has_mine: members.some(([, unit]) => unit.has_mine) });
  const badges = states.map(([, letter], k) => {
    const spot = [width / 2 - (9 + 18 * k) * size, inside ? 0 : -height / 2 - 4 * size];
    const transform = `${shift(spot)} scale(${size})`;
    return svg("g", { class: "badge", transform }, svg("circle", { r: 9 }), svg("text", {}, letter));
  });
  const face = svg("rect", { class: "face", x: -width / 2, y: -height / 2, width, height, rx: 4 });
  return [face, lettering(members, slot, inside ? 16 * size * states.length : 0), badges];
}

// One counter fills its hex. More share it as rows, and over five as two columns.
function slotOf(place, count) {
  if (count === 1) return { x: 0, y: 7, width: 68, height: 60 };
  const columns = count > 5 ? 2 : 1;
  const rows = Math.ceil(count / columns);
  const pitch = Math.min(35, 82 / rows);
  const x = columns === 1 ? 0 : place < rows ? -19 : 19;
  const y = ((place % rows) - (rows - 1) / 2) * pitch + (rows === 2 ? 6 : 0);
  return { x, y, width: columns === 1 ? 70 : 37, height: pitch - 1 };
}

// By hex: its counters, each a list of [name, unit]. What is carried follows its carrier.
function stacksOf(units) {
  const covers = new Set([...units.values()].map((unit) => unit.cover));
  const groups = new Map();
  for (const [name, unit] of units) {
    const hex = unit.status === "aboard" ? units.get(unit.carrier).hex : unit.hex;
    if (hex && !covers.has(name)) groups.set(unit.group, [...(groups.get(unit.group) ?? []), [name, { ...unit, hex }]]);
  }
  const stacks = new Map();
  const add = (members) => {
    const { hex } = members[0][1];
    stacks.set(hex, [...(stacks.get(hex) ?? []), members]);
    const isCarrier = (name) => members.some(([member]) => member === name);
    for (const load of groups.values()) if (isCarrier(load[0][1].carrier)) add(load);
  };
  for (const members of groups.values()) if (!units.get(members[0][1].carrier)?.hex) add(members);
  return stacks;
}

const counterClasses = (unit) => ["counter", kindOf(unit).category, ...statesOf(unit).map(([name]) => name)];

// An element lasts while its unit is on the map, so that it slides when the unit moves.
const counters = new Map();

function drawCounter(members, slot, actors) {
  const [name, unit] = members[0];
  if (!counters.has(name)) counters.set(name, layers.counters.appendChild(svg("g")));
  const acting = members.some(([member, { cover }]) => actors.includes(member) || actors.includes(cover));
  const [x, y] = center(unit.hex);
  const attributes = {
    class: [...counterClasses(unit), acting ? "acting" : ""].join(" "),
    style: `${tint(sideOf(name))}; transform: translate(${x + slot.x}px, ${y + slot.y}px)`,
    "data-units": members.map(([member]) => member).join(" "),
    "data-hex": unit.hex,
  };
  show(fill(counters.get(name), attributes, []), counterFace(members, slot));
  return name;
}

function drawCounters({ units }, frame) {
  const drawn = [...stacksOf(units).values()].flatMap((stack) =>
    stack.map((members, place) => drawCounter(members, slotOf(place, stack.length), frame.actors)),
  );
  for (const [name, element] of counters) {
    if (drawn.includes(name)) continue;
    element.remove();
    counters.delete(name);
  }
}
