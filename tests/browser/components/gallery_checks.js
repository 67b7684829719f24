// What the gallery sweeps measure. Each check returns its findings as "state: what".
(() => {
  const stateOf = (element) => element.closest("[data-gallery-state]").dataset.galleryState;
  const inStates = (selector) =>
    [...document.querySelectorAll(`[data-gallery-state] :is(${selector})`)].filter((element) =>
      element.checkVisibility(),
    );
  const describe = (element) => `${stateOf(element)}: ${element.outerHTML.slice(0, 140)}`;

  function withoutLabels(text) {
    const rest = text.replace(/⟦[^⟦⟧]*⟧/g, "");
    return rest === text ? text.trim() : withoutLabels(rest);
  }

  function wordsOf(element) {
    const own = [...element.childNodes]
      .filter((node) => node.nodeType === Node.TEXT_NODE)
      .map((node) => node.data);
    const attributes = ["aria-label", "aria-description", "aria-valuetext", "title", "placeholder", "alt"];
    return [
      ...own.map((text) => ({ text, fromPeople: Boolean(element.closest("[dir=auto], bdi")) })),
      ...attributes.map((name) => ({ text: element.getAttribute(name) ?? "", fromPeople: false })),
    ];
  }

  window.galleryChecks = {
    unlabelled: () =>
      [...document.querySelectorAll("[data-gallery-state] *")]
        // What was announced before the language changed is still there.
        .filter((element) => !element.closest("[data-mm-live]"))
        .flatMap((element) =>
          wordsOf(element).map((words) => ({
            ...words,
            state: stateOf(element),
            text: withoutLabels(words.text),
          })),
        )
        .filter(({ text }) => /[a-z]/i.test(text)),

    // A card clips what sticks out, so the page's scroll width alone would not show it.
    stickingOut: () =>
      inStates("*")
        .filter((element) => !element.closest(".mm-visually-hidden, .mm-menu, dialog"))
        .filter((element) => {
          const box = element.getBoundingClientRect();
          const room = element.parentElement
            .closest(".mm-card, [data-gallery-state]")
            .getBoundingClientRect();
          return box.width > 0 && (box.left < room.left - 1 || box.right > room.right + 1);
        })
        .map(describe),

    smallerThan: (size) =>
      inStates("button, a[href], input, select, textarea, summary")
        .filter((element) => {
          const { width, height } = (
            element.closest("label") ??
            element.labels?.[0] ??
            element
          ).getBoundingClientRect();
          const own = element.getBoundingClientRect();
          return Math.min(Math.max(width, own.width), Math.max(height, own.height)) < size - 0.5;
        })
        .map(describe),
  };
})();
