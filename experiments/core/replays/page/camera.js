// Zooms and drags the map, and keeps the action in sight.

const MARGIN = 85;
// The least scale at which counters can be read. Stacks need more.
const LEGIBLE = scene.rules.stacking > 1 ? 0.86 : 0.6;
const ORIGIN = EXTENT.map(([low]) => low - MARGIN);
const SIZE = EXTENT.map(([low, high]) => high - low + 2 * MARGIN);
const view = byId("view");
let scale = 1;
let wanted = "auto"; // or "whole", or a scale
let settingUp = false; // until play begins, "auto" shows the whole map
let action = []; // the hexes of the event shown; the last is that of the unit that acts

byId("map").setAttribute("viewBox", [...ORIGIN, ...SIZE].join(" "));

const wholeScale = () => Math.min((view.offsetWidth - 2) / SIZE[0], (view.offsetHeight - 2) / SIZE[1]);

function chosenScale() {
  if (wanted !== "auto") return wanted === "whole" ? wholeScale() : wanted;
  const across = Math.min((view.offsetWidth - 18) / SIZE[0], 0.7);
  const nearlyFits = wholeScale() >= 0.85 * LEGIBLE;
  if (nearlyFits || settingUp) return Math.min(wholeScale(), 1.4);
  return Math.max(wholeScale(), Math.min(Math.max(across, LEGIBLE), actionScale()));
}

// Keeps the middle of the view where it is.
function resizeMap(to) {
  const middle = [view.scrollLeft + view.clientWidth / 2, view.scrollTop + view.clientHeight / 2];
  const [x, y] = middle.map((value) => (value * to) / scale);
  scale = to;
  fill(byId("map"), { width: SIZE[0] * scale, height: SIZE[1] * scale }, []);
  view.scrollTo(x - view.clientWidth / 2, y - view.clientHeight / 2);
}

function zoom(to) {
  if (wholeScale() <= 0) return; // in a frame that is not laid out yet
  wanted = to;
  if (chosenScale() !== scale || !byId("map").hasAttribute("width")) resizeMap(chosenScale());
  scrollToAction();
}

const zoomBy = (factor) => zoom(Math.min(2.5, Math.max(wholeScale(), scale * factor)));
const toggleFit = () => zoom(scale > wholeScale() ? "whole" : Math.max(LEGIBLE, 1.25 * scale));

const PADDING = 1.2 * MARGIN;

// The largest scale at which the action is all in sight.
function actionScale() {
  const room = [view.offsetWidth - 18, view.offsetHeight - 18];
  const spans = room.map((_, axis) => action.map((hex) => center(hex)[axis])).map((all) => Math.max(...all) - Math.min(...all));
  return action.length ? Math.min(...spans.map((span, axis) => room[axis] / (span + 2 * PADDING))) : Infinity;
}

// Scrolls only if some of the action is out of sight. If it cannot all fit, the unit that acts wins.
function scrollToAction() {
  if (!action.length) return;
  const ways = [["scrollLeft", view.clientWidth], ["scrollTop", view.clientHeight]];
  ways.forEach(([scroll, room], axis) => {
    const places = action.map((hex) => (center(hex)[axis] - ORIGIN[axis]) * scale);
    const [low, high] = [Math.min(...places) - PADDING * scale, Math.max(...places) + PADDING * scale];
    if (low >= view[scroll] - 1 && high <= view[scroll] + room + 1) return;
    view[scroll] = (high - low > room + 1 ? places.at(-1) : (low + high) / 2) - room / 2;
  });
}

// An event that is in no hex, such as a trigger's, keeps the view on the last one that was.
function follow(at, { units }) {
  const frame = frames.slice(0, at + 1).findLast(({ hex }) => hex) ?? frames[at];
  action = [...frame.arrows.flatMap(({ path }) => path), frame.hex, units.get(frame.actor)?.hex].filter(Boolean);
  settingUp = !frames[at].side;
  zoom(wanted);
}

let dragged = 0; // pixels, since the button went down
view.addEventListener("pointerdown", () => (dragged = 0));
view.addEventListener("pointermove", (event) => {
  if (event.pointerType === "mouse" && event.buttons === 1 && event.target !== view) {
    view.scrollBy(-event.movementX, -event.movementY);
    dragged += Math.hypot(event.movementX, event.movementY);
  }
});

// How far across and down the view a hex is, from 0 to 1.
function shareOfView(hex) {
  const [map, box] = [byId("map"), view].map((element) => element.getBoundingClientRect());
  const [x, y] = center(hex).map((value, axis) => (value - ORIGIN[axis]) * scale);
  return [(map.left + x - box.left) / box.width, (map.top + y - box.top) / box.height];
}

function hexUnder(event) {
  const box = byId("map").getBoundingClientRect();
  const point = [event.clientX - box.left, event.clientY - box.top].map((d, k) => d / scale + ORIGIN[k]);
  const gap = (hex) => distance(center(hex), point);
  const nearest = HEXES.reduce((best, hex) => (gap(hex) < gap(best) ? hex : best));
  return gap(nearest) <= RADIUS ? nearest : null;
}
