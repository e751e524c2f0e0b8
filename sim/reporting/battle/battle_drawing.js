// Things and marks as SVG, in the table's own units. Names only ever become text nodes.
const data = JSON.parse(document.getElementById("battle-data").textContent);
const table = document.getElementById("table");
const INK = "#1c2630", RED = "#c1121f", GOLD = "#ffd60a";
const HATCHES = {
  "/": "M0 .8L.8 0",
  x: "M0 .8L.8 0M0 0L.8 .8",
  "+": "M.4 0V.8M0 .4H.8",
  o: "M.2 .4a.2 .2 0 1 0 .4 0a.2 .2 0 1 0 -.4 0",
  ".": "M.35 .4h.1",
};

function svg(tag, attributes, ...children) {
  const node = document.createElementNS(table.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter(Boolean));
  return node;
}

const pen = (stroke, width, fill = "none") => ({ stroke, "stroke-width": width, fill });
const dashed = (dashes) => ({ "stroke-dasharray": dashes });
const path = (d, style) => svg("path", { d, ...style });
const disc = (r, style, cx = 0, cy = 0) => svg("circle", { r, cx, cy, ...style });
const box = ({ w, h }, style) => svg("rect", { x: -w / 2, y: -h / 2, width: w, height: h, ...style });
const initial = (name) => ([...name][0] ?? "").toUpperCase();
const word = (english) => (Object.hasOwn(data.words, english) ? data.words[english] : english);
const say = (message, values) => data.words[message].replace(/\{(\w+)\}/g, (_, name) => values[name]);

// Scaled down from a usual size, because browsers round very small fonts.
function letter(text, fill, size, x = 0, y = 0) {
  const transform = `translate(${x} ${y + 0.36 * size}) scale(${size / 16})`;
  return svg("text", { fill, transform, "font-size": 16 }, text);
}

function base(side, style) {
  const points = side.outline.map(([x, y]) => `${x},${-y}`).join(" ");
  return points ? svg("polygon", { points, ...style }) : disc(0.5, style);
}

function fallen(figure) {
  const side = data.sides[figure.side];
  if (figure.gone !== "killed") return [base(side, { ...pen(side.ink, 0.07), ...dashed(".15 .12") })];
  const cross = path("M-.3 -.3L.3 .3M-.3 .3L.3 -.3", pen(side.ink, 0.13));
  return [svg("g", { opacity: 0.55 }, base(side, pen(side.ink, 0.04)), cross)];
}

const DRAW = {
  zone(zone) {
    const { ink } = data.sides[zone.side];
    return [box(zone, { ...pen(ink, 0.08, ink), ...dashed(".5 .3"), "fill-opacity": 0.07, "pointer-events": "stroke" })];
  },
  terrain(piece) {
    const kind = data.terrain.findIndex(({ name }) => name === piece.name);
    const style = pen(data.terrain[kind].ink, 0.07, `url(#ground-${kind})`);
    return [box(piece, piece.open ? { ...style, fill: "none", ...dashed(".2 .2") } : style)];
  },
  objective: (area) => [box(area, pen(GOLD, 0.36)), box(area, { ...pen(INK, 0.12), ...dashed(".12 .3") })],
  mine: () => [path("M-.5 0H.5M0 -.5V.5M-.35 -.35L.35 .35M-.35 .35L.35 -.35", pen(INK, 0.1)), disc(0.27, pen(INK, 0.08, RED))],
  token: (token) => [
    path("M-.45 0L-.22 -.39H.22L.45 0L.22 .39H-.22Z", pen(INK, 0.07, GOLD)),
    letter(initial(word(token.name)).toLowerCase(), INK, 0.6, 0, -0.05),
  ],
  helicopter: ({ open }) => [
    svg("g", { opacity: open ? 0.3 : 0.85 },
      path("M-.6 -.7a.6 .8 0 0 1 1.2 0Q.6 .5 .13 .8V2.1H.5V2.35H-.5V2.1H-.13V.8Q-.6 .5 -.6 -.7", pen(INK, 0.06, "#7c8b55")),
      path("M-1.5 -1.8L1.5 1.2M-1.5 1.2L1.5 -1.8", pen(INK, 0.14))),
  ],
  marker(marker) {
    const { ink } = data.sides[marker.side ?? 0], decoy = marker.name === "decoy";
    return [box({ w: 1.3, h: 1.7 }, { ...pen(ink, 0.12, "white"), ...(decoy ? dashed(".25 .18") : {}) }), letter("?", ink, 1.2)];
  },
  flare: (flare) => [disc(flare.w / 2, { ...pen("#b58900", 0.1, "#fff27a"), ...dashed(".1 .25"), "fill-opacity": 0.45, "pointer-events": "stroke" })],
  plant: () => [path("M0 -.9L.2 -.3L.85 -.3L.33 .12L.53 .75L0 .37L-.53 .75L-.33 .12L-.85 -.3L-.2 -.3Z", pen(INK, 0.07, "#58b327"))],
  cloud: (cloud) => [
    disc(cloud.w / 2, { ...pen("#5e548e", 0.1, "#9f86c0"), ...dashed(".3 .2"), "fill-opacity": 0.3, "pointer-events": "stroke" }),
    cloud.w > 2 && letter(word(cloud.name), "#5e548e", 0.8, 0, 0.9 - cloud.w / 2),
  ],
  figure(figure) {
    if (figure.gone) return fallen(figure);
    const side = data.sides[figure.side];
    return [
      figure.marked && path("M-1.1 0H1.1M0 -1.1V1.1M-.85 0a.85 .85 0 1 0 1.7 0a.85 .85 0 1 0 -1.7 0", pen(RED, 0.1)),
      svg("g", { ...(figure.down ? { transform: "scale(1.1 .5)" } : {}), opacity: figure.hidden ? 0.5 : 1 },
        base(side, pen(INK, 0.07, side.fill)), letter(data.letters[figure.profile] ?? "", side.letter, 0.68)),
      figure.held && path("M-.25 -.7V.7M.25 -.7V.7M-.7 -.25H.7M-.7 .25H.7", pen(INK, 0.11)),
      figure.waiting && path("M-.45 -.58L0 -.88L.45 -.58", pen(INK, 0.15)),
      figure.wounded && disc(0.22, pen("white", 0.06, RED), -0.45, 0.42),
      figure.carrying && path("M.15 .45l.18 -.31h.36l.18 .31l-.18 .31h-.36Z", pen(INK, 0.07, GOLD)),
      figure.shaken && letter(figure.shaken === "routed" ? "!!" : "!", RED, 0.9, 0.72, -0.4),
    ];
  },
};

// Marks are drawn along the x axis, then turned toward their other end.
const MARKS = {
  move: (long, ink) => [path(`M0 0H${long}`, { ...pen(ink, 0.14), ...dashed(".14 .2") }), disc(0.13, { fill: ink })],
  shot: (long, ink) => [path(`M.5 0H${long - 0.5}m-.5 -.25l.5 .25l-.5 .25`, pen(ink, 0.1))],
  blow: (long) => [path(`M${long / 2 - 0.1} -.6l.3 .45l-.35 .3l.3 .45`, pen(RED, 0.2))],
  wound: () => [disc(0.8, { ...pen(RED, 0.25), ...dashed(".12 .3") })],
  blast: (long, ink, size) => [disc(size / 2, { ...pen(RED, 0.1, "#ff8c1a"), "fill-opacity": 0.45 })],
  flame: (long, ink, size) => [path(`M0 0L${long} ${size / 2}v${-size}Z`, { ...pen(RED, 0.1, "#ff8c1a"), "fill-opacity": 0.45 })],
};

function described(thing) {
  const states = [
    thing.what === "figure" && data.sides[thing.side].name,
    thing.gone,
    ...(thing.gone ? [] : [
      thing.held && say("held_by", { hold: word(thing.held) }),
      thing.shaken,
      thing.carrying && say("load", { n: thing.carrying }),
      ...["down", "hidden", "waiting", "wounded", "marked"].filter((state) => thing[state]),
    ]),
  ];
  return [thing.name, ...states.filter(Boolean)].map(word).join(", ");
}

function drawThing(thing) {
  const transform = `translate(${thing.x} ${-thing.y})` + (thing.size ? ` scale(${thing.size})` : "");
  const attributes = { class: thing.what, transform };
  return svg("g", attributes, svg("title", {}, described(thing)), ...DRAW[thing.what](thing));
}

function drawMark(mark, opacity) {
  const dx = mark.to_x - mark.x, dy = mark.y - mark.to_y;
  const transform = `translate(${mark.x} ${-mark.y}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`;
  const parts = MARKS[mark.what](Math.hypot(dx, dy), data.sides[mark.side]?.ink ?? INK, mark.size);
  return svg("g", { class: mark.what, transform, opacity }, ...parts);
}

function drawTable() {
  const [w, h] = data.size;
  table.setAttribute("viewBox", `${-w / 2 - 1} ${-h / 2 - 1} ${w + 2} ${h + 2}`);
  const patterns = data.terrain.map(({ fill, ink, hatch }, kind) =>
    svg("pattern", { id: `ground-${kind}`, width: 0.8, height: 0.8, patternUnits: "userSpaceOnUse" },
      svg("rect", { width: 0.8, height: 0.8, fill }), hatch && path(HATCHES[hatch], pen(ink, 0.07))));
  let grid = "";
  for (let x = -6 * Math.floor(w / 12); x < w / 2; x += 6) grid += `M${x} ${-h / 2}v${h}`;
  for (let y = -6 * Math.floor(h / 12); y < h / 2; y += 6) grid += `M${-w / 2} ${y}h${w}`;
  table.append(svg("defs", {}, ...patterns), box({ w, h }, pen(INK, 0.1, data.table)), path(grid, pen("#e2ddcd", 0.06)));
}

function icon(node, reach = 1.1) {
  return svg("svg", { viewBox: `${-reach} ${-reach} ${2 * reach} ${2 * reach}`, "aria-hidden": true }, node);
}

function sample(thing) {
  const usual = { what: "figure", name: "", profile: "", side: 0, x: 0, y: 0, w: 1.8, h: 1.8 };
  return icon(svg("g", {}, ...DRAW[thing.what ?? "figure"]({ ...usual, ...thing }).filter(Boolean)), thing.what === "helicopter" ? 2.3 : 1.1);
}

// Only what this battle has, as [picture, words].
function legend() {
  const changes = data.changes.flatMap(Object.values), entries = new Map();
  const add = (words, picture) => entries.has(words) || entries.set(words, picture());
  data.sides.forEach(({ name }, side) => add(name, () => sample({ side })));
  for (const { profile, side } of changes) if (profile) add(profile, () => sample({ profile, side }));
  for (const change of changes) {
    for (const state of ["down", "hidden", "held", "waiting", "wounded", "carrying", "marked"]) {
      if (change[state]) add(state, () => sample({ [state]: true }));
    }
    if (change.shaken) add(change.shaken, () => sample({ shaken: change.shaken }));
  }
  for (const gone of departures()) add(gone, () => sample({ gone }));
  for (const what of Object.keys(DRAW).filter((what) => what !== "figure")) {
    for (const thing of changes.filter((change) => change.what === what)) {
      const words = what === "mine" || what === "helicopter" ? what : thing.name;
      add(words, () => sample({ what, name: thing.name, side: thing.side }));
    }
  }
  for (const { what } of Object.values(data.marks)) {
    const reach = what === "wound" || what === "blast" ? 0 : what === "shot" ? 1.4 : 0.9;
    add(what, () => icon(drawMark({ what, x: -reach, y: 0, to_x: reach, to_y: 0, size: 1.6 }, 1)));
  }
  return [...entries].map(([words, picture]) => [picture, word(words)]);
}

// Every way in which a figure leaves this battle.
function departures() {
  const figures = new Set(), ways = new Set(["killed"]);
  for (const [number, change] of data.changes.flatMap(Object.entries)) {
    if (change.what === "figure") figures.add(number);
    if (change.gone && figures.has(number)) ways.add(change.gone);
  }
  return [...ways];
}
