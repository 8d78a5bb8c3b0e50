// Steps through the game, by key, button, slider, search or a click on the log.

let now = 0;
let position = null;
let pointedAt = null;
let pinned = null; // the hex whose list stays open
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
  drawChances(now);
  drawMatches(now);
  byId("jump").value = MOMENTS.includes(now) ? now : "";
  follow(now, position);
  inspect(pointedAt);
}

// The list stands in the corner away from its hex.
function inspect(hex) {
  pointedAt = hex;
  drawInspector(position, pinned ?? hex, frames[now]);
  const [x, y] = shareOfView(pinned ?? hex ?? frames[now].hex ?? HEXES[0]);
  byId("inspector").classList.toggle("low", y < 0.5 || x < 0.5);
  byId("inspector").classList.toggle("right", x < 0.5);
  byId("inspector").classList.toggle("pinned", pinned !== null);
}

function pin(hex) {
  pinned = hex;
  inspect(null);
}

function pause() {
  clearTimeout(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function go(at) {
  pause();
  draw(at);
  keepInAddress(now);
}

function tick() {
  draw(now + 1);
  keepInAddress(now);
  if (now === LAST) pause();
  else timer = setTimeout(tick, Number(byId("speed").value));
}

// The last event of each step, or of each turn.
const endsOf = (key) => [...frames.keys()].filter((at) => frames[at][key] !== frames[at + 1]?.[key]);
const onTo = (key) => go(endsOf(key).find((at) => at > now) ?? LAST);
const backTo = (key) => go(endsOf(key).findLast((at) => at < now) ?? 0);
const SET_UP = endsOf("turn")[0];

// The turning points and the notable events, in order.
const MOMENTS = [...byId("jump").querySelectorAll("optgroup option")].map(({ value }) => Number(value)).sort((a, b) => a - b);
// These two go round from one end of a list of events to the other.
const nextOf = (events) => go(events.find((at) => at > now) ?? events[0] ?? now);
const previousOf = (events) => go(events.findLast((at) => at < now) ?? events.at(-1) ?? now);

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
  "moment-back": [() => previousOf(MOMENTS), "p", "P"],
  "moment-on": [() => nextOf(MOMENTS), "n", "N"],
  find: [() => byId("search").focus(), "/"],
  "match-back": [() => previousOf(matches)],
  "match-on": [() => nextOf(matches)],
  "close-inspector": [() => pin(null), "Escape"],
  "open-key": [() => byId("key").showModal(), "?"],
  "open-why": [() => byId("why").showModal()],
};
const KEYS = new Map();
for (const [id, [action, ...keys]] of Object.entries(ACTIONS)) {
  byId(id)?.addEventListener("click", action);
  for (const key of keys) KEYS.set(key, action);
}

document.addEventListener("keydown", (event) => {
  const action = (event.shiftKey && KEYS.get(`Shift ${event.key}`)) || KEYS.get(event.key);
  const elsewhere = document.querySelector("dialog[open]") || event.target.matches?.("select, #search");
  if (!action || elsewhere || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});

// A form would close a dialog with no script, but a sandboxed frame blocks forms.
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener("click", ({ target }) => {
    if (target === dialog || target.matches(".close")) dialog.close();
  });
}

byId("speed").addEventListener("change", (event) => event.target.blur());
byId("jump").addEventListener("change", ({ target }) => {
  const chosen = target.selectedIndex;
  if (target.value) go(Number(target.value));
  target.selectedIndex = chosen; // two moments may be at one event
  target.blur();
});
byId("search").addEventListener("input", ({ target }) => {
  findLines(target.value);
  drawMatches(now);
});
byId("search").addEventListener("keydown", ({ key, shiftKey, target }) => {
  if (key === "Enter") (shiftKey ? previousOf : nextOf)(matches);
  if (key === "Escape") target.blur();
});
byId("chart")?.addEventListener("click", (event) => go(Number(event.target.dataset.at ?? eventUnderGraph(event))));
byId("slider").addEventListener("input", (event) => go(Number(event.target.value)));
byId("log").addEventListener("click", (event) => {
  if (event.target.dataset.at) go(Number(event.target.dataset.at));
});

// A finger cannot hover, so a tap opens a hex's list until it is closed. So does a click.
view.addEventListener("pointermove", (event) => event.pointerType === "mouse" && inspect(hexUnder(event)));
view.addEventListener("pointerleave", () => inspect(null));
view.addEventListener("click", (event) => {
  if (dragged < 5) pin(hexUnder(event) === pinned ? null : hexUnder(event));
});

window.addEventListener("hashchange", () => go(linkedEvent() ?? SET_UP));
new ResizeObserver(() => zoom(wanted)).observe(byId("table"));

drawSymbols();
drawChanceGraph();
draw(linkedEvent() ?? SET_UP);
