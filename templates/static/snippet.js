// The badge's Markdown. A site that does not know its own address takes it from the browser.
const snippet = document.querySelector(".snippet");
if (snippet?.dataset.top) {
  const top = new URL(snippet.dataset.top, location).href.replaceAll("(", "%28").replaceAll(")", "%29");
  snippet.textContent = snippet.textContent.replaceAll("](", () => `](${top}`);
}
document.querySelector(".copy")?.addEventListener("click", async ({ target }) => {
  getSelection().selectAllChildren(snippet);
  try {
    await navigator.clipboard.writeText(snippet.textContent);
    target.textContent = "Copied";
  } catch {
    target.textContent = "Selected: copy it with the keyboard";
  }
});
