// Finds elements with their types checked.

/**
 * Returns the element that matches, which must exist.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} within
 * @returns {T}
 */
export function one(selector, type, within = document) {
  const element = within.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`The page has no ${selector}.`);
  return element;
}

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} within
 * @returns {T[]}
 */
export function all(selector, type, within = document) {
  return [...within.querySelectorAll(selector)].flatMap((element) => (element instanceof type ? [element] : []));
}

/**
 * Returns why the server refused a request. A proxy's refusal is not JSON.
 * @param {Response} response
 * @returns {Promise<string>}
 */
export async function refusalOf(response) {
  const body = await response.json().catch(() => ({}));
  return body.error ?? `The server answered with status ${response.status}.`;
}
