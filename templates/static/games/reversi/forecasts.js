import { element, holding } from "../../viewer/dom.js";

const RESULTS = ["win", "draw", "loss"];

/** In a confidence game, show each side's latest forecast under its name. */
export function drawForecasts(root, frames, ply) {
  const any = frames.some(({ confidence }) => confidence);
  for (const player of root.querySelectorAll("[data-player]")) {
    player.querySelector(".forecast")?.remove();
    if (!any) continue;
    const latest = frames.slice(0, ply + 1).findLast(({ side, confidence }) => confidence && side === player.dataset.player)?.confidence;
    const bar = element("span", "odds");
    for (const result of latest ? RESULTS : []) bar.appendChild(element("i", result)).style.width = `${Number(latest[result])}%`;
    const words = latest ? RESULTS.map((result) => `${result} ${latest[result]}%`).join(" · ") : "no forecast yet";
    player.querySelector(".name").append(holding(element("small", "forecast"), bar, words));
  }
}
