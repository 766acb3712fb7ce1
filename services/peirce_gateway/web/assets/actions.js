// What the buttons in a run's views do. Each names its action in `data-action`.

import { download, html, request } from "./api.js";
import { formOf } from "./files.js";
import { currentRun, refresh, watchNow } from "./run.js";
import { announce, onSubmit, patch, report } from "./screen.js";

const reader = document.querySelector("#reader");
const correction = document.querySelector("#correction");
const correctionForm = correction.querySelector("form");
const picker = document.querySelector("#more-files");
let corrected = null;

async function command(name, options = {}) {
  await request(`v1/runs/${currentRun()}/${name}?wait=0`, { method: "POST", ...options });
  watchNow();
}

export async function addSources(files) {
  announce(`Adding ${files.length === 1 ? files[0].name : `${files.length} files`}…`);
  await command("sources", { body: formOf(files) });
  await refresh();
}

const ACTIONS = {
  close: (button) => button.closest("dialog").close(),
  add: () => picker.click(),
  cancel: () => command("cancel").then(refresh),
  resume: () => command("resume").then(refresh),
  download({ dataset }) {
    return download(`v1/runs/${currentRun()}/${dataset.path}`, dataset.name);
  },
  async read({ dataset: { source, start = 0, end = 0 } }) {
    const path = `ui/runs/${currentRun()}/sources/${encodeURIComponent(source)}`;
    const reading = document.querySelector("#reading");
    patch(reading, await html(`${path}?start=${start}&end=${end}`));
    reader.showModal();
    reader.scrollTop = 0;
    reading.querySelector("mark")?.scrollIntoView({ block: "center" });
  },
  correct({ dataset: { source, edge, title, stance } }) {
    corrected = edge ? { edge_id: edge } : { source_id: source };
    correctionForm.reset();
    correctionForm.elements.stance.value = stance;
    correctionForm.querySelector(".error").textContent = "";
    document.querySelector("#corrected").textContent = title;
    correction.showModal();
    correctionForm.querySelector(":checked")?.focus();
  },
};

document.addEventListener("click", async (event) => {
  if (event.target === reader && event.offsetX < 0) reader.close();
  const button = event.target.closest("[data-action]");
  try {
    if (button) await ACTIONS[button.dataset.action](button);
  } catch (error) {
    report(error);
  }
});

// A shape in a chart is no button of its own accord.
document.addEventListener("keydown", (event) => {
  if (event.target.matches("g[data-action]") && ["Enter", " "].includes(event.key)) {
    event.preventDefault();
    event.target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  }
});

picker.addEventListener("change", () => {
  addSources([...picker.files]).catch(report);
  picker.value = "";
});

onSubmit(correctionForm, async () => {
  const { stance, reason } = correctionForm.elements;
  await command("corrections", { json: { ...corrected, stance: stance.value, reason: reason.value } });
  correction.close();
  await refresh().catch(report);
});
