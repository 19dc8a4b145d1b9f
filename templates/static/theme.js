// Not a module: it runs before the first paint, so that a chosen theme never flashes the other.
{
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);
  const announce = () => document.querySelector(".theme-switch")?.setAttribute("aria-pressed", isDark());
  const withStorage = (use) => {
    try {
      return use(localStorage);
    } catch {
      return null; // Where storage is blocked, the choice lasts for this page.
    }
  };

  root.classList.add("js");
  const stored = withStorage((storage) => storage.getItem("ladder-theme"));
  if (stored) root.dataset.theme = stored;

  document.addEventListener("DOMContentLoaded", announce);
  system.addEventListener("change", announce);
  document.addEventListener("click", ({ target }) => {
    if (!target.closest?.(".theme-switch")) return;
    const dark = !isDark();
    if (dark === system.matches) {
      delete root.dataset.theme;
      withStorage((storage) => storage.removeItem("ladder-theme"));
    } else {
      root.dataset.theme = dark ? "dark" : "light";
      withStorage((storage) => storage.setItem("ladder-theme", root.dataset.theme));
    }
    announce();
  });
}
