// The second half of a double click or of a double key press must not land on a duel that nobody has read.
const SETTLE_MS = 500;
const RESEND_MS = 8000;
const TYPING = "textarea, select, input:not([type=checkbox], [type=radio])";

export default function ({ data, parentElement, setTriggerValue }) {
  const sheet = parentElement.querySelector(".sheet");
  const note = () => sheet.querySelector("textarea");
  const before = sheet.shown;
  const sameTicket = before?.ticket === data.ticket;
  sheet.shown = data;

  if (!sameTicket || before.html !== data.html) {
    const typed = sameTicket ? note()?.value : undefined;
    sheet.innerHTML = data.html;
    if (typed !== undefined) note().value = typed;
  }
  const pause = (milliseconds) => {
    sheet.ariaBusy = "true";
    clearTimeout(sheet.timer);
    sheet.timer = setTimeout(() => (sheet.ariaBusy = "false"), milliseconds);
  };
  if (!sameTicket) {
    document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0);
    pause(SETTLE_MS);
  }

  // The ticket names the duel on screen. The server takes each ticket once, and answers with a new one.
  const send = (button) => {
    if (!button || button.disabled || sheet.ariaBusy === "true") return;
    pause(RESEND_MS);
    setTriggerValue("event", { ticket: sheet.shown.ticket, choice: button.value, note: note()?.value ?? "" });
  };
  sheet.onclick = (event) => event.detail < 2 && send(event.target.closest("button"));

  const onKey = (event) => {
    const target = event.composedPath()[0];
    if (target.matches?.(TYPING)) {
      const leaves = event.key === "Escape" || (event.key === "Enter" && !event.shiftKey);
      if (target === note() && leaves && !event.isComposing) {
        event.preventDefault();
        target.blur();
      }
      return;
    }
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || !sheet.isConnected) return;
    // By the key's place where the layout gives it no Latin letter or digit.
    const key = /^[a-z0-9]$/i.test(event.key) ? event.key : event.code.replace(/^(Digit|Key)/, "");
    if (key.toUpperCase() === "N" && note()) {
      event.preventDefault();
      note().focus();
    }
    send([...sheet.querySelectorAll("button")].find((button) => button.ariaKeyShortcuts === key.toUpperCase()));
  };
  document.removeEventListener("keydown", sheet.onKey);
  document.addEventListener("keydown", (sheet.onKey = onKey));
  return () => document.removeEventListener("keydown", onKey);
}
