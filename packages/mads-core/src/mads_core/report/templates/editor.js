// The editor's talk with its server, which holds every edit and renders every part.
const view = { page: document.body.dataset.page, query: "", shown: {}, wanted: [] };

// What is said while another page is on its way is meant for that one.
let isLeaving = false;
const say = (text, tone = "caution") => {
  if (isLeaving) sessionStorage.setItem("notice", JSON.stringify([text, tone]));
  Object.assign(document.getElementById("notice"), { textContent: text, className: `banner ${tone}` });
};

const server = {
  // Names the state that this page shows. The server tells a page that has fallen behind.
  stamp: document.body.dataset.stamp,
  turns: Promise.resolve(),
  LOST: "mads serve does not answer, so nothing more is kept. The edits in the list are on disk. If it has ended, start it again and open its new address.",

  async ask(path, body = {}) {
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ ...body, stamp: this.stamp }) };
    // It is to arrive even if the page closes. Browsers promise that only for 64 kB at a time.
    const keepalive = ["edit", "leave"].includes(path) && request.body.length < 10_000;
    const response = await fetch(path, { ...request, keepalive }).catch(() => null);
    if (response?.headers.get("Content-Type")?.includes("json")) return response.json();
    throw new Error(response && response.status !== 403 ? `mads failed: ${response.status} ${response.statusText}.` : this.LOST);
  },

  // One at a time, so that each starts from the page as the last one left it.
  inTurn(task) {
    return (this.turns = this.turns.then(task).catch((error) => say(error.message, "bad")));
  },
};

// After an edit any part may be outdated. Only those in view are rendered again, and the rest when they come into it.
const parts = {
  inView: new Set(),
  outdated: new Set(),

  watcher: new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) parts.inView[isIntersecting ? "add" : "delete"](target);
      parts.catchUp();
    },
    { rootMargin: "200px" },
  ),

  catchUp() {
    clearTimeout(this.timer);
    const due = () => [...this.inView].filter((part) => this.outdated.has(part));
    if (due().length) this.timer = setTimeout(() => server.inTurn(() => due().length && this.render(due())), 150);
  },

  // Without elements, the whole page.
  async render(elements = []) {
    const reply = await server.ask("view", { ...view, parts: elements.map((part) => part.dataset.part) });
    isLeaving = Boolean(reply.moved_to);
    if (isLeaving) return location.assign(reply.moved_to);
    if (elements.length && reply.stamp !== server.stamp) return this.fallenBehind();
    if (elements.length) {
      elements.forEach((part, at) => {
        const fresh = Object.assign(document.createElement("template"), { innerHTML: reply.html[at] }).content.firstElementChild;
        if (fresh) morph(part, fresh);
        this.outdated.delete(part);
      });
    } else {
      morph(document.body, new DOMParser().parseFromString(reply.html[0], "text/html").body);
      server.stamp = reply.stamp;
      this.outdated.clear();
    }
    this.rendered();
  },

  rendered() {
    for (const part of all("[data-part]")) this.watcher.observe(part);
    for (const time of all("time[datetime^='2']")) {
      time.textContent = new Date(time.dateTime).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    }
    filter.show();
    document.dispatchEvent(new Event("rendered"));
  },

  async fallenBehind() {
    // Whoever is typing has not seen the value that now comes under their text.
    for (const box of all("input, textarea").filter(isDirty)) box.seen ??= box.defaultValue;
    await this.render();
    say("This page was behind another tab, or a newer run. It is up to date now, and no edit was lost.");
  },
};

// Sends a change, and shows what came of it. `accepted` is called before the page is rendered again.
const act = async (path, body, from, accepted = () => {}) => {
  const slow = setTimeout(() => say("Working…"), 700);
  const reply = await server.ask(path, body).finally(() => clearTimeout(slow));
  say("");
  if (!reply.refusal) accepted();
  if (reply.was_behind) {
    await parts.fallenBehind();
  } else if (!reply.refusal) {
    server.stamp = reply.stamp;
    parts.outdated = new Set(all("[data-part]"));
    const near = [from?.closest("main [data-part]"), document.querySelector(".bar")].filter(Boolean);
    await parts.render(reply.is_reshaped || view.page !== "account" ? [] : near);
    parts.catchUp();
  }
  if (reply.remark) say(reply.remark);
  if (reply.job) progress.follow(reply.job);
  return reply;
};

// Work that takes a while: saving, revising, restoring and pushing.
const progress = {
  dialog: document.getElementById("progress"),

  async follow(job) {
    const [title, meter, log, failure, button] = all("h2, progress, pre, .issue, button", this.dialog);
    if (this.isRunning) return;
    this.isRunning = true;
    this.dialog.showModal();
    try {
      for (;;) {
        title.textContent = job.title;
        log.textContent = job.lines.join("\n");
        log.scrollTop = log.scrollHeight;
        [meter.hidden, failure.hidden, failure.textContent] = [!job.is_running, !job.failure, job.failure];
        button.textContent = job.is_running ? "Stop" : "Close";
        if (!job.is_running) break;
        await new Promise((resume) => setTimeout(resume, 150));
        ({ job } = await server.ask("status"));
      }
      await server.inTurn(() => parts.render());
    } catch (error) {
      [job.failure, failure.textContent, failure.hidden, button.textContent] = [true, error.message, false, "Close"];
    }
    this.isRunning = false;
    if (job.failure) return;
    // An instruction stays in its box until it has been carried out.
    this.form?.reset();
    this.dialog.close();
    say(job.result, "good");
    // What a run asks of its reader stands at the top.
    await filter.set("");
    scrollTo(0, 0);
  },
};

progress.dialog.addEventListener("cancel", (event) => progress.isRunning && event.preventDefault());
progress.dialog.querySelector("button").addEventListener("click", () => (progress.isRunning ? server.ask("stop") : progress.dialog.close()));

const post = (path, body, from) =>
  server.inTurn(async () => {
    // A field may hold what the server has not taken, and then it objects.
    if (!document.dispatchEvent(new CustomEvent("posting", { detail: path, cancelable: true }))) return;
    const is_imported = document.getElementById("imported")?.checked;
    const { refusal } = await act(path, { ...body, is_imported }, from);
    if (!refusal) return from?.matches(".instruction") && (progress.form = from);
    say(refusal, "bad");
    if (document.querySelector(".pending .badge.error")) document.querySelector(".pending").open = true;
  });

source.narrow = (words) => {
  Object.assign(view, { query: words.join(" "), shown: {} });
  return server.inTurn(() => view.query === words.join(" ") && parts.render());
};

source.include = (id) => {
  view.wanted.push(id);
  return server.inTurn(() => parts.render());
};

// The second half of a double click would fall on whatever has moved under the pointer.
addEventListener("click", (event) => event.detail > 1 && event.target.closest("button:is(.remove, [data-edit], [data-post])") && event.stopPropagation(), true);

// The tick says what became of one run's file, so it outlasts the page.
document.addEventListener("change", ({ target }) => target.id === "imported" && localStorage.setItem(target.name, target.checked || ""));
document.addEventListener("rendered", () => all("#imported").forEach((box) => (box.checked = Boolean(localStorage.getItem(box.name)))));

document.addEventListener("click", ({ target }) => {
  if (!target.closest(".pending") || target.closest("a")) document.querySelector(".pending").open = false;
  const button = target.closest("button");
  if (button?.dataset.post) post(button.dataset.post, { value: button.value }, button);
  if (!button?.dataset.list) return;
  view.shown[button.dataset.list] = Number(button.dataset.next);
  const list = button.previousElementSibling;
  const last = (list.querySelector(":scope > .list") ?? list).lastElementChild;
  server.inTurn(async () => {
    await parts.render();
    if (last?.nextElementSibling) focusOn(last.nextElementSibling);
  });
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  if (form.dataset.post) post(form.dataset.post, Object.fromEntries(new FormData(form, event.submitter)), form);
});

document.addEventListener("keydown", (event) => {
  const pending = document.querySelector(".pending");
  if (event.key === "Escape" && pending.open) {
    event.preventDefault();
    pending.open = false;
  }
});

const lookForNews = () =>
  server.inTurn(async () => {
    if (document.hidden || progress.isRunning || isLeaving) return;
    const { stamp, job } = await server.ask("status");
    if (document.getElementById("notice").textContent === server.LOST) say("");
    document.dispatchEvent(new Event("answered"));
    if (job?.is_running) progress.follow(job);
    else if (stamp !== server.stamp) await parts.fallenBehind();
  });

setInterval(lookForNews, 3000);
// On a reload, the old page's last edits arrive after this one was rendered.
setTimeout(lookForNews, 300);
document.addEventListener("visibilitychange", lookForNews);
new ResizeObserver(([{ target }]) => document.documentElement.style.setProperty("--dock", `${target.offsetHeight}px`)).observe(document.querySelector(".bar"));
addEventListener("DOMContentLoaded", () => {
  parts.rendered();
  const carried = JSON.parse(sessionStorage.getItem("notice"));
  sessionStorage.removeItem("notice");
  if (carried) say(...carried);
});
