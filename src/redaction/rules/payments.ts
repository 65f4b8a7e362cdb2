// Card and bank account numbers.
import {
  allOf,
  anyOf,
  digitsOf,
  isAt,
  matchesOf,
  matching,
  type Finding,
  type Range,
  regex,
} from "../finding.js";
import { isPlainWord } from "./values.js";

const CARD =
  /(?<![\w.-])(?:\d{12,19}|\d{4}([ .-])\d{4}\1\d{4}\1\d{1,4}(?:\1\d{3}(?![\d/]))?|\d{4}([ -])\d{6}\2\d{4,5})(?!\w|[.-]\d)/g;
const AFTER_CARD_CUE =
  /(?<=\b(?:cards?|cc|visa|mastercard|amex|debit|credit|pan)\b[^\d\n]{0,40})/iy;

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let i = 0; i < digits.length; i++) {
    const digit = Number(digits[digits.length - 1 - i]) * (1 + (i % 2));
    sum += digit > 9 ? digit - 9 : digit;
  }
  return sum % 10 === 0;
}

function isCard(value: string, text: string, { start }: Range): boolean {
  if (isAt(text, start, AFTER_CARD_CUE) || /^[2-6]\d{3}(?:[ -]\d{4}){3}$/.test(value)) return true;
  // One timestamp in ten passes the check too.
  const digits = digitsOf(value);
  return /^(?:[3-6]|2[1-7]|1800\d{11}$)/.test(digits) && passesLuhn(digits);
}

const IBAN = /\b[A-Z]{2}\d\d(?:[A-Z\d]{11,30}|(?: [A-Z\d]{4}){2,7}(?: [A-Z\d]{1,3})?)\b/gi;
const AFTER_IBAN_CUE = /(?<=\biban\b[^\d\n]{0,20})/iy;

function passesMod97(iban: string): boolean {
  const compact = iban.replaceAll(" ", "");
  let remainder = 0;
  for (const character of compact.slice(4) + compact.slice(0, 4)) {
    const value = parseInt(character, 36);
    remainder = (remainder * (value > 9 ? 100 : 10) + value) % 97;
  }
  return compact.length >= 15 && remainder === 1 && !/^[\da-f]+$/.test(compact);
}

function ibans(text: string): Finding[] {
  return matchesOf(text, IBAN).flatMap(({ 0: candidate, index: start }) => {
    // The short words that follow a spaced IBAN look like more of its groups.
    const trimmed = candidate.replace(/(?: [A-Za-z]{1,4}){1,6}$/, "");
    const iban = [candidate, trimmed].find(passesMod97);
    if (!iban && !isAt(text, start, AFTER_IBAN_CUE)) return [];
    return [{ start, end: start + (iban ?? trimmed).length, label: "BANK_ACCOUNT" }];
  });
}

const BANK_CUE = anyOf(
  "bank~account routing sort~code checking~account savings~account bsb aba acct a/c kontonummer",
);
const BANK_NUMBER = regex("gi")`\b${BANK_CUE}\b[^\d\n]{0,16}(?<value>\d(?:[ -]?\d){5,19})\b`;
const LAST_DIGITS =
  /(?:\bending (?:in |with )?|\blast (?:4|four)(?: digits)?(?: are| is)?:? |[*x•]{4}[ -]?)(?<value>\d{4})\b/gi;
const BANK_CODE =
  /\b(?:SWIFT|BIC|IFSC)(?: code)?(?: is|:)? (?<value>[A-Z]{4}[A-Z\d]{4}(?:[A-Z\d]{3})?)\b/g;
const EXPIRY = /\bexp(?:iry|ires|iration)?\.?(?: date)?:? (?<value>[01]\d\/(?:20)?\d\d)\b(?!\/)/gi;

export const payments = allOf(
  matching("CARD", CARD, isCard),
  matching("CARD", LAST_DIGITS),
  matching("CARD", EXPIRY),
  ibans,
  matching("BANK_ACCOUNT", BANK_CODE, (code) => !isPlainWord(code)),
  matching("BANK_ACCOUNT", BANK_NUMBER),
);
