// The score, the timeline and the lists beside the drawing.
const last = data.changes.length - 1;
const lines = [...document.querySelectorAll("#journal .log > div")];

// Of entries that start with their moment, the last one so far that `test` accepts.
const latest = (entries, moment, test = () => true) => entries.findLast((entry) => entry[0] <= moment && test(entry));
const turnAt = (moment) => latest(data.turns, moment)?.[1];

function inColour(node, side) {
  node.style.setProperty("--side", data.sides[side].ink);
  return node;
}

function withRole(member, moment) {
  const role = latest(data.roles, moment, (entry) => entry[1] === member)?.[2];
  return [data.cast[member].name, role && fill(data.words.role, { role })].filter(Boolean).join(" · ");
}

function card({ name }, side, moment) {
  const own = (entry) => entry[1] === side, scores = new Map();
  for (const [at, , measure, points] of data.scores.filter(own)) {
    if (at <= moment || !scores.has(measure)) scores.set(measure, at <= moment ? points : "–");
  }
  const first = moment === last ? data.winner : latest(data.leads, moment)?.[1];
  const lead = first === side && (moment === last ? data.words.wins : data.words.ahead);
  const plan = latest(data.plans, moment, own)?.[2], { share, said } = scene.strength(things, side);
  const bar = html("div", "");
  bar.style.width = `${100 * share}%`;
  return inColour(html("div", "card",
    html("header", "", scene.badge(side), name, html("span", "lead", lead)),
    ...[...scores].map(([measure, points]) => html("div", "score", html("span", "", measure), html("b", "", points))),
    html("div", "strength", bar),
    html("small", "count", said),
    data.plans.some(own) && html("small", "plan", plan ? fill(data.words.plan, { plan }) : "\u00a0")), side);
}

function showScores(moment) {
  byId("scores").replaceChildren(...data.sides.map((team, side) => card(team, side, moment)));
}

function showLists(moment) {
  document.querySelector("#journal .current")?.classList.remove("current");
  lines[moment].classList.add("current");
  const reachedKey = latest(data.key_moments, moment)?.[0];
  for (const button of byId("moments").querySelectorAll("button")) {
    button.classList.toggle("later", Number(button.value) > moment);
    button.classList.toggle("current", Number(button.value) === reachedKey);
  }
  // scrollIntoView would move the page too.
  const panel = document.querySelector("#story > :not([hidden]):is(#journal, #moments)"), row = panel?.querySelector(".current");
  if (row && !row.hidden) panel.scrollTop = row.offsetTop - 0.6 * panel.clientHeight;
}

function showFollowed(followed) {
  const headings = new Set(data.turns.map(([start]) => start));
  lines.forEach((line, n) => (line.hidden = followed !== null && !headings.has(n) && !data.concerned[n].includes(followed)));
  for (const button of byId("cast").querySelectorAll("button")) button.setAttribute("aria-pressed", Number(button.value) === followed);
  byId("following").hidden = followed === null;
}

function stretch(className, entries, paint) {
  entries.forEach(([start, value], n) => {
    const node = byId("band").appendChild(html("div", className));
    const share = ((entries[n + 1]?.[0] ?? last) - start) / last;
    Object.assign(node.style, { left: `${(100 * start) / last}%`, width: `${100 * share}%` });
    paint(node, value, share);
  });
}

function setUpPanels() {
  const button = (value, ...children) => Object.assign(html("button", "", ...children), { value });
  byId("scores").classList.toggle("small", Boolean(scene.smallCards));
  stretch("led", data.leads, (node, side) => (node.style.background = data.sides[side]?.ink ?? ""));
  stretch("turn", data.turns, (node, turn, share) => share > 0.012 * String(turn).length + 0.015 && node.append(turn));
  byId("legend").append(...scene.legend().map((entry) => html("li", "", ...entry)));
  data.cast.forEach(({ name, side, made_of, did }, member) => {
    const parts = [html("strong", "", name), " ", html("small", "", made_of), html("span", "did", did)];
    byId("cast").append(inColour(button(member, ...parts), side));
  });
  let turn = null;
  for (const [moment, said] of data.key_moments) {
    if (turn !== turnAt(moment)) {
      turn = turnAt(moment);
      byId("moments").append(html("h3", "", turn ? fill(data.words.turn, { turn }) : data.words.set_up));
    }
    byId("moments").append(button(moment, said));
  }
}

function openTab(chosen) {
  for (const tab of byId("tabs").children) {
    tab.setAttribute("aria-selected", tab === chosen);
    byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
}
