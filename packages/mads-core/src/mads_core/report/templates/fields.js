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
    const { defaultValue, value } = boxOf(unit);
    return { do: "set", at: JSON.parse(unit.dataset.at), field: unit.dataset.field, old: defaultValue, new: value, everywhere: isEverywhere(unit) };
  };

  const isChanged = (unit) => (unit.matches("form") ? all(BOXES, unit) : [boxOf(unit)]).some(isDirty);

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
      if (!isChanged(unit)) return parts.render([unit.closest("[data-part]")]);
      const typed = box.value;
      const { issues, length } = await server.ask("check", { edit: editOf(unit), typed });
      if (box.value !== typed) return;
      tell(unit, issues);
      count(box, length);
    });
  };

  const send = async (edit, from, accepted) => {
    const reply = await act("edit", { edit }, from, accepted);
    if (!reply.refusal) return reply;
    if (from.isConnected && unitOf(from) && isChanged(unitOf(from))) tell(unitOf(from), [{ severity: "error", message: reply.refusal }]);
    else say(reply.refusal, "bad");
    return reply;
  };

  const commit = (unit) =>
    server.inTurn(async () => {
      if (!unit.isConnected || !isChanged(unit)) return;
      const sent = new Map((unit.matches("form") ? all(BOXES, unit) : [boxOf(unit)]).map((box) => [box, box.value]));
      const { anchor } = await send(editOf(unit), unit, () => {
        for (const [box, value] of sent) {
          if (!box.parentElement.matches(".new")) box.defaultValue = value;
          else if (box.value.startsWith(value)) box.value = box.value.slice(value.length);
        }
        const everywhere = (unit.closest(".asset") ?? unit).querySelector("[data-everywhere]");
        if (everywhere) everywhere.checked = false;
      });
      if (anchor) trail.follow(anchor);
    });

  const visibleBoxes = (around) => all(BOXES, around.closest(".card, .table") ?? document).filter((box) => box.checkVisibility());

  // What is removed takes the focus with it, so that goes on to the next field.
  const remove = (button, editNow) =>
    server.inTurn(async () => {
      const doomed = button.closest(".field, .asset, [role=row], .ad, .group, .campaign");
      const everywhere = isEverywhere(button);
      const next = all(BOXES).find((box) => !doomed.contains(box) && doomed.compareDocumentPosition(box) & Node.DOCUMENT_POSITION_FOLLOWING && box.checkVisibility());
      for (const box of all(BOXES, doomed)) box.value = box.defaultValue;
      await send({ ...editNow(), everywhere }, button);
      if (document.activeElement === document.body) next?.focus({ preventScroll: true });
    });

  document.addEventListener("input", ({ target }) => {
    if (!target.matches(BOXES)) return;
    count(target);
    preview(target);
    check(unitOf(target), target);
  });

  document.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text").trim();
    if (!event.target.matches(BOXES) || !text.includes("\n")) return;
    event.preventDefault();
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
    for (const span of all(".result span")) delete span.saved;
    // To be observed anew is to be told at once which are in view.
    cardsInView.disconnect();
    for (const result of all(".result")) cardsInView.observe(result.closest(".group"));
    if (document.activeElement.matches(BOXES)) preview(document.activeElement);
  });

  // To reload or close the page is to leave the field.
  addEventListener("pagehide", () => {
    for (const unit of all(".field[data-active]:not(form *)").filter(isChanged)) server.ask("edit", { edit: editOf(unit) });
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
    if (dataset.confirm) server.inTurn(() => send({ do: "confirm", claims: JSON.parse(dataset.confirm), is_confirmed: checked }, target));
    if (!target.matches("select")) return;
    const field = target.closest(".field");
    commit(field);
    server.inTurn(() => {
      const [at, text] = [JSON.parse(field.dataset.at), boxOf(field).defaultValue];
      const pin = { do: "pin", at, field: field.dataset.field, text, position: Number(value) };
      return send(dataset.choice ? { do: "set", at, field: dataset.choice, old: dataset.old, new: value } : pin, target);
    });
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
    else server.inTurn(() => send(editNow(), target));
  });
}
