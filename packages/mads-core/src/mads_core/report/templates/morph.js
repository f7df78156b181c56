// Makes a part of the page equal to a newly rendered one, keeping the focus and all that is half typed.
const isDirty = (box) => box.matches("input:not([type]), textarea") && box.value !== box.defaultValue;
const holdsTyping = (node) => node instanceof Element && [node, ...all("input, textarea", node)].some(isDirty);

const morph = (() => {
  // The reader and the scripts set these, and the server knows nothing of them.
  const KEPT = ["open", "tabindex", "data-active"];
  const keyOf = (node) => node.dataset?.key ?? node.dataset?.part ?? (node.id || null);

  const copyAttributes = (old, fresh) => {
    for (const name of old.getAttributeNames()) {
      if (!fresh.hasAttribute(name) && !KEPT.includes(name)) old.removeAttribute(name);
    }
    for (const { name, value } of fresh.attributes) {
      if (old.getAttribute(name) !== value && name !== "open") old.setAttribute(name, value);
    }
  };

  // By key where there is one. What is left pairs off in order, as a text does with its new wording.
  const pairs = (olds, freshes) => {
    const byKey = new Map(olds.filter(keyOf).map((node) => [keyOf(node), node]));
    const found = freshes.map((node) => {
      const old = byKey.get(keyOf(node));
      byKey.delete(keyOf(node));
      return old;
    });
    const taken = new Set(found);
    const left = olds.filter((node) => !taken.has(node));
    return found.map((old, at) => {
      const fresh = freshes[at];
      const isAlike = (node) => node.nodeName === fresh.nodeName && node.classList?.[0] === fresh.classList?.[0] && !node.id && !fresh.id;
      const index = old ? -1 : left.findIndex(isAlike);
      return index < 0 ? old : left.splice(index, 1)[0];
    });
  };

  const copyChildren = (old, fresh) => {
    const [olds, freshes] = [[...old.childNodes], [...fresh.childNodes]];
    const paired = pairs(olds, freshes);
    const staying = new Set(paired);
    for (const node of olds) if (!staying.has(node) && !holdsTyping(node)) node.remove();
    // To move an element would take the focus from it, so the others move around it.
    let previous = null;
    freshes.forEach((node, at) => {
      const placed = paired[at] ? update(paired[at], node) : node;
      const next = previous ? previous.nextSibling : old.firstChild;
      if (placed !== next && !placed.contains(document.activeElement)) old.insertBefore(placed, next);
      previous = placed;
    });
  };

  const update = (old, fresh) => {
    if (!(old instanceof Element)) {
      if (old.data !== fresh.data) old.data = fresh.data;
    } else if (old.matches("[data-own], #filter, #matches, #back, script")) {
      return old;
    } else if (old.matches("input, textarea")) {
      const typed = isDirty(old) ? old.value : fresh.defaultValue;
      copyAttributes(old, fresh);
      if (old.defaultValue !== fresh.defaultValue) old.defaultValue = fresh.defaultValue;
      if (old.type !== "checkbox" && old.value !== typed) old.value = typed;
      if (old.dataset.confirm) old.checked = fresh.defaultChecked;
    } else if (!(old.matches(".messages, .count") && holdsTyping(old.closest(".field, form")))) {
      const value = fresh.value;
      copyAttributes(old, fresh);
      copyChildren(old, fresh);
      if (old.matches("select")) old.value = value;
    }
    return old;
  };

  return update;
})();
