import { addPath } from "../../viewer/dom.js";

// Outlines on a 24 × 24 grid, filled by the even-odd rule.
const dot = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0Z`;
const SWORD = "M12 0l2.4 3.5V15H18v2.2h-4.8V21l1 1.2L12 24l-2.2-1.8 1-1.2v-3.8H6V15h3.6V3.5ZM11.6 4v10h.8V4Z";
const HAT = "M15 1l-1 4 3 11q6 1 6 3-3 3-11 3T1 19q0-2 6-3l3-11ZM12 9l-.8 2.2L9 12l2.2.8L12 15l.8-2.2L15 12l-2.2-.8Z";
const GEAR = `M10 1h4l.6 3 1.3.6 2.5-1.8 2.8 2.8-1.8 2.5.6 1.3 3 .6v4l-3 .6-.6 1.3 1.8 2.5-2.8 2.8-2.5-1.8-1.3.6-.6 3h-4l-.6-3-1.3-.6-2.5 1.8-2.8-2.8 1.8-2.5-.6-1.3-3-.6v-4l3-.6.6-1.3-1.8-2.5 2.8-2.8 2.5 1.8 1.3-.6Z${dot(12, 12, 4)}`;
const DROP = "M12 1q8 10 8 14a8 8 0 0 1-16 0q0-4 8-14ZM7 14q0 6 6 6-4.5-2-6-6Z";
const FISH = `M23 12q-8 11-17 2l-5 5 2-7-2-7 5 5q9-9 17 2Z${dot(17.5, 11, 1.2)}`;
const LEAF = "M22 2q1 19-16 17l-3 4-1.5-1 3-4Q1 3 22 2ZM7 17q6-4 10-10-7 4-10 10Z";
const PAW = `M12 11q3 0 6 6 1 5-6 3.5Q5 22 6 17q3-6 6-6Z${dot(3.5, 11, 2.4)}${dot(8.7, 5.5, 2.7)}${dot(15.3, 5.5, 2.7)}${dot(20.5, 11, 2.4)}`;
const WINGS = "M12 9Q9 9 0 3q0 5 4 7l-3 0q2 4 6 4l-3 1q3 3 6 1l2 6 2-6q3 2 6-1l-3-1q4 0 6-4l-3 0q4-2 4-7-9 6-12 6Z";
const SKULL = `M12 2q9 0 9 9 0 4-4 6v5h-2.5v-3h-1.2v3h-2.6v-3H9.5v3H7v-5q-4-2-4-6 0-9 9-9Z${dot(8.2, 11, 2.4)}${dot(15.8, 11, 2.4)}M12 13.5l-1.3 3h2.6Z`;
const HORNS = "M3 1q1 5 5 6 4-1.5 8 0 4-1 5-6 3 6-2 10 0 7-7 12-7-5-7-12Q0 7 3 1ZM7 12q1 4 4 3ZM17 12q-1 4-4 3Z";
const FLAME = "M12 0q1 5 5 8 4 4 3 8-1 7-8 7t-8-7q0-4 3-7 0 3 2 3-1-7 3-12ZM12 13q-4 4-3 6 3 4 6 0 1-2-3-6Z";
const BOLT = "M15 0L4 14h6L8 24 20 9h-6.5Z";
const GEM = "M6 3h12l5 6H1ZM1 10h6.5L11 22ZM8.7 10h6.6L12 22ZM16.5 10H23L13 22Z";
const BEETLE = `M11.5 9v13Q6 21 6 15l-4 2-.5-1.3L6 13l.5-1.5L2 9l.7-1.2L7.3 10 8 9ZM12.5 9v13q5.5-1 5.5-7l4 2 .5-1.3L18 13l-.5-1.5L22 9l-.7-1.2-4.6 2.2L16 9ZM8.5 8q0-2 1.3-3L7 1l4.3 3.3h1.4L17 1l-2.8 4q1.3 1 1.3 3Z`;
const DRAGON = "M1 2l9 3-2-4 7 5q3 1 4 4l5 3-1 2-8-1 6 4-2 1-7-2q-2 3 0 7H2q-1-5 2-9l-4-1 5-3ZM13 8.5l1.5 2.5H17Z";
const EYE = `M0 12q12-15 24 0-12 15-24 0Z${dot(12, 12, 5)}${dot(12, 12, 2.4)}`;
const CHIP = "M12 1l9.5 5.5v11L12 23l-9.5-5.5v-11ZM12 4.5L5.5 8.2v7.6l6.5 3.7 6.5-3.7V8.2ZM12 8l3.5 2v4L12 16l-3.5-2v-4Z";
const SPARK = "M11 2q1.5 9.5 10 11-8.5 1.5-10 11-1.5-9.5-10-11 8.5-1.5 10-11ZM19.5 0q.5 3.5 4 4-3.5.5-4 4-.5-3.5-4-4 3.5-.5 4-4Z";
const LOOP = `M12 9.5q3-3.5 6.5-3.5a6 6 0 0 1 0 12q-3.5 0-6.5-3.5Q9 18 5.5 18a6 6 0 0 1 0-12Q9 6 12 9.5Z${dot(5.7, 12, 3)}${dot(18.3, 12, 3)}`;
const SHIELD = "M12 1l9 3q1 14-9 19Q2 18 3 4ZM11 6v4H7v2h4v6h2v-6h4v-2h-4V6Z";
const PEAKS = `M0 21L8 6l5 9 3-5 8 11ZM8 9.5L6 13l2-1 2 1Z${dot(18, 4.5, 2.5)}`;
const JAWS = "M1 11Q2 2 12 2t11 9l-3-4-2.5 4-2.7-5L12 11 9.2 6l-2.7 5L4 7ZM1 13l3 4 2.5-4 2.7 5 2.8-5 2.8 5 2.7-5 2.5 4 3-4q-1 9-11 9T1 13Z";
const RETURN = "M10 1v4.5q12 0 12 9.5 0 7-10 8 6-3 5-7.5-1-4-7-4V16L1 8.5Z";

const OF_RACE = [
  [/Dragon|Wyrm|Dinosaur|Reptile/, DRAGON], [/Winged|Fairy|Divine/, WINGS], [/Beast/, PAW], [/Warrior/, SWORD], [/Spellcaster/, HAT],
  [/Machine/, GEAR], [/Aqua/, DROP], [/Fish|Serpent/, FISH], [/Plant/, LEAF], [/Zombie/, SKULL], [/Fiend/, HORNS], [/Pyro/, FLAME],
  [/Thunder/, BOLT], [/Rock/, GEM], [/Insect/, BEETLE], [/Cyberse/, CHIP],
];
const OF_TYPE = [[/Quick/, BOLT], [/Continuous/, LOOP], [/Equip/, SHIELD], [/Field/, PEAKS], [/Ritual/, FLAME], [/Counter/, RETURN], [/Trap/, JAWS], [/Spell/, SPARK]];

/** In place of art: a monster's Type or a card's kind, before a burst that comes from the passcode. */
export function emblem({ code, race, types }) {
  const [table, words] = race === undefined ? [OF_TYPE, types.join()] : [OF_RACE, race];
  const bits = Math.imul(code, 0x9e3779b1) >>> 8;
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", "-3 -3 30 30");
  svg.setAttribute("aria-hidden", "true");
  svg.style.setProperty("--tint", `${(bits >> 12) % 360}deg`);
  addPath(svg, "halo", burst(4 + (bits % 9), 40, 5 + ((bits >> 4) % 9)));
  addPath(svg, "core", table.find(([pattern]) => pattern.test(words))?.[1] ?? EYE);
  return svg;
}

function burst(points, outer, inner) {
  const corners = Array.from({ length: points * 2 }, (_, index) => {
    const [angle, radius] = [(index * Math.PI) / points, index % 2 ? inner : outer];
    return `${(12 + radius * Math.sin(angle)).toFixed(1)},${(12 - radius * Math.cos(angle)).toFixed(1)}`;
  });
  return `M${corners.join(" ")}Z`;
}
