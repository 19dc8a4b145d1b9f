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

export function button(className, text, onPress) {
  const node = element("button", className, text);
  node.type = "button";
  node.addEventListener("click", onPress);
  return node;
}

export function holding(node, ...children) {
  node.append(...children.filter(Boolean));
  return node;
}

export function addPath(svg, className, outline) {
  const path = document.createElementNS(svg.namespaceURI, "path");
  path.setAttribute("class", className);
  path.setAttribute("d", outline);
  return svg.appendChild(path);
}
