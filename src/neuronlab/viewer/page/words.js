/** The language of the page: its words come from the server's catalogue. */

let catalogue = {};
export let language = localStorage.language ?? (navigator.language.startsWith("fr") ? "fr" : "en");

export function useCatalogue(words) {
  catalogue = words;
  document.documentElement.lang = language;
}

export function setLanguage(code) {
  language = localStorage.language = document.documentElement.lang = code;
}

/** An entry such as "labels.seed", or "run" for the section "page". Undefined if there is none. */
export function t(key, facts = {}) {
  const [section, name] = key.includes(".") ? key.split(/\.(.*)/) : ["page", key];
  return catalogue[section]?.[name]?.[language].replace(/\{(\w+)\}/g, (_, fact) =>
    typeof facts[fact] === "number" ? number(facts[fact]) : facts[fact],
  );
}

export function number(value, digits = 4) {
  if (value === null) return "∞";
  const size = Math.abs(value);
  const extreme = size >= 1e9 || (size > 0 && size < 1e-5);
  return (value + 0).toLocaleString(language, {
    ...(extreme || size < 10 ** digits ? { maximumSignificantDigits: digits } : { maximumFractionDigits: 0 }),
    notation: extreme ? "scientific" : "standard",
    useGrouping: size >= 1e4,
  });
}
