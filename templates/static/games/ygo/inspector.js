import { button, element, holding } from "../../viewer/dom.js";
import { face } from "./card.js";

const FIGURES = { level: "Level", rank: "Rank", link: "Link", scale: "Scale", attack: "ATK", defense: "DEF" };
const HIDDEN = { name: "A hidden card", types: [], text: "In this view, only its owner knows what it is." };

/** The dialog that shows cards in full. Returns a function that opens it on a list of cards. */
export function createInspector(dialog, cardOf, onOpen) {
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());

  function details(card) {
    const printed = cardOf(card.code) ?? HIDDEN;
    const kinds = [card.attribute ?? printed.attribute, card.race ?? printed.race, printed.types.join(" ")].filter(Boolean);
    const figures = Object.entries(FIGURES).filter(([key]) => key in printed).map(([key, label]) => {
      const now = card[key] ?? printed[key];
      return `${label} ${now}${now === printed[key] ? "" : ` (printed ${printed[key]})`}`;
    });
    const states = [
      card.position?.replace(/attack|defense/, "$& position"),
      card.equipped_to && `equipped to the card in ${card.equipped_to}`,
      card.negated && "effects negated",
      printed.arrows && `arrows: ${printed.arrows.join(", ")}`,
      ...Object.entries(card.counters ?? {}).map(([name, count]) => `${name} × ${count}`),
    ].filter(Boolean);
    const materials = (card.materials ?? []).map((material) =>
      button("tag", `Material: ${cardOf(material.code).name}`, () => open("Xyz Materials", card.materials)),
    );
    const words = holding(
      element("div", ""),
      element("h3", "", printed.name),
      element("p", "muted", kinds.join(" · ")),
      figures.length && element("p", "numbers", figures.join(" · ")),
      element("p", "text", printed.text),
      holding(element("p", "tags"), ...states.map((state) => element("span", "tag", state)), ...materials),
    );
    const picture = face(cardOf(card.code), { ...card, position: undefined });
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
