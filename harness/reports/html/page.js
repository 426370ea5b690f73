const MARGIN = 0.05; // seconds played on each side of a defect
const form = document.getElementById("filters");
const groups = [...document.querySelectorAll(".group")];

// Most items wait in a template, since hundreds of players would slow the page.
function reveal(group) {
  const template = group.querySelector("template");
  template?.replaceWith(template.content);
  group.querySelector(".more")?.remove();
}

function filter() {
  const { voice, style, check, status } = Object.fromEntries(new FormData(form));
  const fits = ({ dataset }) =>
    (!style || [style, ""].includes(dataset.style)) &&
    (!check || JSON.parse(dataset.checks).includes(check));
  for (const group of groups) {
    const waiting = group.querySelector("template")?.content.querySelectorAll("article") ?? [];
    const items = [...group.querySelectorAll("article"), ...waiting];
    for (const item of items) item.hidden = !fits(item);
    const { dataset } = group;
    group.hidden =
      (voice !== "" && dataset.voice !== voice) ||
      (status ? dataset.status !== status : dataset.status === "pass") ||
      items.every((item) => item.hidden);
    if (!group.hidden && !group.querySelector("article:not([hidden])") && group.open) reveal(group);
  }
  for (const plot of document.querySelectorAll(".plot[data-voice]")) {
    plot.hidden = voice !== "" && plot.dataset.voice !== voice;
  }
  const all = groups.filter(({ dataset }) => (dataset.status === "pass") === (status === "pass"));
  const count = all.filter((group) => !group.hidden).length;
  const noun = status === "pass" ? "voices" : "findings";
  form.querySelector("output").value = `${count} of ${all.length} ${noun}`;
}

let stopAt = Infinity;

async function play(clip, start, end) {
  const audio = clip.querySelector("audio");
  audio.pause();
  if (audio.src.startsWith("http")) {
    // A server without range requests, as for many CI artifacts, gives audio that cannot seek.
    audio.src = await fetch(audio.src)
      .then(async (response) => URL.createObjectURL(await response.blob()))
      .catch(() => audio.src);
  }
  if (!audio.readyState) {
    audio.preload = "auto";
    await new Promise((loaded) => audio.addEventListener("loadedmetadata", loaded, { once: true }));
  }
  audio.currentTime = Math.max(0, start);
  await audio.play();
  stopAt = end;
}

function follow(audio) {
  const wave = audio.closest(".clip").querySelector(".wave");
  if (wave) {
    const left = `${(100 * audio.currentTime) / wave.dataset.seconds}%`;
    Object.assign(wave.querySelector(".now").style, { left, display: audio.paused ? "" : "block" });
  }
  if (audio.paused) return;
  if (audio.currentTime >= stopAt) audio.pause();
  requestAnimationFrame(() => follow(audio));
}

document.addEventListener("play", ({ target }) => {
  stopAt = Infinity;
  for (const audio of document.querySelectorAll("audio")) if (audio !== target) audio.pause();
  follow(target);
}, true);

document.addEventListener("toggle", ({ target }) => {
  if (target.open && !target.querySelector("article:not([hidden])")) reveal(target);
}, true);

document.addEventListener("click", ({ target, clientX }) => {
  const [link, wave] = [target.closest("#grid a"), target.closest(".wave")];
  if (link) {
    form.reset();
    form.elements.voice.value = link.dataset.voice;
    form.elements.style.value = link.dataset.style ?? "";
    filter();
    for (const group of groups) if (!group.hidden) group.open = true;
  } else if (wave) {
    const { left, width } = wave.getBoundingClientRect();
    play(wave.closest(".clip"), ((clientX - left) / width) * wave.dataset.seconds, Infinity);
  } else if (target.matches("[data-start]")) {
    play(target.closest(".clip"), target.dataset.start - MARGIN, +target.dataset.end + MARGIN);
  } else if (target.matches(".more")) {
    const group = target.closest(".group");
    const next = group.querySelector("template").content.querySelector("article:not([hidden])");
    reveal(group);
    next?.querySelector("audio")?.focus();
  }
});

form.addEventListener("change", filter);
form.addEventListener("reset", () => setTimeout(filter));
