// Loads the players that are in view, and plays a span of a clip or a clip from some point on.

const MARGIN_SECONDS = 0.05; // played on each side of a span
const loads = new WeakMap(); // for each loaded player, a promise that it can seek
const spanEnds = new WeakMap(); // for each player that is playing a span, where it must stop

// A server without range requests, as for many CI artifacts, gives audio that cannot seek. So over
// HTTP the whole file is fetched. If that fails, the player tries the address by itself.
async function fetchWhole(audio) {
  audio.dataset.address ??= audio.getAttribute("src");
  if (location.protocol.startsWith("http")) {
    const blob = await fetch(audio.dataset.address)
      .then((response) => (response.ok ? response.blob() : null))
      .catch(() => null);
    if (blob) {
      const { paused, currentTime } = audio;
      audio.src = URL.createObjectURL(blob);
      if (!paused) start(audio, currentTime);
    }
  }
  audio.preload = "metadata";
}

function load(audio) {
  if (!loads.has(audio)) loads.set(audio, fetchWhole(audio));
  return loads.get(audio);
}

// Browsers allow only so many loaded players, so those that are out of view are released.
function release(audio) {
  if (!audio.paused || spanEnds.has(audio) || !loads.delete(audio)) return;
  URL.revokeObjectURL(audio.src);
  audio.preload = "none";
  audio.src = audio.dataset.address;
}

const inView = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) (isIntersecting ? load : release)(target);
});

new MutationObserver((changes) => {
  const playersIn = (nodes) => [...nodes].flatMap((n) => [...(n.querySelectorAll?.("audio") ?? [])]);
  for (const { addedNodes, removedNodes } of changes) {
    for (const audio of playersIn(addedNodes)) inView.observe(audio);
    for (const audio of playersIn(removedNodes)) {
      inView.unobserve(audio);
      audio.pause();
      release(audio);
    }
  }
}).observe(document.getElementById("groups"), { childList: true, subtree: true });

function start(audio, seconds) {
  audio.currentTime = Math.max(0, seconds);
  audio.play().catch(() => {}); // a pause may overtake it, and the error event shows other causes
}

async function play(audio, from, to) {
  if (to === undefined) spanEnds.delete(audio);
  else spanEnds.set(audio, to);
  await load(audio);
  if (!audio.readyState) {
    await new Promise((done) => audio.addEventListener("loadedmetadata", done, { once: true }));
  }
  start(audio, from);
}

function stopAtSpanEnd(audio) {
  if (audio.currentTime >= spanEnds.get(audio)) audio.pause();
}

function followPlayhead(audio) {
  const wave = audio.closest(".clip").querySelector(".wave");
  if (wave) {
    const { style } = wave.querySelector(".playhead");
    style.left = `${(100 * audio.currentTime) / wave.dataset.seconds}%`;
    style.display = audio.paused ? "" : "block";
  }
  if (audio.paused) return;
  stopAtSpanEnd(audio);
  requestAnimationFrame(() => followPlayhead(audio));
}

// Media events do not bubble, so they are caught on their way down.
function onPlayer(type, handle) {
  const listener = ({ target }) => target instanceof HTMLAudioElement && handle(target);
  document.addEventListener(type, listener, { capture: true });
}

onPlayer("play", (audio) => {
  if (audio.paused) return;
  for (const other of document.querySelectorAll("audio")) if (other !== audio) other.pause();
  followPlayhead(audio);
});
onPlayer("timeupdate", stopAtSpanEnd); // a hidden tab gets no animation frames
onPlayer("pause", (audio) => {
  // After a span, the player's own button plays the whole clip.
  if (audio.paused && spanEnds.delete(audio)) audio.currentTime = 0;
});
onPlayer("error", (audio) => {
  const note = document.createElement("p");
  const address = audio.dataset.address ?? audio.getAttribute("src");
  note.className = "quiet unplayable";
  note.textContent = `This browser cannot find or play ${unescapePath(address)}`;
  if (audio === audio.closest("article").querySelector("audio")) {
    for (const button of audio.closest("article").querySelectorAll("button")) button.disabled = true;
  }
  audio.replaceWith(note);
});

// A file's name need not be UTF-8, and this decoder does not throw on one that is not.
function unescapePath(address) {
  return new URLSearchParams(`path=${address}`).get("path");
}

document.addEventListener("click", ({ target, clientX }) => {
  const [wave, button] = [target.closest(".wave"), target.closest("[data-start]")];
  const audio = (wave?.closest(".clip") ?? button?.closest("article"))?.querySelector("audio");
  if (audio && wave) {
    const { left, width } = wave.getBoundingClientRect();
    play(audio, ((clientX - left) / width) * wave.dataset.seconds);
  } else if (audio) {
    const { start: from, end: to } = button.dataset;
    play(audio, Number(from) - MARGIN_SECONDS, Number(to) + MARGIN_SECONDS);
  }
});
