const file = document.getElementById("results");
const folder = document.getElementById("folder");
const choose = document.getElementById("choose-folder");

function complain(problem) {
  file.setCustomValidity(problem);
  if (problem) file.reportValidity();
}

function checkSize() {
  const most = Number(file.dataset.most);
  complain(file.files[0]?.size > most ? `This file is over ${most >> 20} MiB.` : "");
}

// A folder's replays can be gigabytes, so only its results.json goes into the form.
function takeFromFolder() {
  const found = [...folder.files].find((f) => f.webkitRelativePath.split("/").slice(1).join("/") === "results.json");
  const chosen = new DataTransfer();
  if (found) chosen.items.add(found);
  file.files = chosen.files;
  if (found) checkSize();
  else complain("That folder has no results.json.");
}

if (file) {
  choose.hidden = false;
  choose.addEventListener("click", () => folder.click());
  folder.addEventListener("change", takeFromFolder);
  file.addEventListener("change", checkSize);
}
