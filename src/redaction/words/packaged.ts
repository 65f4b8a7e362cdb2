// Data from packages, loaded the quickest way. `scripts/build-words.js` gathers the word lists.
/* oxlint-disable no-restricted-imports -- imported, these would take half a second to load */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type * as PhoneNumbers from "libphonenumber-js/min";
import type * as Hosts from "tldts";
import { openTable } from "./table.js";

const require = createRequire(import.meta.url);

// This names the built file from `src` and `dist` alike.
const read = (file: string) =>
  readFileSync(new URL(`../../../dist/redaction/words/${file}`, import.meta.url));

export const inList = openTable(read("table.bin"));

export const STREET_SUFFIXES = read("street-suffixes.txt").toString();

// To import it, Node 20 would first scan all of its source for exports.
export const { getDomain, parse } = require("tldts") as typeof Hosts;

let phoneNumbers: typeof PhoneNumbers | undefined;

/** The library is a hundred modules, and few texts need it. */
export function isPossiblePhoneNumber(number: string): boolean {
  phoneNumbers ??= require("libphonenumber-js/min") as typeof PhoneNumbers;
  return phoneNumbers.isPossiblePhoneNumber(number);
}
