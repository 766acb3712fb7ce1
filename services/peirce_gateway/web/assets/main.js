// The address says what is shown: `#/runs/RUN/VIEW?at=SEQ`. The server draws the views.

import { addSources } from "./actions.js";
import { onDrop } from "./files.js";
import { choose, showHome } from "./home.js";
import { showRun } from "./run.js";
import { report } from "./screen.js";

const TYPING_MS = 150;
let leaving = new AbortController();
let place = null;
let typing;

function address() {
  const [path, query] = location.hash.slice(1).split("?");
  const [, , run, view] = path.split("/").map((part) => part.replace(/[^\w-]/g, ""));
  return { path, run, view, query: new URLSearchParams(query) };
}

async function route() {
  leaving.abort();
  leaving = new AbortController();
  const { run, view, query } = address();
  const moved = place !== null && place !== (run ?? "");
  place = run ?? "";
  document.querySelector("#home").hidden = Boolean(run);
  document.querySelector("#run").hidden = !run;
  try {
    await (run ? showRun(run, view, query, leaving.signal) : showHome(query, leaving.signal));
    if (moved) document.querySelector("main > :not([hidden]) h1")?.focus();
  } catch (error) {
    report(error);
  }
}

// A filter or the slider names its part of the address in `data-query`.
document.addEventListener("input", ({ target }) => {
  const name = target.dataset.query;
  if (!name) return;
  clearTimeout(typing);
  typing = setTimeout(() => {
    const { path, query } = address();
    query.delete("page");
    if (target.value === "" || target.value === target.max) query.delete(name);
    else query.set(name, target.value);
    history.replaceState(null, "", `#${path}?${query}`);
    route();
  }, TYPING_MS);
});

document.addEventListener("click", ({ target }) => {
  target.closest(".pager a")?.closest("section").scrollIntoView();
});

onDrop((files) => (address().run ? addSources(files).catch(report) : choose(files)));
addEventListener("hashchange", route);
route();
