// Stepping through the events. Moment n is the table just after event n.
const byId = (id) => document.getElementById(id);
const log = document.querySelector("#story .log"), lines = [...log.children];
const last = data.changes.length - 1, ways = departures();
const LAYERS = ["terrain", "zone", "objective", "fallen", "mine", "helicopter", "token", "plant", "figure", "marker", "cloud", "flare", "marks"];
const layers = Object.fromEntries(LAYERS.map((name) => [name, svg("g", { id: `layer-${name}` })]));

// A step by turn or by activation ends just before the next one begins, with its marks in view.
const ends = (starts) => [0, ...starts.map((start) => start - 1), last];
const STOPS = {
  event: data.changes.map((_, number) => number),
  unit: ends(data.activations),
  turn: ends(data.turns),
};
const deployed = STOPS.turn[1];
const shown = STOPS.event.filter((n) => n === last || data.marks[n] || Object.keys(data.changes[n]).length);

let things = [], nodes = [], moment = -1, timer = null;

function html(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

function advance(to) {
  if (to < moment) {
    nodes.forEach((node) => node.remove());
    [things, nodes, moment] = [[], [], -1];
  }
  const changed = new Set();
  while (moment < to) {
    for (const [number, change] of Object.entries(data.changes[++moment])) {
      things[number] = Object.assign(things[number] ?? {}, change);
      changed.add(number);
    }
  }
  for (const number of changed) {
    const thing = things[number];
    nodes[number]?.remove();
    if (thing.gone && thing.what !== "figure") continue;
    nodes[number] = drawThing(thing);
    layers[thing.gone ? "fallen" : thing.what].append(nodes[number]);
  }
}

function showMarks() {
  const marks = [], actor = things[data.actors[moment]];
  const since = Math.max(deployed, ...data.activations.filter((start) => start <= moment).slice(-1));
  for (let n = since; n <= moment; n++) {
    if (data.marks[n]) marks.push(drawMark(data.marks[n], n === moment ? 1 : 0.6));
  }
  if (actor && moment > deployed) marks.push(disc(1, pen(INK, 0.12), actor.x, -actor.y));
  layers.marks.replaceChildren(...marks);
}

function showLosses() {
  const head = html("tr", "", html("th", "", word("side")), ...["on the table", ...ways].map((way) => html("th", "number", word(way))));
  const rows = data.sides.map(({ name }, side) => {
    const figures = things.filter((thing) => thing.what === "figure" && thing.side === side);
    const counts = ["", ...ways].map((way) => figures.filter(({ gone }) => gone === way).length);
    return html("tr", "", html("td", "", sample({ side }), word(name)), ...counts.map((count) => html("td", "number", count)));
  });
  byId("losses").replaceChildren(head, ...rows);
}

function show(to) {
  lines[moment]?.classList.remove("current");
  advance(Math.min(Math.max(to, 0), last));
  showMarks();
  showLosses();
  const line = lines[moment], turn = data.turns.filter((start) => start <= moment).length;
  line.classList.add("current");
  const when = turn ? say("turn_of", { turn, turns: data.turns.length }) : word("Set-up");
  byId("when").textContent = say("moment", { when, n: moment, last });
  byId("said").textContent = line.textContent;
  byId("slider").value = moment;
  log.scrollTop = line.offsetTop - 0.7 * log.clientHeight; // scrollIntoView would move the page too
}

function pause() {
  clearTimeout(timer);
  timer = null;
  byId("play").textContent = word("Play");
}

// Not at every frame or drag of the slider: browsers limit how often an address may change.
function remember() {
  history.replaceState(null, "", `#event=${moment}`);
}

function go(to) {
  pause();
  show(to);
  remember();
}

function step(by, forward) {
  go((forward ? STOPS[by].find((n) => n > moment) : STOPS[by].filter((n) => n < moment).pop()) ?? moment);
}

// Playing passes over the rolls that change nothing on the table.
function tick() {
  show(shown.find((n) => n > moment));
  if (moment === last) go(last);
  else timer = setTimeout(tick, 1000 / byId("speed").value);
}

function toggle() {
  if (timer !== null) return go(moment);
  if (moment === last || moment < deployed) show(deployed);
  if (moment === last) return;
  byId("play").textContent = word("Pause");
  tick();
}

function follow() {
  const [, name, number] = location.hash.match(/^#(event|turn)=(\d+)$/) ?? [];
  pause();
  if (name === "event") show(Number(number));
  else if (name === "turn") show(data.turns[Math.max(number - 1, 0)] ?? last);
  else show(location.hash === "#end" ? last : deployed);
}

function press(event) {
  const by = event.shiftKey ? "unit" : "event";
  const action = {
    " ": toggle,
    ArrowLeft: () => step(by, false),
    ArrowRight: () => step(by, true),
    PageUp: () => step("turn", false),
    PageDown: () => step("turn", true),
    Home: () => go(deployed),
    End: () => go(last),
  }[event.key];
  const taken = event.target.matches?.(event.key === " " ? "select, button" : "select");
  if (!action || taken || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  action();
}

drawTable();
layers.marks.setAttribute("pointer-events", "none");
table.append(...Object.values(layers));
byId("legend").append(...legend().map((entry) => html("li", "", ...entry)));
for (const by of Object.keys(STOPS)) {
  byId(`${by}-back`).onclick = () => step(by, false);
  byId(`${by}-on`).onclick = () => step(by, true);
}
byId("play").onclick = toggle;
// After a click, Space must play rather than press the same button again.
byId("controls").onclick = (event) => event.detail && event.target.closest("button")?.blur();
byId("slider").oninput = (event) => {
  pause();
  show(event.target.valueAsNumber);
};
byId("slider").onchange = remember;
log.onclick = (event) => lines.includes(event.target) && go(lines.indexOf(event.target));
table.onclick = (event) => {
  const title = event.target.closest("#table > g > g")?.querySelector("title");
  byId("said").textContent = (title ?? lines[moment]).textContent;
};
addEventListener("keydown", press);
addEventListener("hashchange", follow);
follow();
