// Making elements. Strings become text nodes and never markup, so a document's own text stays text.

const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const percent = (share, digits = 0) => (100 * share).toFixed(digits);

const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

const wordsOf = (entity) => entity.caption[1];

// The attributes of anything that selects an entity.
const selects = (number) => ({ "data-entity": number, "data-stop": "", role: "button", "aria-pressed": false });

// Scroll a pane, and not the page, until the element is in sight.
function reveal(element) {
  const pane = element?.closest(".pane");
  if (!pane) return;
  const inner = element.getBoundingClientRect();
  const outer = pane.getBoundingClientRect();
  if (inner.top < outer.top + 30 || inner.bottom > outer.bottom) pane.scrollTop += inner.top - outer.top - outer.height / 3;
}

// Make a part of the page one stop for Tab, with the arrow keys moving between its elements that have data-stop.
function rove(part, first) {
  const stops = [...part.querySelectorAll("[data-stop]")];
  for (const stop of stops) stop.tabIndex = stop === (first ?? stops[0]) ? 0 : -1;
  part.onkeydown = (event) => {
    const at = stops.indexOf(event.target);
    const moves = { ArrowDown: at + 1, ArrowRight: at + 1, ArrowUp: at - 1, ArrowLeft: at - 1, Home: 0, End: stops.length - 1 };
    if (at < 0 || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in moves) {
      const next = stops[moves[event.key]] ?? event.target;
      for (const stop of stops) stop.tabIndex = stop === next ? 0 : -1;
      next.focus();
      event.preventDefault();
    } else if (["Enter", " "].includes(event.key) && !event.target.matches("button, summary")) {
      event.target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
      event.preventDefault();
    }
  };
}
