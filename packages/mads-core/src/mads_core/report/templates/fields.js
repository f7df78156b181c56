// Typing in place: see controls.html. Each key is checked, and leaving a field or Enter makes it a pending edit.
{
  const BOXES = ".field > :is(input, textarea)";
  const boxOf = (field) => field.querySelector(":scope > :is(input, textarea)");
  // A form of several fields is one edit.
  const unitOf = (node) => node.closest("form[data-add]") ?? node.closest(".field");
  const messagesOf = (unit) => all(".messages", unit).at(-1);
  const isEverywhere = (node) =>
    Boolean(node.closest("[data-all]") ?? (node.closest(".asset") ?? node.closest(".line"))?.querySelector(":scope > :is(.tools, .foot) :checked[data-everywhere]"));

  const editOf = (unit) => {
    if (unit.dataset.add) {
      const values = all(BOXES, unit).map((box) => [box.parentElement.dataset.field, box.value]);
      return { do: "add", ...JSON.parse(unit.dataset.add), values: Object.fromEntries(values) };
    }
    const { seen, defaultValue, value } = boxOf(unit);
    return { do: "set", at: JSON.parse(unit.dataset.at), field: unit.dataset.field, old: seen ?? defaultValue, new: value, everywhere: isEverywhere(unit) };
  };

  const boxesOf = (unit) => (unit.matches("form") ? all(BOXES, unit) : [boxOf(unit)]);
  const isChanged = (unit) => boxesOf(unit).some(isDirty);
  const changedUnits = () => [...new Set(all(BOXES).filter(isDirty).map(unitOf))];

  // Fields that show what the server refused, or never got. They may be screens away, so the bar counts them.
  const unkept = {
    banner: document.getElementById("unkept"),
    units: () => changedUnits().filter((unit) => unit.isUnkept),

    count() {
      const { length } = this.units();
      this.banner.hidden = !length;
      this.banner.firstChild.textContent = `What is typed in ${length} ${length === 1 ? "field" : "fields"} is not kept. Enter tries again, and Escape takes it out.`;
    },

    show() {
      const box = this.units().flatMap(boxesOf).find(isDirty);
      if (!box) return;
      for (const details of all("details").filter((each) => each.contains(box))) details.open = true;
      activate({ target: box });
      box.focus();
    },
  };

  // Edits that wait for their turn, and are worked out only then. If the page closes first, they leave together.
  const outbox = {
    waiting: new Set(),

    add(editNow, deliver) {
      this.waiting.add(editNow);
      server.inTurn(async () => {
        const edit = this.waiting.delete(editNow) && editNow();
        if (!edit) return;
        this.underWay = JSON.stringify(edit);
        await deliver(edit).finally(() => delete this.underWay);
      });
    },

    flush() {
      const edits = new Set([...this.waiting].map((editNow) => editNow()).filter(Boolean).map((edit) => JSON.stringify(edit)));
      edits.delete(this.underWay);
      this.waiting.clear();
      if (edits.size) server.ask("leave", { left: [...edits].map((edit) => JSON.parse(edit)) });
    },
  };

  // The bar may cover what the rules say of the field that is being typed in.
  const uncover = (unit) => {
    const messages = unit.contains(document.activeElement) && messagesOf(unit);
    const isCovered = messages?.firstElementChild && messages.getBoundingClientRect().bottom > document.querySelector(".bar").getBoundingClientRect().top;
    if (isCovered) unit.scrollIntoView({ block: "center" });
  };

  const tell = (unit, issues) =>
    messagesOf(unit).replaceChildren(
      ...issues.map(({ code, severity, message }) => {
        const line = Object.assign(document.createElement("p"), { className: `issue ${severity}` });
        line.append(...(code ? [Object.assign(document.createElement("b"), { textContent: code }), " "] : []), message);
        return line;
      }),
    );

  // Google counts some characters twice. The server knows which, and its last answer says how many there were.
  const count = (box, exact) => {
    const counter = box.parentElement.querySelector(".count");
    if (!counter) return;
    const characters = [...previews.asShown(box.value)].length;
    if (exact !== undefined) box.wide = exact - characters;
    const length = characters && characters + (box.wide ?? 0);
    counter.textContent = `${length}/${counter.dataset.limit}`;
    counter.classList.toggle("over", length > counter.dataset.limit);
  };

  const preview = (box) => {
    const card = box.closest(".group");
    const ad = box.closest(".ad");
    if (ad && card.querySelector(".result")) previews.show(card, { line: box.closest("li") ?? box });
    if (ad && card.querySelector("cite")) {
      const [page, ...paths] = ["final_url", "path1", "path2"].map((name) => boxOf(ad.querySelector(`[data-field="${name}"]`)).value);
      const site = URL.canParse(page) ? new URL(page).hostname.replace(/^www\./, "") : page;
      card.querySelector("cite").textContent = [site, ...paths.map(previews.asShown)].filter(Boolean).join("/");
    }
    // An asset, or a shared line, stands in the preview of every ad around it.
    const scope = box.closest("[data-all], .asset, .display ~ *") && (box.closest(".campaign") ?? document);
    for (const span of scope && box.defaultValue ? all(".result span", scope) : []) {
      if ((span.saved ??= span.textContent) === box.defaultValue) span.textContent = box.value;
    }
  };

  // Only the newest text waits to be checked, however fast the keys come.
  const check = (unit, box) => {
    if (unit.isWaiting) return;
    unit.isWaiting = true;
    server.inTurn(async () => {
      unit.isWaiting = false;
      if (!isChanged(unit)) return unit.isConnected && parts.render([unit.closest("[data-part]")]);
      const typed = box.value;
      const { issues, length } = await server.ask("check", { edit: editOf(unit), typed });
      if (box.value !== typed) return;
      tell(unit, issues);
      count(box, length);
      uncover(unit);
    });
  };

  // For a button, a menu or a tick. The last two go back to what the server holds, unless it takes the edit.
  const send = async (edit, from) => {
    let isTaken = false;
    try {
      const { refusal } = await act("edit", { edit }, from, () => (isTaken = true));
      if (refusal) say(refusal, "bad");
    } finally {
      if (!isTaken) for (const option of from.options ?? []) option.selected = option.defaultSelected;
      if (!isTaken && from.dataset.confirm) from.checked = from.defaultChecked;
    }
  };

  const sendTyped = async (unit, edit, { taken, notTaken }) => {
    let isTaken = false;
    const accept = () => {
      isTaken = true;
      taken?.();
    };
    const { anchor, refusal, lost } = await act("edit", { edit }, unit, accept).catch((error) => ({ lost: error.message }));
    if (!isTaken) notTaken?.();
    if (isTaken || refusal) for (const box of boxesOf(unit)) delete box.seen;
    unit.isUnkept = !isTaken;
    unit.unsent = lost && !isTaken && JSON.stringify(editOf(unit));
    if (!isTaken && isChanged(unit)) tell(unit, [{ severity: "error", message: refusal ?? "Not kept yet: mads serve does not answer." }]);
    if (lost || (refusal && !(unit.isConnected && isChanged(unit)))) say(lost ?? refusal, "bad");
    unkept.count();
    uncover(unit);
    if (anchor) trail.follow(anchor);
  };

  // Its box is free for the next entry at once, however slow the answer.
  const addEntry = (unit) => {
    const [box, edit] = [boxOf(unit), editOf(unit)];
    const text = box.value.trim();
    box.value = "";
    count(box);
    const notTaken = () => {
      if (unit.dataset.add || !box.value) box.value = [text, box.value].filter(Boolean).join(", ");
      else setTimeout(() => say(`“${text}” was not added.`, "bad"));
    };
    if (text) outbox.add(() => edit, () => sendTyped(unit, edit, { notTaken }));
  };

  const commit = (unit) => {
    if (unit.matches(".new")) return addEntry(unit);
    const editNow = () => unit.isConnected && isChanged(unit) && editOf(unit);
    outbox.add(editNow, (edit) => {
      const sent = new Map(boxesOf(unit).map((box) => [box, box.value]));
      const taken = () => {
        for (const [box, value] of sent) {
          if (!unit.matches("form")) box.defaultValue = value;
          else if (box.value.startsWith(value)) box.value = box.value.slice(value.length);
        }
      };
      return sendTyped(unit, edit, { taken });
    });
  };

  const visibleBoxes = (around) => all(BOXES, around.closest(".card, .table") ?? document).filter((box) => box.checkVisibility());

  // What is removed takes the focus with it, so that goes on to the next field.
  const remove = (button, editNow) =>
    outbox.add(() => ({ ...editNow(), everywhere: isEverywhere(button) }), async (edit) => {
      const doomed = button.closest(".field, .asset, [role=row], .ad, .group, .campaign");
      const next = all(BOXES).find((box) => !doomed.contains(box) && doomed.compareDocumentPosition(box) & Node.DOCUMENT_POSITION_FOLLOWING && box.checkVisibility());
      for (const box of all(BOXES, doomed)) box.value = box.defaultValue;
      await send(edit, button);
      if (document.activeElement === document.body) next?.focus({ preventScroll: true });
    });

  document.addEventListener("input", ({ target }) => {
    if (!target.matches(BOXES)) return;
    if (!isDirty(target)) delete target.seen;
    unitOf(target).isUnkept &&= isChanged(unitOf(target));
    unkept.count();
    count(target);
    preview(target);
    check(unitOf(target), target);
  });

  document.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text").trim();
    if (!event.target.matches(BOXES) || !text.includes("\n")) return;
    event.preventDefault();
    if (event.target.parentElement.matches(".line.new")) {
      for (const line of text.split("\n")) {
        document.execCommand("insertText", false, line.trim());
        commit(event.target.parentElement);
      }
      return;
    }
    document.execCommand("insertText", false, text.replace(/\s*\n\s*/g, event.target.closest("[data-add]") ? ", " : " "));
  });

  // A field stays active while its own tools are used. Not every browser lets a button take the focus.
  const activate = ({ target }) => {
    const around = (node) => (node ? [node, ...around(node.parentElement.closest(".field, .asset"))] : []);
    const now = around(target.closest(".field, .asset"));
    for (const field of all("[data-active]").filter((each) => !now.includes(each))) {
      field.removeAttribute("data-active");
      const isSettled = field.matches(".asset") || !field.closest(".asset")?.contains(target.closest(".foot"));
      const units = field.matches(".asset") ? all(".field", field) : [field];
      if (isSettled && !field.closest("form")) units.filter(isChanged).forEach(commit);
    }
    for (const field of now) field.setAttribute("data-active", "");
  };

  // To work out an ad's combinations takes a moment, so only those in view get theirs.
  const cardsInView = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((each) => each.isIntersecting)) {
      if (!target.contains(document.activeElement.closest(".ad .field"))) previews.show(target);
    }
  });

  document.addEventListener("pointerdown", activate);
  document.addEventListener("focusin", (event) => {
    activate(event);
    if (event.target.matches(BOXES)) preview(event.target);
  });
  document.addEventListener("rendered", () => {
    unkept.count();
    for (const span of all(".result span")) delete span.saved;
    // To be observed anew is to be told at once which are in view.
    cardsInView.disconnect();
    for (const result of all(".result")) cardsInView.observe(result.closest(".group"));
    if (document.activeElement.matches(BOXES)) preview(document.activeElement);
  });

  unkept.banner.querySelector("button").addEventListener("click", () => unkept.show());
  addEventListener("beforeunload", (event) => unkept.units().length && event.preventDefault());
  document.addEventListener("answered", () => unkept.units().filter((unit) => unit.unsent === JSON.stringify(editOf(unit))).forEach(commit));

  // No run is made while the page shows anything that would not be in it.
  document.addEventListener("posting", (event) => {
    if (!["save", "revise", "write"].includes(event.detail) || !changedUnits().length) return;
    event.preventDefault();
    for (const unit of changedUnits()) unit.isUnkept = true;
    say("Nothing was saved. Keep or take out what is typed here first.", "bad");
    unkept.count();
    unkept.show();
  });

  // To reload or close the page is to leave the field.
  addEventListener("pagehide", () => {
    all(".field[data-active]:not(form *)").filter((unit) => isChanged(unit) && !unit.isUnkept).forEach(commit);
    outbox.flush();
  });

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const unit = unitOf(target);
    if (key === "s" && (event.ctrlKey || event.metaKey)) {
      if (unit) commit(unit);
      post("save");
    } else if (!unit || event.isComposing || target.matches("select, button")) {
      return;
    } else if (key === "Enter") {
      commit(unit);
    } else if (!target.matches(BOXES)) {
      return;
    } else if (key === "Escape" && isDirty(target)) {
      target.value = target.defaultValue;
      target.dispatchEvent(new Event("input", { bubbles: true }));
    } else if (key === "ArrowDown" || key === "ArrowUp") {
      const boxes = visibleBoxes(target).filter((box) => !box.closest(".popover") || box === target);
      const isAtEdge = target.matches("input") || target.selectionStart === (key === "ArrowUp" ? 0 : target.value.length);
      if (!isAtEdge) return;
      boxes[boxes.indexOf(target) + (key === "ArrowUp" ? -1 : 1)]?.focus();
    } else {
      return;
    }
    event.preventDefault();
  });

  document.addEventListener("submit", ({ target }) => target.dataset.add && commit(target));

  document.addEventListener("change", ({ target }) => {
    const { checked, value, dataset } = target;
    const deliver = (edit) => send(edit, target);
    if (dataset.confirm) outbox.add(() => ({ do: "confirm", claims: JSON.parse(dataset.confirm), is_confirmed: checked }), deliver);
    if (!target.matches("select")) return;
    const field = target.closest(".field");
    commit(field);
    outbox.add(() => {
      const [at, text] = [JSON.parse(field.dataset.at), boxOf(field).defaultValue];
      const pin = { do: "pin", at, field: field.dataset.field, text, position: Number(value) };
      return dataset.choice ? { do: "set", at, field: dataset.choice, old: dataset.old, new: value } : pin;
    }, deliver);
  });

  document.addEventListener("click", ({ target }) => {
    if (target.line) {
      const details = target.line.closest("details");
      if (details) details.open = true;
      return boxOf(target.line).focus();
    }
    if (target.matches("[data-remove-text]")) return remove(target, () => ({ ...editOf(unitOf(target)), new: "" }));
    if (!target.dataset.edit) return;
    const editNow = () => JSON.parse(target.dataset.edit);
    if (editNow().do === "remove") remove(target, editNow);
    else outbox.add(editNow, (edit) => send(edit, target));
  });
}
