// Keeps the marker's settings in a cookie, from which the server reads them.

import { one } from "./dom.js";

const YEAR_IN_SECONDS = 365 * 24 * 60 * 60;

const dialog = one("#settings", HTMLDialogElement);
const form = one("form", HTMLFormElement, dialog);

export const keysAreOn = !one("[name=no_keys]", HTMLInputElement, form).checked;

/** Asks for the marker's name if there is none, and says whether there was one. */
export function requireName() {
  const hasName = one("[name=name]", HTMLInputElement, form).defaultValue !== "";
  if (!hasName) dialog.showModal();
  return hasName;
}

form.addEventListener("submit", () => {
  const settings = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value).trim()]));
  document.cookie = `grade=${settings}; Path=/; Max-Age=${YEAR_IN_SECONDS}; SameSite=Lax`;
  location.reload();
});
