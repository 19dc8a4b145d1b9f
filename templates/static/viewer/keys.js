const ACTIONS = { ArrowLeft: "previous", ArrowRight: "next", Home: "first", End: "last", " ": "play" };

export function bindKeys(actions) {
  document.addEventListener("keydown", (event) => {
    const action = ACTIONS[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (document.querySelector("dialog[open]")) return;
    // A focused control keeps the keys that it needs for itself.
    const owners = action === "play" ? "button:not(.move), select, summary, [type=checkbox]" : "select, [type=range]";
    if (event.target.closest?.(owners)) return;
    event.preventDefault();
    actions[action]();
  });
}

/** A game's own shortcuts, by lower-case letter. */
export function bindLetters(actions) {
  document.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.closest?.("select")) return;
    actions[event.key.toLowerCase()]?.();
  });
}
