// What this browser remembers between visits. It may deny its storage, and then nothing is remembered.

/** @param {string} name @returns {any} */
export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(`moot ${name}`) ?? "null");
  } catch {
    return null;
  }
}

/** Gives whether it was stored. @param {string} name @param {unknown} value */
export function remember(name, value) {
  try {
    localStorage.setItem(`moot ${name}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
