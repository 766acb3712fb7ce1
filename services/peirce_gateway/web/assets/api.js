// Calls to the server. URLs are relative, so that the page works under a proxy's prefix.

const TOKEN = "peirce.token";
let signingIn = null;

export async function request(path, { json, ...options } = {}) {
  for (;;) {
    const token = sessionStorage.getItem(TOKEN);
    const headers = { ...options.headers };
    if (token) headers.Authorization = `Bearer ${token}`;
    if (json) headers["Content-Type"] = "application/json";
    const body = json ? JSON.stringify(json) : options.body;
    const response = await fetch(path, { ...options, headers, body }).catch((error) => {
      throw error.name === "AbortError" ? error : new Error("The server can’t be reached.");
    });
    if (response.ok) return response;
    if (response.status !== 401) {
      const problem = await response.json().catch(() => ({}));
      throw new Error(problem.detail ?? `The server answered ${response.status}.`);
    }
    await (signingIn ??= signIn(Boolean(token)).finally(() => (signingIn = null)));
  }
}

function signIn(refused) {
  const dialog = document.querySelector("#sign-in");
  const form = dialog.querySelector("form");
  form.querySelector(".error").textContent = refused ? "That token was refused." : "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = resolve;
    form.onsubmit = (event) => {
      event.preventDefault();
      sessionStorage.setItem(TOKEN, form.elements.token.value.trim());
      form.reset();
      dialog.close();
    };
  });
}

export async function html(path, signal) {
  return (await request(path, { signal })).text();
}

// EventSource can't send a token, so the stream is read here. Yields the last seq of each chunk.
export async function* follow(run, after, signal) {
  const headers = { "Last-Event-ID": String(after) };
  const response = await request(`v1/runs/${run}/events/stream`, { headers, signal });
  if (response.status === 204) return;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk; !(chunk = await reader.read()).done; ) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    const id = lines.findLast((line) => line.startsWith("id:"));
    if (id) yield Number(id.slice(3));
  }
}

export async function download(path, name) {
  const href = URL.createObjectURL(await (await request(path)).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
