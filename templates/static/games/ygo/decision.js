import { button, element, holding } from "../../viewer/dom.js";
import { isRestart, PLAYERS } from "./positions.js";

/** Show the decision that led to a frame: the question, the answer, the player's words and the options. */
export function drawDecision(box, frame, { decks, frames, ending }) {
  const { decision, ply } = frame;
  const last = frames.length - 1;
  const parts = isRestart(frame) ? [
    element("p", "asked", `Attempt ${frame.attempt} begins`),
    element("p", "hint", decision.answer),
    ...remarks(decision),
  ] : decision ? describe(decision, `Decision ${ply} of ${last}`) : [
    element("p", "asked", "Opening position"),
    element("p", "hint", decks.filter(Boolean).join(" against ")),
    element("p", "muted", "Press play, or step through the decisions."),
  ];
  box.className = `decision p${decision?.player}`;
  box.replaceChildren(...[ply === last && element("p", "ending", ending), ...parts].filter(Boolean));
  box.scrollTop = 0;
}

function describe({ player, tool, hint, options, answer, arguments: given, seconds, text, reasoning }, place) {
  const asked = [place, PLAYERS[player], seconds >= 0.05 && `${seconds.toFixed(1)} s`].filter(Boolean);
  const chosen = options.indexOf(answer);
  const others = options.filter((_, index) => index !== chosen).map((label) => element("li", "", label));
  return [
    element("p", "asked", asked.join(" · ")),
    hint && element("p", "hint", hint),
    element("p", "answer", answer),
    ...remarks({ text, reasoning }),
    others.length && element("p", "asked", chosen < 0 ? "Chosen from" : "Other options"),
    holding(element("ul", "choices"), ...others),
    element("code", "muted", `${tool} ${JSON.stringify(given)}`),
  ];
}

function remarks({ text, reasoning }) {
  return [
    text && element("blockquote", "", text),
    reasoning && element("p", "asked", "Its reasoning"),
    reasoning && element("blockquote", "reasoning muted", reasoning),
  ];
}

export function drawChain(list, chain, cards, inspect) {
  list.replaceChildren(...chain.map(({ code, player, effect }, index) => {
    const link = button(`p${player}`, "", () => inspect(`Chain Link ${index + 1}, by ${PLAYERS[player]}`, [{ code }]));
    link.title = effect ?? "";
    return holding(element("li", ""), holding(link, element("b", "", `Chain ${index + 1}`), cards[code].name));
  }));
}
