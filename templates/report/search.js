// Finding a name however it is typed. The name and the query are folded alike, so this works in both directions.

// Letters that Unicode does not split into a plain one and an accent.
const PLAIN = {
  đ: "d", ð: "d", ɗ: "d", ɖ: "d", ł: "l", ø: "o", ß: "ss", æ: "ae", œ: "oe", þ: "th", ı: "i", ɨ: "i", ħ: "h", ŧ: "t",
  ŋ: "n", ɲ: "n", ə: "e", ǝ: "e", ɛ: "e", ɔ: "o", ɓ: "b", ƀ: "b", ƙ: "k", ĸ: "k", ƴ: "y", ƒ: "f", ǥ: "g", ʉ: "u",
  ƶ: "z", ς: "σ",
};
// As passports and keyboards without them spell these out: Müller is also Mueller.
const SPELT_OUT = { ä: "ae", ö: "oe", ü: "ue", ø: "oe", å: "aa", đ: "dj", ð: "dh", ŋ: "ng", ə: "a" };
const SILENT = /['`´‘’‛′＇ʹ-ʿ·\p{Pd}\p{Cf}]/gu; // apostrophes, hyphens and what is invisible

const respelt = (text, letters) => text.replace(/[^\0-\x7f]/gu, (letter) => letters[letter] ?? letter);
const folded = (text) => respelt(text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, ""), PLAIN);

function spellings(text) {
  const lower = text.normalize("NFC").toLowerCase().replace(SILENT, "");
  return [...new Set([folded(lower), folded(respelt(lower, SPELT_OUT))])];
}

// Gives a test of a student's `spellings`: every word of the query must be in one of them.
function searchFor(query) {
  const words = query.split(/[\s,;\p{Pd}]+/u).map(spellings);
  return (texts) => words.every((word) => word.some((form) => texts.some((text) => text.includes(form))));
}
