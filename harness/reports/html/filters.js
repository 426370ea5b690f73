// Shows the groups and entries that match the filter. The filter lives in the page's address, so
// that a view can be shared, and Back and reload keep it.

const ENTRIES_A_CLICK = 50;
const form = document.getElementById("filters");
const heading = document.getElementById("findings");
const { entriesAtFirst, openAtFirst } = document.getElementById("groups").dataset;

class Group {
  constructor(element) {
    this.element = element;
    this.healthy = element.matches(".healthy");
    this.list = element.querySelector(".entries");
    this.more = element.querySelector(".more");
    // Most entries wait in a template, since thousands of players would slow the page.
    this.entries = [...this.list.children, ...element.querySelector("template").content.children];
    this.more.addEventListener("click", () => {
      const firstNew = this.list.children.length;
      this.reveal(ENTRIES_A_CLICK);
      this.list.children[firstNew].tabIndex = -1;
      this.list.children[firstNew].focus();
    });
  }

  apply({ voice, style, check, status }) {
    const own = this.element.dataset;
    const fits = ({ dataset }) =>
      (!style || [style, ""].includes(dataset.style)) &&
      (!check || JSON.parse(dataset.checks).includes(check));
    const wanted = (!voice || own.voice === voice) && (!status || own.status === status);
    this.matching = wanted ? this.entries.filter(fits) : [];
    this.element.hidden = !this.matching.length;
    const narrowed = this.matching.length < this.entries.length;
    this.element.querySelector(".matching").textContent =
      narrowed ? `(${this.matching.length} in this view)` : "";
    this.list.replaceChildren();
    this.reveal(Number(entriesAtFirst));
  }

  reveal(count) {
    const shown = this.list.children.length;
    // A player that is moved out of a template stays dead, so each entry is a fresh copy.
    const next = this.matching.slice(shown, shown + count);
    this.list.append(...next.map((entry) => document.importNode(entry, true)));
    const left = this.matching.length - this.list.children.length;
    this.more.hidden = !left;
    this.more.textContent =
      left > ENTRIES_A_CLICK ? `Show ${ENTRIES_A_CLICK} more of ${left}` : `Show ${left} more`;
  }
}

const groups = [...document.querySelectorAll(".group")].map((element) => new Group(element));
const total = (counts) => counts.reduce((sum, count) => sum + count, 0);

function showAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  for (const select of form.querySelectorAll("select")) {
    select.value = address.get(select.name) ?? "";
    if (select.selectedIndex < 0) select.value = ""; // the address was made for another run
  }
  const filter = Object.fromEntries(new FormData(form));
  for (const group of groups) group.apply(filter);

  const filtered = Object.values(filter).some(Boolean);
  groups.filter((group) => group.matching.length).forEach((group, index) => {
    const early = index < openAtFirst && (filtered || !group.healthy);
    group.element.open = early || filter.voice !== "";
  });
  for (const plot of document.querySelectorAll(".plot[data-voice]")) {
    plot.hidden = filter.voice !== "" && plot.dataset.voice !== filter.voice;
  }
  const matching = total(groups.map((group) => group.matching.length));
  const all = total(groups.map((group) => group.entries.length));
  form.querySelector("output").value = `${matching} of ${all} entries`;
}

function go(hash) {
  if (hash !== (location.hash || "#")) history.pushState(null, "", hash);
  showAddress();
}

function turnToFindings() {
  heading.focus({ preventScroll: true });
  heading.scrollIntoView();
}

form.addEventListener("change", () => {
  go(`#${new URLSearchParams([...new FormData(form)].filter(([, value]) => value))}`);
});
form.addEventListener("reset", (event) => {
  event.preventDefault();
  go("#");
});
document.getElementById("grid").addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.hash);
  turnToFindings();
});
addEventListener("hashchange", showAddress);

showAddress();
if (location.hash) turnToFindings();
