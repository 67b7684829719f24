// Resolves when the first frame that shows `expected` has been painted, with the time since the key went down.
([selector, expected]) => {
  const shows = () => {
    const rows = document.querySelectorAll(selector);
    return rows.length === expected.length && expected.every((text, at) => rows[at].textContent === text);
  };
  wire.received.length = 0;
  window.keystroke = new Promise((resolve, reject) => {
    let pressed;
    addEventListener("keydown", (event) => (pressed = event.timeStamp), { once: true, capture: true });
    const painted = new MessageChannel();
    painted.port1.onmessage = () => resolve(performance.now() - pressed);
    const observer = new MutationObserver(() => {
      if (!shows()) return;
      observer.disconnect();
      requestAnimationFrame(() => painted.port2.postMessage(null));
    });
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    setTimeout(() => reject(new Error("The list never showed the expected rows.")), 60_000);
  });
}
