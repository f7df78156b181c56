// The filter box and the paging of lists: see the `list` macro in parts.html.
"use strict";

{
  // Rows of a list. Past that, paper says how many are left out.
  const MOST_PRINTED = 500;
  const LABELS = /<(aside|h5|summary|thead)\b.*?<\/\1>|<[^>]*>/gs;
  const ENTITY = /&(?:amp|lt|gt|nbsp|#34|#39);/g;
  const CHARACTERS = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&nbsp;": " ", "&#34;": '"', "&#39;": "'" };

  const filter = document.getElementById("filter");
  const numbers = new Intl.NumberFormat(document.documentElement.dataset.locale);
  const fold = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

  // An item of a list. One that came in a <noscript> becomes elements only when it is first shown.
  class Item {
    #node;
    #text;

    constructor(node) {
      this.#node = node.localName === "noscript" ? node.textContent : node;
    }

    get element() {
      if (typeof this.#node === "string") {
        const holder = document.createElement("template");
        holder.innerHTML = this.#node;
        this.#node = holder.content.firstElementChild;
      }
      return this.#node;
    }

    get text() {
      this.#text ??= fold(
        (this.#node.outerHTML ?? this.#node).replace(LABELS, " ").replace(ENTITY, (name) => CHARACTERS[name]),
      );
      return this.#text;
    }
  }

  class List {
    constructor(element) {
      this.element = element;
      this.items = Array.from(element.children, (node) => new Item(node));
      this.more = Object.assign(document.createElement("button"), { className: "more" });
      this.more.addEventListener("click", () => this.showMore());
      (element.closest(".table") ?? element).after(this.more);
    }

    narrow(words) {
      const context = fold(this.element.dataset.context);
      const wanted = words.filter((word) => !context.includes(word));
      this.matches = this.items.filter((item) => wanted.every((word) => item.text.includes(word)));
      this.element.replaceChildren();
      this.addPage();
    }

    addPage() {
      const from = this.element.childElementCount;
      const page = this.matches.slice(from, from + Number(this.element.dataset.page));
      this.element.append(...page.map((item) => item.element));
      const [shown, all] = [from + page.length, this.matches.length];
      this.more.hidden = shown === all;
      this.more.textContent = `Showing ${numbers.format(shown)} of ${numbers.format(all)}. Show more`;
      return page;
    }

    showMore() {
      // The button may vanish, and a keyboard should go on from the first new item.
      const { element } = this.addPage()[0];
      element.tabIndex = -1;
      element.focus();
    }
  }

  const lists = Array.from(document.querySelectorAll(".list"), (element) => new List(element));
  const scopes = document.querySelectorAll("main section, .scope");

  const applyFilter = () => {
    const words = fold(filter.value).split(/\s+/).filter(Boolean);
    const filtering = words.length > 0;
    for (const list of lists) list.narrow(words);
    const found = lists.filter((list) => list.matches.length);
    for (const scope of scopes) {
      scope.hidden = filtering && !found.some((list) => scope.contains(list.element));
    }
    document.body.classList.toggle("filtering", filtering);
    const count = found.reduce((sum, list) => sum + list.matches.length, 0);
    document.getElementById("matches").textContent = filtering
      ? `${count ? numbers.format(count) : "No"} ${count === 1 ? "match" : "matches"} for “${filter.value.trim()}”`
      : "";
  };

  const clearFilter = () => {
    if (!filter.value) return;
    filter.value = "";
    applyFilter();
  };

  filter.addEventListener("input", () => {
    applyFilter();
    scrollTo(0, Math.min(scrollY, document.querySelector(".masthead").offsetHeight));
  });
  document.querySelector("nav").addEventListener("click", ({ target }) => {
    if (target.hash && document.querySelector(target.hash).hidden) clearFilter();
  });
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") clearFilter();
    if (event.key === "/" && event.target !== filter) {
      event.preventDefault();
      filter.focus();
    }
  });
  addEventListener("beforeprint", () => {
    for (const list of lists) {
      while (!list.more.hidden && list.element.childElementCount < MOST_PRINTED) list.addPage();
    }
    const closed = document.querySelectorAll("details:not([open])");
    const setOpen = (open) => closed.forEach((details) => (details.open = open));
    setOpen(true);
    addEventListener("afterprint", () => setOpen(false), { once: true });
  });

  document.body.classList.add("with-script");
  applyFilter();
}
