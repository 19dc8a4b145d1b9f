import { addPath, element, holding } from "../../viewer/dom.js";

const FRAMES = ["Spell", "Trap", "Token", "Link", "Xyz", "Synchro", "Fusion", "Ritual", "Effect"];
const ARROWS = ["top", "top-right", "right", "bottom-right", "bottom", "bottom-left", "left", "top-left"];
const GRADES = { link: "L", rank: "R", level: "★" };

export const isFaceDown = (card) => Boolean(card.position?.startsWith("face-down"));

/** A card's face: `printed` is the card as printed, and `card` its state in the duel. */
export function face(printed, card = {}) {
  const now = { ...printed, ...card };
  const frame = FRAMES.find((type) => printed.types.includes(type)) ?? "Normal";
  const node = element("span", `face ${frame.toLowerCase()}`);
  node.dataset.attribute = printed.attribute ?? "";
  node.classList.toggle("pendulum", printed.types.includes("Pendulum"));
  node.classList.toggle("down", isFaceDown(card));
  node.classList.toggle("sideways", Boolean(card.position?.endsWith("defense")));
  node.classList.toggle("negated", Boolean(card.negated));
  const grade = Object.keys(GRADES).find((key) => key in printed);
  const art = holding(element("span", "art"), sigil(printed.code));
  if (grade) art.append(element("span", "grade", GRADES[grade] + now[grade]));
  if ("scale" in printed) art.append(element("span", "scale", `◆${now.scale}`));
  const arrows = holding(element("span", "arrows"), ...(printed.arrows ?? []).map(arrow));
  return holding(node, element("span", "title", printed.name), art, stats(printed, now), printed.arrows && arrows, marks(card));
}

function stats(printed, now) {
  if (!printed.types.includes("Monster")) return element("span", "stats kind", printed.types[0]);
  const figures = ["attack", "defense"].filter((key) => key in printed).map((key) => {
    const drift = now[key] > printed[key] ? "raised" : now[key] < printed[key] ? "lowered" : "";
    return element("span", `${key} ${drift}`, now[key]);
  });
  return holding(element("span", "stats"), ...figures);
}

function marks(card) {
  const counters = Object.values(card.counters ?? {}).reduce((sum, count) => sum + count, 0);
  return holding(
    element("span", "marks"),
    card.materials?.length && element("span", "materials", card.materials.length),
    counters && element("span", "counters", counters),
  );
}

function arrow(name) {
  const angle = (ARROWS.indexOf(name) * Math.PI) / 4;
  const node = element("i", "");
  node.style.left = `${50 + 50 * Math.round(Math.sin(angle))}%`;
  node.style.top = `${50 - 50 * Math.round(Math.cos(angle))}%`;
  node.style.rotate = `${angle}rad`;
  return node;
}

/** An emblem in place of art. It comes from the passcode, so a card always has the same one. */
function sigil(code) {
  const bits = Math.imul(code, 0x9e3779b1) >>> 8;
  const points = 3 + (bits % 6);
  const star = (outer, inner, turn) => {
    const corners = Array.from({ length: points * 2 }, (_, index) => {
      const angle = ((index + turn) * Math.PI) / points;
      const radius = index % 2 ? inner : outer;
      return `${(radius * Math.sin(angle)).toFixed(1)},${(-radius * Math.cos(angle)).toFixed(1)}`;
    });
    return `M${corners.join(" ")}Z`;
  };
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", "-12 -12 24 24");
  svg.setAttribute("aria-hidden", "true");
  addPath(svg, "halo", star(20, 6 + ((bits >> 4) % 9), 1));
  addPath(svg, "core", star(10, 2.5 + ((bits >> 9) % 4), 0));
  return svg;
}
