// The drawing at a moment. Things keep their nodes, so that they glide from place to place.
const layers = Object.fromEntries(
  [...scene.layers, "marks", "tags"].map((name) => [name, svg("g", { id: `layer-${name}` })]));
const drawn = [], shownMarks = new Map();
let things = [], reached = -1;

const placeOf = (thing) => ({ x: thing.x, y: -thing.y }); // north is up

function reach(moment) {
  if (moment < reached) [things, reached] = [[], -1];
  while (reached < moment) {
    for (const [number, change] of Object.entries(data.changes[++reached])) {
      things[number] = Object.assign(things[number] ?? {}, change);
    }
  }
}

function drawThings(followed) {
  for (let number = 0; number < Math.max(things.length, drawn.length); number++) {
    const thing = things[number], layer = thing && layers[scene.layer(thing)];
    const own = (drawn[number] ??= { node: svg("g", { class: "thing", "data-number": number }) });
    if (!layer) {
      own.node.remove();
      continue;
    }
    const { x, y, ...rest } = thing, look = JSON.stringify(rest), member = thing.member ?? null;
    if (look !== own.look) own.node.replaceChildren(svg("title", {}, scene.describe(thing)), ...scene.draw(thing).filter(Boolean));
    own.look = look;
    own.node.style.transform = `translate(${x}px, ${-y}px)`;
    own.node.classList.toggle("member", member !== null);
    own.node.classList.toggle("other", followed !== null && member !== null && member !== followed);
    if (own.node.parentNode !== layer) layer.append(own.node);
  }
}

// Those of this step. A member that is followed also leaves a trail of all its moves.
function drawMarks(since, moment, followed) {
  const all = Object.keys(data.marks).map(Number).filter((n) => n <= moment);
  const trails = (n) => data.marks[n].what === "move" && followed !== null && data.concerned[n].includes(followed);
  const wanted = new Set(all.filter((n) => (n >= since || trails(n)) && (!data.marks[n].brief || n === all.at(-1))));
  for (const [n, node] of shownMarks) {
    if (wanted.has(n)) continue;
    node.remove();
    shownMarks.delete(n);
  }
  const beat = data.beats.findLast((n) => n < moment) ?? 0;
  for (const n of wanted) {
    if (!shownMarks.has(n)) shownMarks.set(n, layers.marks.appendChild(scene.mark(data.marks[n])));
    shownMarks.get(n).classList.toggle("past", n <= beat && n !== all.at(-1));
  }
}

const bodyOf = (member) => things.filter((thing) => member !== null && thing.member === member && !thing.gone);

function middleOf(member) {
  const places = bodyOf(member).map(placeOf);
  const mean = (axis) => places.reduce((sum, place) => sum + place[axis], 0) / places.length;
  return places.length ? { x: mean("x"), y: mean("y") } : null;
}

function setUpStage() {
  for (const name of ["marks", "tags"]) layers[name].setAttribute("pointer-events", "none");
  view.append(...scene.backdrop(), ...Object.values(layers));
  table.append(view);
}
