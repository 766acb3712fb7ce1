// Files that are dropped on the page, with folders walked as the command line walks them.

export function onDrop(receive) {
  const hasFiles = (event) => event.dataTransfer?.types.includes("Files");
  const dragging = (on) => document.body.classList.toggle("dragging", on);
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    dragging(true);
  });
  addEventListener("dragleave", (event) => event.relatedTarget || dragging(false));
  addEventListener("drop", async (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    dragging(false);
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const found = items.map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? walk(entry) : item.getAsFile();
    });
    receive((await Promise.all(found)).flat());
  });
}

async function walk(entry) {
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const reader = entry.createReader();
  const entries = [];
  // A reader gives a hundred entries at a time.
  for (let more; (more = await new Promise((ok, no) => reader.readEntries(ok, no))).length; ) {
    entries.push(...more.filter((child) => !child.name.startsWith(".")));
  }
  entries.sort((a, b) => a.name.localeCompare(b.name));
  return (await Promise.all(entries.map(walk))).flat();
}

export function formOf(files) {
  const body = new FormData();
  for (const file of files) body.append("sources", file);
  return body;
}
