// Moving through the game. The game's own script has defined `scene`:
//   layers, layer(thing)    the layers' names, from the bottom up; and a thing's, if it shows
//   backdrop()              the nodes that lie under everything
//   draw(thing), describe(thing), mark(mark)
//   highlight(body, member)  the nodes that pick out a member's things
//   badge(side), strength(things, side), legend()
//   smallCards              whether four scores fit side by side
//   closeUp                 how many units of the drawing to show across a small screen
const embedded = window !== top;
const turnStarts = data.turns.map(([start]) => start), stepStarts = data.steps.map(([start]) => start);
const opening = Math.max((turnStarts[0] ?? 1) - 1, 0); // everyone is in place
let moment = 0, followed = null, timer = null;

// A step by turn or by member ends just before the next one begins, with its marks in view.
function stops(by) {
  const concerns = (n) => followed === null || data.concerned[n].includes(followed);
  if (by === "event") return lines.map((_, n) => n).filter(concerns);
  if (by === "beat") return [...data.beats.filter(concerns), last];
  if (by === "turn") return [0, ...turnStarts.map((start) => start - 1), last];
  const ends = data.steps.map(([, member], n) => [(stepStarts[n + 1] ?? last + 1) - 1, member]);
  const own = ends.filter(([, member]) => followed === null || member === followed);
  return [opening, ...own.map(([end]) => end), last];
}

function show(to) {
  moment = Math.min(Math.max(to, 0), last);
  const [since, actor] = (moment > opening && latest(data.steps, moment)) || [moment, null];
  const acting = moment === last ? null : actor, turn = turnAt(moment), watched = followed ?? acting;
  reach(moment);
  drawThings(followed);
  drawMarks(since, moment, followed);
  const body = bodyOf(watched);
  layers.tags.replaceChildren(...(body.length ? scene.highlight(body, watched) : []));
  showScores(moment);
  showLists(moment);
  const when = turn ? fill(data.words.turn_of, { turn, turns: data.turns.at(-1)[1] }) : data.words.set_up;
  byId("when").textContent = moment === last ? data.words.over : when;
  byId("acting").textContent = acting === null ? "" : [latest(data.phases, moment)?.[1], withRole(acting, moment)].filter(Boolean).join(" · ");
  const said = moment === last && data.ending ? data.ending : lines[moment].textContent;
  byId("said").textContent = moment === opening ? "" : said;
  byId("following").textContent = followed === null ? "" : withRole(followed, moment);
  byId("slider").value = moment;
  const mark = data.marks[moment], centre = followed === null && mark ? placeOf(mark) : middleOf(watched);
  if (centre) keepInView(centre);
}

function pause() {
  clearTimeout(timer);
  timer = null;
  table.style.removeProperty("--beat");
  byId("play").textContent = data.words.play;
}

// Not at every frame or drag of the slider: browsers limit how often an address may change.
function remember() {
  if (!embedded) history.replaceState(null, "", `#event=${moment}` + (followed === null ? "" : `&follow=${followed}`));
}

function go(to) {
  pause();
  show(to);
  remember();
}

function step(by, forward) {
  go((forward ? stops(by).find((n) => n > moment) : stops(by).findLast((n) => n < moment)) ?? moment);
}

function tick() {
  const beat = byId("speed").value * data.pace;
  table.style.setProperty("--beat", `${Math.min(beat, 500)}ms`);
  show(stops("beat").find((n) => n > moment));
  if (moment === last) go(last);
  else timer = setTimeout(tick, beat);
}

function toggle() {
  if (timer !== null) return go(moment);
  if (moment === last || moment < opening) show(opening);
  if (moment === last) return;
  byId("play").textContent = data.words.pause;
  tick();
}

function follow(member) {
  followed = member;
  showFollowed(member);
  show(moment);
  const centre = middleOf(member), across = table.getBoundingClientRect().width;
  if (!centre) return;
  if (across < 560 && camera.zoom === 1) zoomBy(across / scale() / scene.closeUp);
  keepInView(centre, true);
}

function choose(member) {
  follow(member === followed ? null : member);
  remember();
}

function readAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const number = (name) => (/^\d+$/.test(asked.get(name)) ? Number(asked.get(name)) : null);
  const ofTurn = number("turn") === null ? null : (data.turns.find(([, turn]) => turn >= number("turn"))?.[0] ?? last);
  pause();
  moment = number("event") ?? ofTurn ?? (asked.has("end") ? last : opening);
  follow(data.cast[number("follow")] ? number("follow") : null);
}

function press(event) {
  const by = event.shiftKey ? "unit" : "event";
  const action = {
    " ": toggle,
    ArrowLeft: () => step(by, false),
    ArrowRight: () => step(by, true),
    PageUp: () => step("turn", false),
    PageDown: () => step("turn", true),
    Home: () => go(opening),
    End: () => go(last),
    Escape: () => choose(null),
    "+": () => byId("zoom-in").click(),
    "-": () => byId("zoom-out").click(),
  }[event.key];
  const taken = event.target.matches?.(event.key === " " ? "select, button" : "select");
  if (!action || taken || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  action();
}

function onButton(id, action) {
  byId(id).addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (button) action(button, event);
  });
}

document.documentElement.classList.toggle("embedded", embedded);
if (window.frameElement) {
  const fit = () => (frameElement.style.height = `${Math.ceil(document.body.offsetHeight) + 8}px`);
  new ResizeObserver(fit).observe(document.body);
}
setUpStage();
setUpPanels();
for (const by of ["event", "unit", "turn"]) {
  byId(`${by}-back`).onclick = () => step(by, false);
  byId(`${by}-on`).onclick = () => step(by, true);
}
byId("play").onclick = toggle;
byId("following").onclick = () => choose(null);
byId("slider").oninput = (event) => {
  pause();
  show(event.target.valueAsNumber);
};
byId("slider").onchange = remember;
byId("journal").onclick = (event) => lines.includes(event.target) && go(lines.indexOf(event.target));
// After a click, Space must play rather than press the same button again.
onButton("player", (button, event) => event.detail && button.blur());
onButton("tabs", (tab) => {
  openTab(tab);
  showLists(moment);
});
onButton("cast", (button) => {
  choose(Number(button.value));
  byId("stage").scrollIntoView({ block: "nearest", behavior: "smooth" });
});
onButton("moments", (button) => go(Number(button.value)));
table.onclick = (event) => {
  const thing = things[event.target.closest(".thing")?.dataset.number];
  if (dragged > TAP || !thing) return;
  if ((thing.member ?? followed) !== followed) choose(thing.member);
  byId("said").textContent = scene.describe(thing);
};
addEventListener("keydown", press);
addEventListener("hashchange", readAddress);
aim(false);
readAddress();
