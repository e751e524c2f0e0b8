// A battle's things and marks as SVG, in the table's own units.
const { bases, terrain, props, letters, tags, words } = data.drawing;
const HATCHES = {
  "/": "M0 .8L.8 0",
  x: "M0 .8L.8 0M0 0L.8 .8",
  "+": "M.4 0V.8M0 .4H.8",
  o: "M.2 .4a.2 .2 0 1 0 .4 0a.2 .2 0 1 0 -.4 0",
  ".": "M.35 .4h.1",
};
const STATES = ["down", "hidden", "held", "waiting", "wounded", "carrying", "marked"];
const word = (english) => (Object.hasOwn(words, english) ? words[english] : english);

function base(side, style) {
  const points = side.outline.map(([x, y]) => `${x},${-y}`).join(" ");
  return points ? svg("polygon", { points, ...style }) : disc(0.5, style);
}

function fallen(figure) {
  const side = bases[figure.side];
  if (figure.gone !== "killed") return [base(side, { ...pen(side.ink, 0.06), ...dashed(".15 .12"), opacity: 0.45 })];
  return [path("M-.3 -.3L.3 .3M-.3 .3L.3 -.3", { ...pen(side.ink, 0.14), opacity: 0.5 })];
}

const DRAW = {
  zone(zone) {
    const { ink } = bases[zone.side];
    return [box(zone, { ...pen(ink, 0.08, ink), ...dashed(".5 .3"), "fill-opacity": 0.07, "pointer-events": "stroke" })];
  },
  terrain(piece) {
    const kind = terrain.findIndex(({ name }) => name === piece.name);
    const style = pen(terrain[kind].ink, 0.07, `url(#ground-${kind})`);
    return [box(piece, piece.open ? { ...style, fill: "none", ...dashed(".2 .2") } : style)];
  },
  objective: (area) => [box(area, pen(GOLD, 0.36)), box(area, { ...pen(INK, 0.12), ...dashed(".12 .3") })],
  token(token) {
    const holder = bases[token.holder];
    return [
      holder && svg("g", { transform: "scale(3.4)", class: "holder" }, base(holder, { ...pen(holder.ink, 0.05, holder.fill), "fill-opacity": 0.25, "pointer-events": "none" })),
      path("M-.7 0L-.35 -.6H.35L.7 0L.35 .6H-.35Z", pen(INK, 0.08, GOLD)),
      letter(token.label ?? "", INK, token.label?.length > 1 ? 0.62 : 0.8),
    ];
  },
  figure(figure) {
    if (figure.gone) return fallen(figure);
    const side = bases[figure.side];
    return [
      figure.marked && path("M-1.1 0H1.1M0 -1.1V1.1M-.85 0a.85 .85 0 1 0 1.7 0a.85 .85 0 1 0 -1.7 0", pen(RED, 0.1)),
      disc(0.9, { fill: "transparent" }), // easier to touch
      svg("g", { ...(figure.down ? { transform: "scale(1.1 .5)" } : {}), opacity: figure.hidden ? 0.5 : 1 },
        base(side, pen(INK, 0.07, side.fill)), letter(letters[figure.profile] ?? "", side.letter, 0.68)),
      figure.held && path("M-.25 -.7V.7M.25 -.7V.7M-.7 -.25H.7M-.7 .25H.7", pen(INK, 0.11)),
      figure.waiting && path("M-.45 -.58L0 -.88L.45 -.58", pen(INK, 0.15)),
      figure.wounded && disc(0.22, pen("white", 0.06, RED), -0.45, 0.42),
      figure.carrying && path("M.15 .45l.18 -.31h.36l.18 .31l-.18 .31h-.36Z", pen(INK, 0.07, GOLD)),
      figure.shaken && letter(figure.shaken === "routed" ? "!!" : "!", RED, 0.9, 0.72, -0.4),
    ];
  },
};

// What a game has declared for itself.
function drawProp(thing) {
  const { strokes, haze, one_entry } = props[thing.what], colour = (own) => (own === "side" ? bases[thing.side ?? 0].ink : own);
  return [
    haze && disc(thing.w / 2, { ...pen(haze[1], 0.1, haze[0]), ...dashed(".3 .2"), "fill-opacity": 0.35, "pointer-events": "stroke" }),
    haze && !one_entry && thing.w > 2 && letter(word(thing.name), haze[1], 0.8, 0, 0.9 - thing.w / 2),
    svg("g", { opacity: thing.open ? 0.35 : 1 }, ...strokes.map(([d, ink, width, inside]) => path(d, pen(colour(ink), width, colour(inside))))),
  ];
}

// Marks are drawn along the x axis, then turned toward their other end.
const MARKS = {
  move: (long, ink) => [path(`M0 0H${long}`, { ...pen(ink, 0.14), ...dashed(".14 .2") }), disc(0.13, { fill: ink })],
  shot: (long, ink) => [
    path(`M.5 0H${long - 0.5}`, { ...pen(ink, 0.1), pathLength: 1, class: "tracer" }),
    path(`M${long - 1} -.25l.5 .25l-.5 .25`, pen(ink, 0.1)),
  ],
  blow: (long) => [path(`M${long / 2 - 0.1} -.6l.3 .45l-.35 .3l.3 .45`, pen(RED, 0.2))],
  wound: () => [disc(0.8, { ...pen(RED, 0.25), ...dashed(".12 .3") })],
  blast: (long, ink, size) => [disc(size / 2, { ...pen(RED, 0.1, "#ff8c1a"), "fill-opacity": 0.45 })],
  flame: (long, ink, size) => [path(`M0 0L${long} ${size / 2}v${-size}Z`, { ...pen(RED, 0.1, "#ff8c1a"), "fill-opacity": 0.45 })],
};

function sample(thing) {
  const usual = { what: "figure", name: "", profile: "", side: 0, w: 1.8, h: 1.8 };
  return icon(scene.draw({ ...usual, ...thing }), props[thing.what]?.reach);
}

const scene = {
  closeUp: 26,
  layers: ["terrain", "zone", "objective", "fallen", "under", "figure", "token", "above"],

  layer({ what, gone }) {
    if (gone) return what === "figure" ? "fallen" : null;
    return props[what] ? (props[what].above ? "above" : "under") : what;
  },

  backdrop() {
    const [w, h] = data.size;
    const patterns = terrain.map(({ fill, ink, hatch }, kind) =>
      svg("pattern", { id: `ground-${kind}`, width: 0.8, height: 0.8, patternUnits: "userSpaceOnUse" },
        svg("rect", { width: 0.8, height: 0.8, fill }), hatch && path(HATCHES[hatch], pen(ink, 0.07))));
    let grid = "";
    for (let x = -6 * Math.floor(w / 12); x < w / 2; x += 6) grid += `M${x} ${-h / 2}v${h}`;
    for (let y = -6 * Math.floor(h / 12); y < h / 2; y += 6) grid += `M${-w / 2} ${y}h${w}`;
    return [svg("defs", {}, ...patterns), box({ w, h }, { fill: data.drawing.table }), path(grid, pen("#e2ddcd", 0.06))];
  },

  draw: (thing) => [svg("g", { transform: `scale(${thing.size ?? 1})` }, ...(DRAW[thing.what] ?? drawProp)(thing))],

  describe(thing) {
    const states = thing.gone ? [thing.gone] : [
      thing.held && fill(words.held_by, { hold: word(thing.held) }),
      thing.shaken,
      thing.carrying && fill(words.load, { n: thing.carrying }),
      bases[thing.holder] && fill(words.holder, { side: word(data.sides[thing.holder].id) }),
      ...["down", "hidden", "waiting", "wounded", "marked"].filter((state) => thing[state]),
    ];
    const side = thing.what === "figure" && data.sides[thing.side].id;
    return [thing.name, side, ...states].filter(Boolean).map(word).join(", ");
  },

  mark(mark) {
    const dx = mark.to_x - mark.x, dy = mark.y - mark.to_y;
    const transform = `translate(${mark.x} ${-mark.y}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`;
    const parts = MARKS[mark.what](Math.hypot(dx, dy), bases[mark.side]?.ink ?? INK, mark.size);
    return svg("g", { class: mark.what, transform }, ...parts);
  },

  // The unit's tag, over its northernmost figure, or under it at the table's edge.
  highlight(body, member) {
    const top = body.reduce((one, other) => (other.y > one.y ? other : one)), clear = (top.size ?? 1) / 2 + 1.2;
    const y = top.y + clear + 0.8 < data.size[1] / 2 ? top.y + clear : Math.min(...body.map((own) => own.y)) - clear;
    const tag = tags[member].slice(0, 8), plate = { w: 0.9 + 0.8 * tag.length, h: 1.6 };
    return [svg("g", { transform: `translate(${top.x} ${-y})` },
      box(plate, { ...pen("white", 0.1, bases[top.side].ink), rx: 0.5 }), letter(tag, "white", 1.15))];
  },

  badge: (side) => sample({ side }),

  strength(things, side) {
    const figures = things.filter((thing) => thing.what === "figure" && thing.side === side), ways = new Map([["", 0]]);
    for (const { gone } of figures) ways.set(gone, (ways.get(gone) ?? 0) + 1);
    const lost = (ways.get("killed") ?? 0) + (ways.get("fled") ?? 0) + (ways.get("destroyed") ?? 0);
    return { share: 1 - lost / (figures.length || 1), said: fill(words.strength, { there: ways.get(""), lost }) };
  },

  // Only what this battle has, as [picture, words].
  legend() {
    const all = data.changes.flatMap(Object.entries), changes = all.map(([, change]) => change), entries = new Map();
    const figures = new Set(all.filter(([, { what }]) => what === "figure").map(([number]) => number));
    const add = (said, thing) => entries.has(said) || entries.set(said, sample(thing));
    data.sides.forEach(({ id }, side) => add(id, { side }));
    for (const { profile, side } of changes) if (profile) add(profile, { profile, side });
    for (const change of changes) {
      for (const state of STATES) if (change[state]) add(state, { [state]: true });
      if (change.shaken) add(change.shaken, { shaken: change.shaken });
    }
    for (const [number, { gone }] of all) if (gone && figures.has(number)) add(gone, { gone });
    for (const { what, name, side, label } of changes) {
      if (what && what !== "figure") add(props[what]?.one_entry ? what : name, { what, name, side, label });
    }
    for (const { what } of Object.values(data.marks)) {
      const reach = what === "wound" || what === "blast" ? 0 : what === "shot" ? 1.4 : 0.9;
      if (!entries.has(what)) entries.set(what, icon([scene.mark({ what, x: -reach, y: 0, to_x: reach, to_y: 0, size: 1.6 })]));
    }
    return [...entries].map(([said, picture]) => [picture, word(said)]);
  },
};
