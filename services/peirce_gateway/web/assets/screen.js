// Puts the server's views on the screen, and tells the user what happened.

// Changes only what differs, so that focus, scrolling and a drag survive a live update.
export function patch(element, markup) {
  const template = document.createElement("template");
  template.innerHTML = markup;
  patchChildren(element, template.content);
}

function patchChildren(old, fresh) {
  const keyed = new Map([...old.children].filter((e) => e.id).map((e) => [e.id, e]));
  let place = old.firstChild;
  for (const node of [...fresh.childNodes]) {
    const alike = place && !place.id && place.nodeName === node.nodeName;
    const match = node.id ? keyed.get(node.id) : alike && place;
    keyed.delete(node.id);
    if (!match || match.nodeName !== node.nodeName) {
      old.insertBefore(node, place);
      continue;
    }
    // What stands before the match goes, since moving the match would take the focus from it.
    while (match.isConnected && place !== match) place = removed(place);
    if (match === place) place = place.nextSibling;
    else old.insertBefore(match, place);
    patchNode(match, node);
  }
  while (place) place = removed(place);
}

function removed(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

function patchNode(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of old.getAttributeNames()) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (name !== "open" && old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  if (old.nodeName === "INPUT" && old !== document.activeElement) old.value = fresh.value;
  patchChildren(old, fresh);
}

let fading;

export function announce(text, { failed = false } = {}) {
  const toast = document.querySelector("#toast");
  toast.textContent = text;
  toast.classList.toggle("failed", failed);
  clearTimeout(fading);
  fading = setTimeout(() => (toast.textContent = ""), failed ? 12_000 : 6_000);
}

export function report(error) {
  if (error.name !== "AbortError") announce(error.message, { failed: true });
}

// A failure is shown in the form, which keeps what was typed.
export function onSubmit(form, work) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    const message = form.querySelector(".error");
    message.textContent = "";
    form.ariaBusy = "true";
    try {
      await work();
    } catch (error) {
      message.textContent = error.message;
    } finally {
      form.ariaBusy = "false";
    }
  });
}
