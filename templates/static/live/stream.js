/** Call `hear` with each event's data. Returns a function that stops listening. */
export function follow(address, hear) {
  const offline = document.getElementById("offline") ?? {};
  let source = null;

  // A browser has six connections to a host, so a tab that nobody sees gives its own back.
  function connect() {
    source?.close();
    if (document.hidden) return;
    source = new EventSource(address);
    source.onmessage = (event) => hear(JSON.parse(event.data));
    source.onopen = () => (offline.hidden = true);
    source.onerror = () => {
      offline.hidden = false;
      if (source.readyState === EventSource.CLOSED) offline.textContent = "connection lost; open Live again";
    };
  }

  // The key is in a cookie by now, and must not travel with a copied link.
  const url = new URL(location.href);
  url.searchParams.delete("key");
  history.replaceState(history.state, "", url);

  document.addEventListener("visibilitychange", connect);
  connect();
  return () => {
    document.removeEventListener("visibilitychange", connect);
    source?.close();
  };
}
