// Building SVG and HTML. Names only ever become text nodes.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("replay-data").textContent);
const table = byId("table");
const INK = "#1c2630", RED = "#c1121f", GOLD = "#ffd60a";

function svg(tag, attributes, ...children) {
  const node = document.createElementNS(table.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter(Boolean));
  return node;
}

function html(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children.filter(Boolean));
  return node;
}

const pen = (stroke, width, fill = "none") => ({ stroke, "stroke-width": width, fill });
const dashed = (dashes) => ({ "stroke-dasharray": dashes });
const path = (d, style) => svg("path", { d, ...style });
const disc = (r, style, cx = 0, cy = 0) => svg("circle", { r, cx, cy, ...style });
const box = ({ w, h }, style) => svg("rect", { x: -w / 2, y: -h / 2, width: w, height: h, ...style });
const fill = (message, values) => message.replace(/\{(\w+)\}/g, (_, name) => values[name]);

// Scaled down from a usual size, because browsers round very small fonts.
function letter(text, colour, size, x = 0, y = 0, style = {}) {
  const transform = `translate(${x} ${y + 0.36 * size}) scale(${size / 16})`;
  return svg("text", { fill: colour, transform, "font-size": 16, ...style }, text);
}

function icon(parts, reach = 1.1) {
  const viewBox = `${-reach} ${-reach} ${2 * reach} ${2 * reach}`;
  return svg("svg", { class: "icon", viewBox, "aria-hidden": true }, ...parts);
}
