// The data, and the few helpers that every part uses. Users' text only ever becomes text nodes.
const data = JSON.parse(document.getElementById("data").textContent);
const find = (selector) => document.querySelector(selector);
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const hasAuthors = data.events.some((event) => event.authors > 0);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}
const element = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const shape = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const number = new Intl.NumberFormat("en").format;
const counted = (count, noun, plural = `${noun}s`) => `${number(count)} ${count === 1 ? noun : plural}`;
const DAY = { day: "numeric", month: "short", year: "numeric", timeZone: data.timezone };
const days = new Intl.DateTimeFormat("en-GB", DAY);
const minutes = new Intl.DateTimeFormat("en-GB", { ...DAY, hour: "2-digit", minute: "2-digit", timeZoneName: "short" });

function clipped(text, length) {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : text;
}

const extent = (values) => values.reduce(([low, high], v) => [Math.min(low, v), Math.max(high, v)], [Infinity, -Infinity]);

// The extent of all but the few distant values that a wrong clock or geotag makes.
function withoutStrays(values) {
  const sorted = Float64Array.from(values).sort();
  const strays = Math.floor(sorted.length * 0.02);
  const [low, high] = [sorted[strays], sorted.at(-1 - strays)];
  return extent(sorted.filter((value) => low - (high - low) / 4 <= value && value <= high + (high - low) / 4));
}

// Fills the pane beside the list, which on a phone covers it.
function showPane(kind, close, parts) {
  const detail = find("#detail");
  detail.className = `card ${kind}`;
  detail.replaceChildren();
  fill(detail, {}, [element("button", { class: "chip back", click: close }, "← All events"), ...parts]);
  detail.scrollTop = 0;
}
