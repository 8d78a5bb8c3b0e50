// Steps through the game, by key, button, slider or a click on the log.

let now = 0;
let position = null;
let pointedAt = null;
let timer = null;

function draw(at) {
  now = Math.max(0, Math.min(LAST, at));
  position = positionAt(now);
  const frame = frames[now];
  drawBoard(position, frame);
  drawCounters(position, frame);
  drawMarks(now);
  drawForces(position);
  drawSheets(position, now);
  drawLog(now);
  byId("slider").value = now;
  byId("count").textContent = `${now} / ${LAST}`;
  setPhase(!frame.side);
  follow([...frame.arrows.flatMap(({ path }) => path), frame.hex].filter(Boolean));
  inspect(pointedAt);
}

// The list stands in the corner away from its hex.
function inspect(hex) {
  pointedAt = hex;
  drawInspector(position, hex, frames[now]);
  const [x, y] = shareOfView(hex ?? frames[now].hex ?? HEXES[0]);
  byId("inspector").classList.toggle("low", y < 0.5 || x < 0.5);
  byId("inspector").classList.toggle("right", x < 0.5);
}

function pause() {
  clearTimeout(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function go(at) {
  pause();
  draw(at);
}

function tick() {
  draw(now + 1);
  if (now === LAST) pause();
  else timer = setTimeout(tick, Number(byId("speed").value));
}

// The last event of each step, or of each turn.
const endsOf = (key) => [...frames.keys()].filter((at) => frames[at][key] !== frames[at + 1]?.[key]);
const onTo = (key) => go(endsOf(key).find((at) => at > now) ?? LAST);
const backTo = (key) => go(endsOf(key).findLast((at) => at < now) ?? 0);
const SET_UP = endsOf("turn")[0];

function togglePlay() {
  if (timer !== null) return pause();
  if (now === LAST) draw(SET_UP);
  byId("play").textContent = "Pause";
  tick();
}

// By the id of its button: what an action does, then its keys.
const ACTIONS = {
  "event-back": [() => go(now - 1), "ArrowLeft"],
  "event-on": [() => go(now + 1), "ArrowRight"],
  "step-back": [() => backTo("step"), "ArrowUp"],
  "step-on": [() => onTo("step"), "ArrowDown"],
  "turn-back": [() => backTo("turn"), "PageUp", "Shift ArrowUp"],
  "turn-on": [() => onTo("turn"), "PageDown", "Shift ArrowDown"],
  start: [() => go(0), "Home"],
  end: [() => go(LAST), "End"],
  play: [togglePlay, " "],
  "zoom-in": [() => zoomBy(1.25), "+", "="],
  "zoom-out": [() => zoomBy(0.8), "-"],
  "zoom-fit": [toggleFit, "f", "F"],
  "open-key": [() => byId("key").showModal(), "?"],
};
const KEYS = new Map();
for (const [id, [action, ...keys]] of Object.entries(ACTIONS)) {
  byId(id)?.addEventListener("click", action);
  for (const key of keys) KEYS.set(key, action);
}

document.addEventListener("keydown", (event) => {
  const action = (event.shiftKey && KEYS.get(`Shift ${event.key}`)) || KEYS.get(event.key);
  const elsewhere = byId("key").open || event.target === byId("speed");
  if (!action || elsewhere || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});

byId("speed").addEventListener("change", (event) => event.target.blur());
byId("slider").addEventListener("input", (event) => go(Number(event.target.value)));
byId("log").addEventListener("click", (event) => {
  if (event.target.dataset.at) go(Number(event.target.dataset.at));
});

view.addEventListener("pointermove", (event) => inspect(hexUnder(event)));
view.addEventListener("click", (event) => inspect(hexUnder(event)));
view.addEventListener("pointerleave", () => inspect(null));

// An address that ends in #120 opens at that event.
const linked = () => (/^#\d+$/.test(location.hash) ? Number(location.hash.slice(1)) : SET_UP);
window.addEventListener("hashchange", () => go(linked()));
new ResizeObserver(() => zoom(wanted)).observe(byId("table"));

drawSymbols();
zoom("auto");
draw(linked());
