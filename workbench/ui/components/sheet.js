export default function ({ data, parentElement, setTriggerValue }) {
  const sheet = parentElement.querySelector(".sheet");
  // Drawing the same again would close what the reader has unfolded.
  if (sheet.shown?.html !== data.html) sheet.innerHTML = data.html;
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
