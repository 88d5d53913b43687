// Numbers as people type and paste them: with typeset signs, another keyboard's digits, and dice that are marked 0.

const DIGIT = /\p{Nd}/u;
const SEPARATORS = /[\s,;，；、،]+/;

/** Unicode keeps each script's digits together, from 0 to 9. @param {string} digit */
function asciiDigit(digit) {
  const code = Number(digit.codePointAt(0));
  let before = 0;
  while (DIGIT.test(String.fromCodePoint(code - before - 1))) before++;
  return String(before % 10);
}

/** With ASCII's signs and digits, and nothing invisible. @param {string} text */
export const plain = (text) =>
  text
    .replace(/\p{Cf}/gu, "")
    .replace(/[\p{Pd}−ー➖]/gu, "-")
    .replace(/[＋﹢➕]/gu, "+")
    .replace(/\p{Nd}/gu, asciiDigit)
    .replace(/([-+])\s+/g, "$1")
    .trim();

/** Null if nothing is typed. @param {string} text */
export function numberIn(text) {
  const word = plain(text);
  if (!word) return null;
  if (!/^[-+]?\d{1,15}(\.0*)?$/.test(word)) throw new Error(`“${text.trim()}” is not a whole number.`);
  return Number(word) || 0;
}

/** A row of whole numbers. @param {string} text */
export const numbersIn = (text) =>
  plain(text)
    .split(SEPARATORS)
    .flatMap((word) => numberIn(word) ?? []);

/** A d10 has a 0 where its 10 should be, and percentile dice 00 for 100. @param {number} face @param {number} [sides] */
export const asMarked = (face, sides) => (face === 0 && (sides === 10 || sides === 100) ? sides : face);

/**
 * A row of dice. Those with `labels`, such as Fudge dice, are typed as they are marked.
 * @param {string} text @param {{sides: number, labels?: readonly string[]}} dice
 */
export function facesIn(text, { sides, labels }) {
  if (!labels) return numbersIn(text).map((face) => asMarked(face, sides));
  return [...plain(text).split(SEPARATORS).join("")].map((mark) => {
    const face = labels.map(plain).indexOf(mark) + 1;
    if (!face) throw new Error(`“${mark}” is not on these dice, which show ${labels.join(" ")}.`);
    return face;
  });
}
