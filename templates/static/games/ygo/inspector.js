import { button, element, holding } from "../../viewer/dom.js";
import { face } from "./card.js";

const FIGURES = { level: "Level", rank: "Rank", link: "Link", scale: "Scale", attack: "ATK", defense: "DEF" };

/** The dialog that shows cards in full. Returns a function that opens it on a list of cards. */
export function createInspector(dialog, cards, onOpen) {
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());

  function details(card) {
    const printed = cards[card.code];
    const kinds = [printed.attribute, printed.race, printed.types.join(" ")].filter(Boolean);
    const figures = Object.entries(FIGURES).filter(([key]) => key in printed).map(([key, label]) => {
      const now = card[key] ?? printed[key];
      return `${label} ${now}${now === printed[key] ? "" : ` (printed ${printed[key]})`}`;
    });
    const states = [
      card.position?.replace(/attack|defense/, "$& position"),
      card.negated && "effects negated",
      printed.arrows && `arrows: ${printed.arrows.join(", ")}`,
      ...Object.entries(card.counters ?? {}).map(([name, count]) => `${name} × ${count}`),
    ].filter(Boolean);
    const materials = (card.materials ?? []).map((material) =>
      button("tag", `Material: ${cards[material.code].name}`, () => open("Xyz Materials", card.materials)),
    );
    const words = holding(
      element("div", ""),
      element("h3", "", printed.name),
      element("p", "muted", kinds.join(" · ")),
      figures.length && element("p", "numbers", figures.join(" · ")),
      element("p", "text", printed.text),
      holding(element("p", "tags"), ...states.map((state) => element("span", "tag", state)), ...materials),
    );
    const picture = face(printed, { ...card, position: undefined });
    picture.setAttribute("aria-hidden", "true");
    return holding(element("article", "details"), picture, words);
  }

  function open(title, shown) {
    onOpen();
    dialog.querySelector("h2").textContent = title;
    dialog.querySelector(".inspected").replaceChildren(...shown.map(details));
    if (!dialog.open) dialog.showModal();
    dialog.querySelector(".close").focus();
    dialog.scrollTop = 0;
  }
  return open;
}
