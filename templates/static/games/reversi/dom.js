/** A new element. Text goes in as text, so a name can never become markup. */
export function element(tag, className, text = "") {
  const node = document.createElement(tag);
  node.className = className;
  node.textContent = text;
  return node;
}

export function setText(node, text) {
  // Setting the same text again would make a screen reader repeat it.
  if (node.textContent !== text) node.textContent = text;
}
