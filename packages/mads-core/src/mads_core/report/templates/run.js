// An ad's preview: the combinations that its pins allow, one at a time.
const previews = {
  // For each card, the ad that it shows and the number of the combination.
  shown: new WeakMap(),

  // A tag such as {KeyWord:Green Tea} shows its default.
  asShown: (text) => text.replace(/\{[^{}:]+:([^{}]*)\}/g, "$1").trim(),
  textOf: (line) => previews.asShown(line.querySelector("input, textarea")?.value ?? line.firstChild?.data ?? ""),

  // A position takes a line that is pinned to it, or else one of the others, in their order.
  choices(lines, size, position = 1, free = lines.filter((line) => !line.dataset.pin)) {
    if (position > size) return [[]];
    const pinned = lines.filter((line) => Number(line.dataset.pin) === position);
    const rest = (left) => this.choices(lines, size, position + 1, left);
    if (pinned.length) return pinned.flatMap((line) => rest(free).map((others) => [line, ...others]));
    if (!free.length) return rest(free);
    return free.flatMap((line, at) => rest(free.slice(at + 1)).map((others) => [line, ...others]));
  },

  // Those that show the most new lines come first, so that a few steps show every one.
  combinations(ad, name, size) {
    const lines = all(`[data-texts="${name}"] > li`, ad).filter(this.textOf);
    const choices = this.choices(lines, size);
    const left = new Set(choices.filter((choice) => choice.length === choices[0].length));
    const [unseen, first] = [new Set([...left].flat()), []];
    while (unseen.size) {
      const news = (choice) => choice.filter((line) => unseen.has(line)).length;
      const best = [...left].reduce((one, other) => (news(other) > news(one) ? other : one));
      best.forEach((line) => unseen.delete(line));
      left.delete(best);
      first.push(best);
    }
    return [...first, ...left];
  },

  // With a `line`, the combination is one that holds it.
  show(card, { step = 0, line = null } = {}) {
    const before = this.shown.get(card);
    const ad = line?.closest(".ad") ?? (before?.ad.isConnected ? before.ad : card.querySelector(".ad"));
    if (!ad) return;
    const isSearchAd = !card.querySelector(".display");
    const parts = [
      [".headline", this.combinations(ad, "headlines", isSearchAd ? 3 : 1), " | "],
      [".description", this.combinations(ad, "descriptions", isSearchAd ? 2 : 1), " "],
    ];
    const count = Math.max(...parts.map(([, choices]) => choices.length));
    let at = ((before?.at ?? 0) + step + count) % count;
    for (const [, choices] of parts.filter(([, choices]) => !choices[at % choices.length].includes(line))) {
      const holding = choices.findIndex((choice) => choice.includes(line));
      if (holding >= 0) at = holding;
    }
    this.shown.set(card, { ad, at });
    for (const [selector, choices, between] of parts) {
      const spans = choices[at % choices.length].map((each) =>
        Object.assign(document.createElement(each === line ? "mark" : "span"), { textContent: this.textOf(each), line: each }),
      );
      card.querySelector(selector).replaceChildren(...spans.flatMap((span, index) => (index ? [between, span] : [span])));
    }
    if (step || at) card.querySelector(".stepper output").textContent = `Combination ${at + 1} of ${count}`;
    const pictures = all(".gallery img", card);
    if (pictures.length) card.querySelector(".display img").src = pictures[at % pictures.length].src;
  },
};

document.addEventListener("click", ({ target }) => {
  if (target.dataset.step) previews.show(target.closest(".group"), { step: Number(target.dataset.step) });
});
