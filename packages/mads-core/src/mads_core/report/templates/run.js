// Stepping an ad preview through its combinations.
{
  // Every choice of `size` among `items`, each in the items' order.
  const choices = (items, size) =>
    size === 0
      ? [[]]
      : items.flatMap((item, at) => choices(items.slice(at + 1), size - 1).map((rest) => [item, ...rest]));

  // Choices that share nothing come first, so that a few steps show every text.
  const combinations = (texts, size) => {
    const seen = new Set();
    const [fresh, others] = [[], []];
    for (const choice of choices(texts, Math.min(size, texts.length))) {
      const isFresh = choice.every((text) => !seen.has(text));
      if (isFresh) choice.forEach((text) => seen.add(text));
      (isFresh ? fresh : others).push(choice);
    }
    return [...fresh, ...others];
  };

  // A tag such as {KeyWord:Green Tea} shows its default.
  const asShown = (item) => item.firstChild.data.replace(/\{[^{}:]+:([^{}]*)\}/g, "$1");
  const textsOf = (card, kind) => Array.from(card.querySelectorAll(`.${kind} > li`), asShown);

  document.addEventListener("click", ({ target }) => {
    if (!target.dataset.step) return;
    const card = target.closest(".group");
    const isSearchAd = !card.querySelector(".display");
    const headlines = combinations(textsOf(card, "headlines"), isSearchAd ? 3 : 1);
    const descriptions = combinations(textsOf(card, "descriptions"), isSearchAd ? 2 : 1);
    const count = Math.max(headlines.length, descriptions.length);
    const at = (Number(card.dataset.at ?? 0) + Number(target.dataset.step) + count) % count;
    card.dataset.at = at;
    card.querySelector(".headline").textContent = headlines[at % headlines.length].join(" | ");
    card.querySelector(".description").textContent = descriptions[at % descriptions.length].join(" ");
    card.querySelector("output").textContent = `Combination ${at + 1} of ${count}`;
    const pictures = card.querySelectorAll(".gallery img");
    if (pictures.length) card.querySelector(".display img").src = pictures[at % pictures.length].src;
  });
}
