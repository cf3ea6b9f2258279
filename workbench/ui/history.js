// Streamlit adds an entry to the history whenever a page completes its own URL, so Back would need two presses.
// Here each action of the user's earns one entry, and what follows from it replaces that entry.
if (!window.workbenchHistory) {
  window.workbenchHistory = true;
  const push = history.pushState.bind(history);
  let acted = false;
  for (const action of ["pointerdown", "click", "keydown"]) {
    window.addEventListener(action, () => (acted = true), true);
  }
  history.pushState = (...entry) => {
    if (acted) push(...entry);
    else history.replaceState(...entry);
    acted = false;
  };
}
