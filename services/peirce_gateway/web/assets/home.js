// The form that starts a run, and the list of runs.

import { html, request } from "./api.js";
import { formOf } from "./files.js";
import { onSubmit, patch, report } from "./screen.js";

const JOBS = {
  verify: ["hypothesis", "A statement that studies could support or refute"],
  discover: ["question", "An open problem, with what a solution must do"],
  synthesize: ["topic", "What the sources should be read for"],
};
const LISTED_FILES = 8;
const REFRESH_MS = 5000;

const form = document.querySelector("#start");
const fields = form.elements;
let files = [];
// Sending an unchanged form again, after a lost answer, must not start a second run.
let key = newKey();

function newKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

export async function showHome(query, signal) {
  document.title = "Peirce";
  const history = document.querySelector("#history");
  patch(history, await html(`ui/runs?${query}`, signal));
  if (history.querySelector(".running")) {
    setTimeout(() => signal.aborted || showHome(query, signal).catch(report), REFRESH_MS);
  }
}

export function choose(more) {
  const identity = (file) => `${file.name}/${file.size}/${file.lastModified}`;
  setFiles([...new Map([...files, ...more].map((file) => [identity(file), file])).values()]);
}

function setFiles(chosen) {
  files = chosen;
  key = newKey();
  const rows = files.slice(0, LISTED_FILES).map((file) => row(file.name, [file]));
  const rest = files.slice(LISTED_FILES);
  if (rest.length) rows.push(row(`${rest.length.toLocaleString()} more`, rest));
  document.querySelector("#chosen").replaceChildren(...rows);
}

function row(name, own) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const remove = make("button", { type: "button", textContent: "×", ariaLabel: `Remove ${name}` });
  remove.onclick = () => {
    const gone = new Set(own);
    setFiles(files.filter((file) => !gone.has(file)));
    fields.files.focus();
  };
  const item = make("li");
  item.append(make("span", { textContent: name }), remove);
  return item;
}

function showJob() {
  const [name, hint] = JOBS[fields.job.value];
  document.querySelector("#about-label").textContent = name[0].toUpperCase() + name.slice(1);
  fields.about.placeholder = hint;
  for (const part of form.querySelectorAll("[data-job]")) {
    part.hidden = part.dataset.job !== fields.job.value;
  }
}

onSubmit(form, async () => {
  const job = fields.job.value;
  const body = formOf(files);
  body.set("job", job);
  body.set(JOBS[job][0], fields.about.value);
  for (const name of ["search", "model", "budget", ...(job === "discover" ? ["background"] : [])]) {
    if (fields[name].value.trim()) body.set(name, fields[name].value.trim());
  }
  for (const setting of fields.set.value.split(/\s+/).filter(Boolean)) body.append("set", setting);
  if (job === "synthesize" && fields.theses.files.length) body.set("theses", fields.theses.files[0]);
  const headers = { "Idempotency-Key": key };
  const started = await (await request("v1/runs", { method: "POST", body, headers })).json();
  form.reset();
  setFiles([]);
  showJob();
  location.hash = `#/runs/${started.run_id}`;
});

form.addEventListener("input", () => (key = newKey()));
form.addEventListener("change", showJob);
fields.files.addEventListener("change", () => {
  choose([...fields.files.files]);
  fields.files.value = "";
});
showJob();
