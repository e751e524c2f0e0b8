// A campaign's hexes and marks as SVG. A hex's radius is 1.
const { letters, counts, words } = data.drawing;
const outline = (r, style) => path(`M0 ${-r}l${0.866 * r} ${r / 2}v${r}L0 ${r}l${-0.866 * r} ${-r / 2}v${-r}Z`, style);
const BUILDINGS = {
  bunker: "M-.36 .2V.05a.36 .3 0 0 1 .72 0V.2ZM-.17 -.06v.09h.34v-.09Z",
  city: "M-.36 .2v-.3h.2v-.24h.26v.14h.26v.4ZM-.08 -.24v.1h.1v-.1ZM-.08 -.06v.1h.1v-.1ZM.18 -.1v.1h.1v-.1Z",
  factory: "M-.36 .2v-.54h.13v.3l.2 -.15v.15l.2 -.15v.15l.19 -.15V.2Z",
  mine: "M-.36 -.12q.36 -.38 .72 0q-.16 -.09 -.31 -.11V.24h-.1V-.23q-.15 .02 -.31 .11Z",
  generator: "M.1 -.36L-.22 .02h.17L-.1 .28L.22 -.12H.04Z",
};
const TERRAINS = {
  river: () => path("M-.2 -.04q.07 -.1 .13 0t.13 0t.14 0M-.2 .08q.07 -.1 .13 0t.13 0t.14 0", pen("#0b4f86", 0.045)),
  carbonite: () => path("M0 -.16L.15 0L0 .16L-.15 0Z", pen("white", 0.025, "#3d2a5c")),
  ruins: () => path("M-.18 .13v-.26l.1 .07v.12h.08v-.08l.09 -.09v.14h.09v.1Z", pen(INK, 0.02, "#8a857e")),
};
// For each face, which of the nine places on a die have a pip.
const PIPS = [[], [4], [0, 8], [0, 4, 8], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

const building = (kind) => BUILDINGS[kind] && path(BUILDINGS[kind], { fill: INK, "fill-rule": "evenodd" });
const moved = (x, y, ...nodes) => svg("g", { transform: `translate(${x} ${y})` }, ...nodes);
const die = (face, x) => moved(x, -0.14, box({ w: 0.46, h: 0.46 }, { fill: "white", rx: 0.08 }),
  ...PIPS[face].map((at) => disc(0.045, { fill: INK }, 0.12 * ((at % 3) - 1), 0.12 * (Math.floor(at / 3) - 1))));

const MARKS = {
  attack: ({ side }) => [outline(0.88, pen("white", 0.17)), outline(0.88, { ...pen(data.sides[side].ink, 0.12), ...dashed(".2 .1") })],
  roll: ({ dice, needed, success }) => [
    box({ w: 1.3, h: 1 }, { ...pen("white", 0.04, success ? "#14633f" : "#8d1620"), rx: 0.14 }),
    die(dice[0], -0.28), die(dice[1], 0.28), letter(`${needed}+ ${success ? "✓" : "✗"}`, "white", 0.26, 0, 0.29),
  ],
  taken: () => [outline(0.89, pen(INK, 0.07))],
  built: () => [disc(0.46, { ...pen(INK, 0.04), ...dashed(".08 .06") }, 0, -0.03)],
};

const scene = {
  closeUp: 99, // a map is never so crowded that following a coalition needs a closer look
  smallCards: true,
  layers: ["hexes"],
  layer: () => "hexes",
  backdrop: () => [],

  draw: (hex) => [
    outline(0.965, { fill: data.sides[hex.member].fill }),
    letter(`${letters[hex.member]} ${hex.number}`, INK, 0.24, 0, -0.6),
    building(hex.building),
    ...hex.terrain.map((kind, n) => moved(0.42 * (n - (hex.terrain.length - 1) / 2), 0.53, TERRAINS[kind]())),
  ],

  describe(hex) {
    const there = [...hex.terrain, hex.building].filter((id) => id !== "none").map((id) => words[id]);
    return fill(words.hex, { n: hex.number, what: [data.sides[hex.member].name, ...there].join(", ") });
  },

  mark: (mark) => svg("g", { class: mark.what, transform: `translate(${mark.x} ${-mark.y})` }, ...MARKS[mark.what](mark)),
  highlight: () => [],
  badge: (side) => icon([outline(0.9, pen(data.sides[side].ink, 0.1, data.sides[side].fill))]),

  strength(hexes, side) {
    const n = hexes.filter((hex) => hex.member === side).length;
    return { share: n / hexes.length, said: counts[n] };
  },

  legend: () => [
    ...data.sides.map(({ name }, side) => [scene.badge(side), name]),
    ...Object.keys(BUILDINGS).map((kind) => [icon([building(kind)], 0.45), words[kind]]),
    ...Object.keys(TERRAINS).map((kind) => [icon([TERRAINS[kind]()], 0.3), words[kind]]),
    ...["attack", "taken", "built"].map((what) => [icon(MARKS[what]({ side: 0 })), words[what]]),
  ],
};
