// The second half of a double click or of a double key press must not land on a duel that nobody has read.
const SETTLE_MS = 500;
const RESEND_MS = 8000;
const FIELD = "textarea, select, input:not([type=checkbox], [type=radio])";

// `sheet.writing` is true from N, or a click in the note, until Esc, Tab or a click elsewhere. Focus cannot stand for
// it: a redraw replaces the field, and at the end of the queue there is none.

const noteOf = (sheet) => sheet.querySelector("textarea");

// With the focus here, the arrow keys, Space and Page Down scroll the exhibits.
function leaveFields(sheet) {
  sheet.writing = false;
  sheet.focus({ preventScroll: true });
}

function pause(sheet, milliseconds) {
  sheet.ariaBusy = "true";
  clearTimeout(sheet.timer);
  sheet.timer = setTimeout(() => (sheet.ariaBusy = "false"), milliseconds);
}

function draw(sheet, data) {
  const sameTicket = sheet.shown?.ticket === data.ticket;
  const unchanged = sameTicket && sheet.shown.html === data.html;
  sheet.shown = data;
  if (unchanged) return;

  const old = noteOf(sheet);
  // What was typed after the vote had left is not saved yet, so it goes into the next note.
  const late = old && sheet.sent !== undefined && old.value.startsWith(sheet.sent) ? old.value.slice(sheet.sent.length) : "";
  sheet.innerHTML = data.html;
  const note = noteOf(sheet);
  if (note) note.value = sameTicket && old ? old.value : note.value + late + (sheet.early ?? "");
  if (note && sheet.writing) note.focus({ preventScroll: true });
  sheet.early = "";
  if (sameTicket) return;

  sheet.sent = undefined;
  const busyElsewhere = document.activeElement.matches(FIELD) && document.activeElement.ariaExpanded !== "false";
  if (!sheet.writing && !busyElsewhere) leaveFields(sheet);
  document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0);
  pause(sheet, SETTLE_MS);
}

function write(sheet, event) {
  event.stopPropagation(); // Streamlit has shortcuts too, and cannot see that a field in here has the focus
  if (event.isComposing) return;
  if (event.key === "Escape") leaveFields(sheet);
  else if (event.key === "Tab") sheet.writing = false;
  else if (noteOf(sheet)) noteOf(sheet).focus({ preventScroll: true });
  else if (event.key.length === 1) sheet.early += event.key;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const sheet = parentElement.querySelector(".sheet");
  sheet.tabIndex = -1;
  draw(sheet, data);

  // The ticket names the duel on screen. The server takes each ticket once, and answers with a new one.
  const send = (button) => {
    if (!button || button.disabled || sheet.ariaBusy === "true") return;
    pause(sheet, RESEND_MS);
    sheet.sent = noteOf(sheet)?.value ?? "";
    setTriggerValue("event", { ticket: sheet.shown.ticket, choice: button.value, note: sheet.sent });
  };
  sheet.onclick = (event) => event.detail < 2 && send(event.target.closest("button"));

  const onKey = (event) => {
    const target = event.composedPath()[0];
    if (target === noteOf(sheet)) sheet.writing = true;
    else if (target.matches?.(FIELD)) return;
    if (sheet.writing) return write(sheet, event);
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    // By the key's place where the layout gives it no Latin letter or digit.
    const key = (/^[a-z0-9]$/i.test(event.key) ? event.key : event.code.replace(/^(Digit|Key)/, "")).toUpperCase();
    if (key === "N") {
      event.preventDefault();
      sheet.writing = true;
      noteOf(sheet)?.focus({ preventScroll: true });
    }
    send([...sheet.querySelectorAll("button")].find((button) => button.ariaKeyShortcuts === key));
  };
  // The picker of comparisons keeps the focus when it closes, and would take the keys that are meant for the ballot.
  const onPicked = (event) => {
    const byKey = ["Enter", "Escape"].includes(event.key) && event.target.matches("[role=combobox]");
    if (byKey || (event.type === "click" && event.target.closest("[role=option]"))) setTimeout(leaveFields, 50, sheet);
  };
  const onPointer = (event) => (sheet.writing = event.composedPath()[0] === noteOf(sheet));

  sheet.listening?.abort();
  const listening = (sheet.listening = new AbortController());
  const listeners = { keydown: onKey, keyup: onPicked, click: onPicked, pointerdown: onPointer };
  for (const [type, listener] of Object.entries(listeners)) {
    document.addEventListener(type, (event) => sheet.isConnected && listener(event), { capture: true, signal: listening.signal });
  }
  return () => listening.abort();
}
