import { plyInAddress, putPlyInAddress } from "./address.js";
import { bindKeys } from "./keys.js";
import { createTimeline } from "./timeline.js";

const PAUSE_ICON = "M6 5h4v14H6zM14 5h4v14h-4z";

/**
 * Move through a game by buttons, keys, graph, scrubber, autoplay and address.
 * `draw(ply, stepped)` shows a ply; `stepped` says that its neighbour was shown before.
 *
 * When the frames change, as on a `replay` event: take the new frames, empty the graph and draw it again, and then call
 * `setLastPly(frames.length - 1)`. It calls `draw`, and follows to the new last ply if the old one was showing.
 * `current()` is the ply that shows. If `intercept(action)` is true, the viewer has dealt with that button or key itself.
 */
export function createTransport(root, lastPly, draw, intercept = () => false) {
  const part = (selector) => root.querySelector(selector);
  const control = (action) => part(`[data-action=${action}]`);
  const playIcon = control("play").querySelector("path");
  const playOutline = playIcon.getAttribute("d");
  const markTimeline = createTimeline(part(".graph"), lastPly, choose);
  let ply = Math.min(plyInAddress() ?? 0, lastPly);
  let timer = null;

  function refresh(stepped) {
    const playing = timer !== null;
    root.dataset.ply = ply;
    part(".narration").setAttribute("aria-live", playing ? "off" : "polite");
    draw(ply, stepped);
    markTimeline(ply, lastPly);
    part(".scrubber").max = lastPly;
    part(".scrubber").value = ply;
    part(".scrubber").setAttribute("aria-valuetext", `${ply} of ${lastPly}`);
    part(".permalink").href = `#ply-${ply}`;
    control("play").setAttribute("aria-pressed", playing);
    playIcon.setAttribute("d", playing ? PAUSE_ICON : playOutline);
    for (const action of ["first", "previous"]) control(action).setAttribute("aria-disabled", ply === 0);
    for (const action of ["next", "last"]) control(action).setAttribute("aria-disabled", ply === lastPly);
  }

  function show(wanted, keepPlaying) {
    const before = ply;
    ply = Math.max(0, Math.min(wanted, lastPly));
    clearTimeout(timer);
    timer = keepPlaying && ply < lastPly ? setTimeout(() => show(ply + 1, true), Number(part(".speed").value)) : null;
    refresh(Math.abs(ply - before) === 1);
    putPlyInAddress(ply);
  }

  function choose(wanted) {
    show(wanted, false);
  }

  function setLastPly(last) {
    const before = ply;
    ply = ply === lastPly ? last : Math.min(ply, last);
    lastPly = last;
    refresh(ply === before + 1);
    if (ply !== before && plyInAddress() !== null) putPlyInAddress(ply);
  }

  const actions = {
    first: () => choose(0),
    previous: () => choose(ply - 1),
    next: () => choose(ply + 1),
    last: () => choose(lastPly),
    play: () => (timer !== null ? choose(ply) : show(ply === lastPly ? 0 : ply + 1, true)),
  };
  for (const [name, action] of Object.entries(actions)) actions[name] = () => intercept(name) || action();
  bindKeys(actions);
  for (const [name, action] of Object.entries(actions)) control(name).addEventListener("click", action);
  part(".scrubber").addEventListener("input", (event) => choose(Number(event.target.value)));
  window.addEventListener("hashchange", () => {
    const linked = plyInAddress();
    if (linked === null) return;
    choose(linked);
    part(".stage").scrollIntoView({ block: "nearest" });
  });
  return { choose, setLastPly, current: () => ply, start: () => refresh(false), pause: () => timer !== null && choose(ply) };
}
