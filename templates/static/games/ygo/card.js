import { element, holding } from "../../viewer/dom.js";
import { emblem } from "./emblems.js";

const FRAMES = ["Spell", "Trap", "Token", "Link", "Xyz", "Synchro", "Fusion", "Ritual", "Effect"];
const ARROWS = ["top", "top-right", "right", "bottom-right", "bottom", "bottom-left", "left", "top-left"];
const GRADES = { link: "L", rank: "R", level: "★" };
const LONG_NAME = 20;
const withoutArt = new Set();

export const isFaceDown = (card) => Boolean(card.position?.startsWith("face-down"));

/** A card's face: `printed` is the card as printed, and `card` its state in the duel. With no `printed`, its back. */
export function face(printed, card = {}) {
  const sideways = Boolean(card.position?.endsWith("defense"));
  if (!printed) return holding(element("span", sideways ? "face back sideways" : "face back"), marks(card));
  const now = { ...printed, ...card };
  const frame = FRAMES.find((type) => printed.types.includes(type)) ?? "Normal";
  const node = element("span", `face ${frame.toLowerCase()}`);
  node.dataset.attribute = now.attribute ?? "";
  node.classList.toggle("pendulum", printed.types.includes("Pendulum"));
  node.classList.toggle("down", isFaceDown(card));
  node.classList.toggle("sideways", sideways);
  node.classList.toggle("negated", Boolean(card.negated));
  const grade = Object.keys(GRADES).find((key) => key in printed);
  const art = holding(element("span", "art"), emblem(printed), picture(printed.code));
  if (grade) art.append(element("span", "grade", GRADES[grade] + now[grade]));
  if ("scale" in printed) art.append(element("span", "scale", `◆${now.scale}`));
  const arrows = holding(element("span", "arrows"), ...(printed.arrows ?? []).map(arrow));
  return holding(node, element("span", printed.name.length > LONG_NAME ? "title long" : "title", printed.name), art, stats(printed, now), printed.arrows && arrows, marks(card));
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

/** Only `ladder serve` offers art. It lies over the emblem once it has loaded, so a card with none loses nothing. */
function picture(code) {
  const prefix = document.documentElement.dataset.art;
  if (prefix === undefined || withoutArt.has(code)) return null;
  const image = Object.assign(new Image(), { alt: "", src: prefix + code });
  image.hidden = !image.complete || !image.naturalWidth;
  image.addEventListener("load", () => (image.hidden = false));
  image.addEventListener("error", () => {
    withoutArt.add(code);
    image.remove();
  });
  return image;
}
