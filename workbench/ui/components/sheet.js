const USERS_TEXT = ".text, .formatted, .start, .task bdi, header bdi, .file > h4, .tool > h4";

// Ranges, not tags, so that a hit may cross the colours of code and the marks of differences.
function* hits(sheet, text) {
  const pattern = new RegExp(text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"), "giu");
  for (const block of sheet.querySelectorAll(USERS_TEXT)) {
    const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
    let [node, passed] = [walker.nextNode(), 0];
    const place = (offset) => {
      while (passed + node.length < offset) [passed, node] = [passed + node.length, walker.nextNode()];
      return [node, offset - passed];
    };
    for (const hit of block.textContent.matchAll(pattern)) {
      const range = new Range();
      range.setStart(...place(hit.index));
      range.setEnd(...place(hit.index + hit[0].length));
      yield [block, range];
    }
  }
}

function highlight(sheet, text) {
  if (!CSS.highlights) return;
  const marked = CSS.highlights.get("search") ?? new Highlight();
  CSS.highlights.set("search", marked);
  for (const range of sheet.ranges ?? []) marked.delete(range);
  for (const range of marked) if (!range.startContainer.isConnected) marked.delete(range);
  sheet.ranges = [];
  for (const [block, range] of text ? hits(sheet, text) : []) {
    if (block.closest(".call")) continue; // what judges and people said is not searched
    block.closest("details")?.setAttribute("open", "");
    marked.add(range);
    sheet.ranges.push(range);
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  const sheet = parentElement.querySelector(".sheet");
  // Drawing the same again would close what the reader has unfolded.
  const changed = sheet.shown?.html !== data.html;
  if (changed) sheet.innerHTML = data.html;
  if (changed || sheet.shown.highlight !== data.highlight) highlight(sheet, data.highlight);
  if (data.top && sheet.shown?.top !== data.top) document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0);
  sheet.shown = data;

  sheet.onclick = (event) => {
    const link = event.target.closest("a") ?? event.target.closest(".duels tr")?.querySelector("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (link.hash) return sheet.querySelector(link.hash).scrollIntoView({ behavior: "smooth" });
    const page = link.getAttribute("href").split("?")[0];
    setTriggerValue("event", { page, query: Object.fromEntries(new URLSearchParams(link.search)) });
  };
}
