// The filter box, the paging of lists (see the `list` macro in parts.html), and links with a way back.
"use strict";

const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));
const numbers = new Intl.NumberFormat(document.documentElement.dataset.locale);
const fold = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const isField = (node) => node.matches("input, textarea, select");

const focusOn = (element, options) => {
  if (!element.matches("a, button, input, textarea, summary")) element.tabIndex = -1;
  element.focus(options);
};

// An item of a list. One that came in a <noscript> becomes elements only when it is first shown.
class Item {
  static #LABELS = /<(aside|h5|summary|thead)\b.*?<\/\1>|<[^>]*>/gs;
  static #CHARACTERS = { amp: "&", lt: "<", gt: ">", nbsp: " ", "#34": '"', "#39": "'", quot: '"', "#x27": "'" };
  static #read = (html) => fold(html.replace(Item.#LABELS, " ").replace(/&(#?\w+);/g, (all, name) => Item.#CHARACTERS[name] ?? all));
  #element;
  #text;

  constructor(node) {
    const isWaiting = node.localName === "noscript";
    this.html = isWaiting ? node.textContent : node.outerHTML;
    this.#element = isWaiting ? null : node;
  }

  get element() {
    return (this.#element ??= Object.assign(document.createElement("template"), { innerHTML: this.html }).content.firstElementChild);
  }

  get text() {
    return (this.#text ??= Item.#read(this.html));
  }

  get name() {
    return Item.#read(this.html.match(/<h4>(.*?)<\/h4>/s)?.[1] ?? "").trim();
  }
}

class List {
  constructor(element) {
    this.element = element;
    this.items = Array.from(element.children, (node) => new Item(node));
    this.more = Object.assign(document.createElement("button"), { className: "more" });
    // The button may vanish, and a keyboard should go on from the first new item.
    this.more.addEventListener("click", () => focusOn(this.addPage()[0].element));
    (element.closest(".table") ?? element).after(this.more);
  }

  narrow(words) {
    const context = fold(this.element.dataset.context);
    const wanted = words.filter((word) => !context.includes(word));
    const ranks = [[], [], []];
    for (const item of this.items.filter((each) => wanted.every((word) => each.text.includes(word)))) {
      const name = wanted.length ? item.name : "";
      const isNamed = name && wanted.every((word) => name.includes(word));
      ranks[isNamed ? Number(name !== wanted.join(" ")) : 2].push(item);
    }
    this.rank = ranks.findIndex((items) => items.length);
    this.waiting = ranks.flat();
    this.element.dataset.matches = this.waiting.length;
    this.element.replaceChildren();
    this.addPage();
  }

  addPage(page = this.waiting.splice(0, Number(this.element.dataset.page))) {
    this.element.append(...page.map((item) => item.element));
    const [shown, matches] = [this.element.childElementCount, this.element.dataset.matches].map(numbers.format);
    this.more.hidden = !this.waiting.length;
    this.more.textContent = `Showing ${shown} of ${matches}. Show more`;
    return page;
  }

  include(id) {
    const at = this.waiting.findIndex((item) => item.html.includes(` id="${id}"`));
    if (at >= 0) this.addPage(this.waiting.splice(at, 1));
  }
}

const lists = all(".list[data-page]").map((element) => new List(element));

// Where the items come from. An editor puts its server here.
const source = {
  campaigns: all(".campaign"),

  narrow(words) {
    for (const list of lists) list.narrow(words);
    if (!this.campaigns[0]?.isConnected) return;
    const ranks = new Map(lists.filter((list) => list.rank >= 0).reverse().map((list) => [list.element.closest(".campaign"), list.rank]));
    const rankOf = (campaign) => (words.length ? (ranks.get(campaign) ?? 2) : 0);
    this.campaigns[0].parentElement.append(...[...this.campaigns].sort((one, other) => rankOf(one) - rankOf(other)));
  },

  include(id) {
    for (const list of lists) list.include(id);
  },
};

// Marks each of the words within these elements, and unfolds what hides one. Gives the elements that hold any.
const highlight = (name, within, words) => {
  const [ranges, holders] = [[], []];
  for (const element of words.length ? within : []) {
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    for (let node; (node = texts.nextNode()); ) {
      if (node.parentElement.closest("h5, summary, thead, button, select, label, .stepper, .source")) continue;
      // One for one, so that the places of the matches are those in the text.
      const text = node.data.replace(/[^ -@[-~]/g, (character) => fold(character)[0] ?? character);
      for (const word of words) {
        for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
          ranges.push(new StaticRange({ startContainer: node, startOffset: at, endContainer: node, endOffset: at + word.length }));
          holders.push(node.parentElement);
        }
      }
    }
    holders.push(...all("input[value]:not([type])", element).filter((input) => words.some((word) => fold(input.value).includes(word))));
  }
  CSS.highlights?.set(name, ranges.reduce((marks, range) => marks.add(range), new Highlight()));
  for (const field of all(`[data-${name}]`)) field.removeAttribute(`data-${name}`);
  for (const field of holders.filter(isField)) field.setAttribute(`data-${name}`, "");
  return holders;
};

const filter = {
  box: document.getElementById("filter"),
  words: [],
  unfolded: new Set(),

  async apply() {
    const words = fold(this.box.value).split(/\s+/).filter(Boolean);
    // Where the reader was, or the match that they have since gone into.
    const match = document.activeElement.closest(".list > *");
    if (match || !this.words.length) this.place = placeOf(match);
    const focus = document.activeElement;
    this.words = words;
    await source.narrow(words);
    if (words !== this.words) return;
    for (const details of this.unfolded) details.open &&= details.contains(focus);
    this.unfolded.clear();
    this.show();
    if (words.length) return scrollTo(0, Math.min(scrollY, document.querySelector(".masthead").offsetHeight));
    await returnTo(this.place);
    if (document.activeElement === document.body) focus.focus({ preventScroll: true });
  },

  show() {
    document.body.classList.toggle("filtering", this.words.length > 0);
    for (const holder of highlight("match", all(".list > *"), this.words)) {
      const details = holder.closest("details:not([open])");
      if (details) this.unfolded.add(Object.assign(details, { open: true }));
    }
    const count = all("[data-matches]").reduce((sum, list) => sum + Number(list.dataset.matches), 0);
    document.getElementById("matches").textContent = this.words.length
      ? `${count ? numbers.format(count) : "No"} ${count === 1 ? "match" : "matches"} for “${this.box.value.trim()}”`
      : "";
  },

  async set(query) {
    if (!this.box || this.box.value === query) return;
    this.box.value = query;
    await this.apply();
  },
};

// What is on the screen, and how far down. Lists grow and shrink above it, so pixels alone would not do.
const placeOf = (element) => {
  const isInView = (each) => each.getBoundingClientRect().bottom > innerHeight / 4;
  element ??= all(".list > *, main h2").find(isInView) ?? document.body;
  return { element, id: element.closest(".list > [id]")?.id, top: element.getBoundingClientRect().top };
};

const returnTo = async ({ element, id, top }) => {
  if (id && !document.getElementById(id)) await source.include(id);
  const found = element.isConnected ? element : document.getElementById(id);
  if (found) scrollBy(0, found.getBoundingClientRect().top - top);
  return found;
};

const trail = {
  button: document.getElementById("back"),

  // Remembers where the reader is, for the button and for the browser's own way back.
  leave(from, address = "") {
    const title = from.closest("main > section")?.querySelector("h2").textContent;
    this.origin = { ...placeOf(from), query: filter.box?.value ?? "" };
    this.button.textContent = title ? `← Back to “${title}”` : "← Back";
    this.button.hidden = false;
    history.scrollRestoration = "manual";
    history.pushState(null, "", address);
  },

  // Goes to the element with this id, and there to the text that is quoted.
  async follow(id, quotes = "") {
    if (!document.getElementById(id)?.offsetParent) await filter.set("");
    if (!document.getElementById(id)) await source.include(id);
    const target = document.getElementById(id);
    if (!target) return;
    const isShown = (holder) => !holder.closest(".result, .issue");
    const holders = highlight("quoted", [target], quotes ? [fold(quotes)] : []).filter(isShown);
    const holder = holders.find((each) => fold(isField(each) ? each.value : (each.firstChild.data ?? "")) === fold(quotes)) ?? holders[0];
    const details = holder?.closest("details");
    if (details) details.open = true;
    target.scrollIntoView();
    holder?.scrollIntoView({ block: "nearest" });
    focusOn(holder && isField(holder) ? holder : target, { preventScroll: true });
  },

  async back() {
    const { origin } = this;
    if (!origin) return;
    this.origin = null;
    this.button.hidden = true;
    highlight("quoted", [], []);
    await filter.set(origin.query);
    (await returnTo(origin))?.focus({ preventScroll: true });
  },
};

filter.box?.addEventListener("input", () => filter.apply());
trail.button.addEventListener("click", () => history.back());
addEventListener("popstate", () => (trail.origin ? trail.back() : trail.follow(location.hash.slice(1))));

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link) return;
  event.preventDefault();
  [trail.origin, trail.button.hidden] = [null, true];
  if (link.closest("main")) trail.leave(link, link.hash);
  else history.replaceState(null, "", link.hash);
  trail.follow(link.hash.slice(1), link.dataset.quotes);
});

addEventListener("keydown", (event) => {
  if (event.defaultPrevented || !filter.box) return;
  if (event.key === "Escape") filter.set("");
  if (event.key === "/" && !isField(event.target)) {
    event.preventDefault();
    filter.box.focus({ preventScroll: true });
  }
});

addEventListener("beforeprint", () => {
  // Past that, paper says how many rows are left out.
  const MOST_PRINTED = 500;
  for (const list of lists) {
    while (!list.more.hidden && list.element.childElementCount < MOST_PRINTED) list.addPage();
  }
  const closed = all("details:not([open])");
  const setOpen = (open) => closed.forEach((details) => (details.open = open));
  setOpen(true);
  addEventListener("afterprint", () => setOpen(false), { once: true });
});

document.documentElement.classList.add("with-script");
source.narrow([]);
addEventListener("DOMContentLoaded", () => location.hash && trail.follow(location.hash.slice(1)));
