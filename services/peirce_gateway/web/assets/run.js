// One run on the screen, kept up to date as its events arrive.

import { follow, html } from "./api.js";
import { announce, patch, report } from "./screen.js";

const IDLE_MS = 3000;
const FASTEST_MS = 300;

const root = document.querySelector("#run");
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
let shown = null;

export const currentRun = () => shown?.run;

export async function showRun(run, view, query, signal) {
  if (shown?.run !== run) root.replaceChildren();
  const path = `ui/runs/${run}/${view || "result"}?${query}`;
  const page = (shown = { run, path, signal, seq: 0, asked: 0, drawn: 0 });
  root.ariaBusy = "true";
  try {
    await draw(page);
  } catch (error) {
    if (signal.aborted) return;
    const [heading, note] = ["h1", "p"].map((tag) => document.createElement(tag));
    Object.assign(heading, { textContent: "This can’t be shown", tabIndex: -1 });
    Object.assign(note, { textContent: error.message, className: "note failed" });
    root.replaceChildren(heading, note);
    return;
  } finally {
    if (page === shown) root.ariaBusy = "false";
  }
  watch(page);
}

export const refresh = () => draw(shown);

async function draw(page) {
  const turn = ++page.asked;
  const markup = await html(page.path, page.signal);
  if (turn < page.drawn) return;
  page.drawn = turn;
  const before = root.firstElementChild?.dataset.outcome;
  const focused = root.contains(document.activeElement) && document.activeElement.id;
  patch(root, markup);
  // A corrected study moves to another list, and the focus goes with it.
  if (focused && document.activeElement === document.body) {
    (document.getElementById(focused) ?? root.querySelector("h1")).focus({ preventScroll: true });
  }
  const { seq, outcome, about } = root.firstElementChild.dataset;
  page.seq = Number(seq);
  document.title = `${about} · Peirce`;
  if (outcome && before !== undefined && outcome !== before && turn > 1) announce(outcome);
}

// A finished run is watched too: someone else may correct it, or retract one of its sources.
async function watch(page) {
  while (!page.signal.aborted) {
    try {
      if (!document.hidden) await catchUp(page);
    } catch (error) {
      report(error);
    }
    await new Promise((resolve) => {
      page.wake = resolve;
      setTimeout(resolve, IDLE_MS);
    });
  }
}

export const watchNow = () => shown.wake?.();

async function catchUp(page) {
  let latest = page.seq;
  let drawing = null;
  const drawUntilCurrent = async () => {
    while (page.seq < latest) {
      const began = performance.now();
      await draw(page);
      // Embedded, drawing a large run takes its time from the run itself.
      await pause(Math.max(FASTEST_MS, 3 * (performance.now() - began)));
    }
  };
  for await (latest of follow(page.run, page.seq, page.signal)) {
    drawing ??= drawUntilCurrent().catch(report).finally(() => (drawing = null));
  }
  await drawing;
}
