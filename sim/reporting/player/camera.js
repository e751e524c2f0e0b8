// Zooming and panning. The camera looks at (x, y) of the drawing, whose y runs down.
const view = svg("g", { id: "view" });
const camera = { x: 0, y: 0, zoom: 1 };
const MOST_ZOOM = 8, MARGIN = 1.03, TAP = 6; // pixels that a finger may slip and still tap
const fingers = new Map();
let dragged = 0;

// Pixels to one unit of the drawing.
function scale() {
  const { width, height } = table.getBoundingClientRect();
  return (camera.zoom * Math.min(width / data.size[0], height / data.size[1])) / MARGIN || 1;
}

function aim(glide) {
  const { width, height } = table.getBoundingClientRect(), k = scale();
  const within = (at, size, seen) => {
    const slack = Math.max(0, (size * MARGIN - seen / k) / 2);
    return Math.min(Math.max(at, -slack), slack);
  };
  camera.x = within(camera.x, data.size[0], width);
  camera.y = within(camera.y, data.size[1], height);
  view.classList.toggle("gliding", glide);
  view.style.transform = `translate(${width / 2 - k * camera.x}px, ${height / 2 - k * camera.y}px) scale(${k})`;
  table.classList.toggle("zoomed", camera.zoom > 1);
  byId("zoom-in").disabled = camera.zoom === MOST_ZOOM;
  byId("zoom-out").disabled = camera.zoom === 1;
}

// What lies under `point`, in the window's pixels, stays under it.
function zoomBy(factor, point, glide = false) {
  const { left, top, width, height } = table.getBoundingClientRect(), before = scale();
  camera.zoom = Math.min(Math.max(camera.zoom * factor, 1), MOST_ZOOM);
  const shift = point ? 1 / before - 1 / scale() : 0;
  camera.x += shift && (point.x - left - width / 2) * shift;
  camera.y += shift && (point.y - top - height / 2) * shift;
  aim(glide);
}

// The camera keeps still unless this place nears the edge of the view.
function keepInView({ x, y }, centred = false) {
  const { width, height } = table.getBoundingClientRect(), k = scale();
  const astray = Math.abs(x - camera.x) * k > 0.36 * width || Math.abs(y - camera.y) * k > 0.36 * height;
  if (fingers.size || !(astray || centred)) return;
  Object.assign(camera, { x, y });
  aim(true);
}

function grip() {
  const [one, other = one] = fingers.values();
  return { x: (one.x + other.x) / 2, y: (one.y + other.y) / 2, span: Math.hypot(one.x - other.x, one.y - other.y) };
}

table.addEventListener("pointerdown", (event) => {
  if (event.button) return;
  if (!fingers.size) dragged = 0;
  fingers.set(event.pointerId, { x: event.clientX, y: event.clientY });
});
addEventListener("pointermove", (event) => {
  if (!fingers.has(event.pointerId)) return;
  const before = grip();
  fingers.set(event.pointerId, { x: event.clientX, y: event.clientY });
  const now = grip();
  dragged += Math.hypot(now.x - before.x, now.y - before.y);
  if (dragged > TAP) table.setPointerCapture(event.pointerId); // or a release outside a frame is lost
  camera.x -= (now.x - before.x) / scale();
  camera.y -= (now.y - before.y) / scale();
  zoomBy(before.span && now.span ? now.span / before.span : 1, now);
});
for (const name of ["pointerup", "pointercancel"]) addEventListener(name, (event) => fingers.delete(event.pointerId));
// One finger scrolls the page while the whole drawing shows. Two never do.
table.addEventListener("touchmove", (event) => event.touches.length > 1 && event.preventDefault(), { passive: false });
table.addEventListener("wheel", (event) => {
  if (!event.ctrlKey && camera.zoom === 1) return;
  event.preventDefault();
  zoomBy(Math.exp(-Math.min(Math.max(event.deltaY, -30), 30) / 100), { x: event.clientX, y: event.clientY });
}, { passive: false });
table.addEventListener("dblclick", (event) => zoomBy(2, { x: event.clientX, y: event.clientY }, true));
byId("zoom-in").onclick = () => zoomBy(1.6, null, true);
byId("zoom-out").onclick = () => zoomBy(1 / 1.6, null, true);
new ResizeObserver(() => aim(false)).observe(byId("stage"));
