import type { Category } from "./span.js";

/** What a placeholder may call the removed value, and the checklist item that this falls under. */
export const CATEGORY_OF = {
  NAME: "personal_data",
  EMAIL: "personal_data",
  PHONE: "personal_data",
  ADDRESS: "personal_data",
  CARD: "personal_data",
  BANK_ACCOUNT: "personal_data",
  NATIONAL_ID: "personal_data",
  BIRTH_DATE: "personal_data",
  IP: "personal_data",
  MAC: "personal_data",
  USERNAME: "personal_data",
  PASSWORD: "credentials",
  TOKEN: "credentials",
  COOKIE: "credentials",
  OTP: "credentials",
  API_KEY: "api_keys",
  SECRET: "secrets",
  PRIVATE_KEY: "secrets",
  CONNECTION_STRING: "secrets",
  SECRET_URL: "secrets",
  USER_ID: "end_user_data",
  ORDER_ID: "end_user_data",
  USER_DATA: "end_user_data",
  DOMAIN: "customer_identifiers",
  URL: "customer_identifiers",
  PROJECT_ID: "customer_identifiers",
  ACCOUNT_ID: "customer_identifiers",
  COMPANY: "customer_identifiers",
  TICKET_ID: "customer_identifiers",
  IDENTIFIER: "customer_identifiers",
  REDACTED: "customer_identifiers",
} as const satisfies Record<string, Category>;

export type Label = keyof typeof CATEGORY_OF;

export function isSecret(label: Label): boolean {
  const category = CATEGORY_OF[label];
  return category === "credentials" || category === "api_keys" || category === "secrets";
}

// Only our own labels and short numbers, or brackets would hide "[ZD_48211]" or a card number.
export const PLACEHOLDER = new RegExp(
  String.raw`\[(?:${Object.keys(CATEGORY_OF).join("|")})_\d{1,6}\]`,
  "g",
);

export function countPlaceholders(text: string): number {
  return text.match(PLACEHOLDER)?.length ?? 0;
}

/** Gives each value of one record its placeholder, skipping those that the texts already hold. */
export function placeholderNamer(texts: string[]): (label: Label, value: string) => string {
  const taken = new Set(texts.flatMap((text) => text.match(PLACEHOLDER) ?? []));
  const counts = new Map<Label, number>();
  const byValue = new Map<string, string>();

  function next(label: Label): string {
    let count = counts.get(label) ?? 0;
    do count += 1;
    while (taken.has(`[${label}_${count}]`));
    counts.set(label, count);
    return `[${label}_${count}]`;
  }

  return (label, value) => {
    const identity = identityOf(label, value);
    const placeholder = byValue.get(identity) ?? next(label);
    byValue.set(identity, placeholder);
    return placeholder;
  };
}

/** Letter case tells secrets apart, but not names; nor does the grouping of a number's digits. */
function identityOf(label: Label, value: string): string {
  if (isSecret(label)) return value;
  const isGrouped = label === "PHONE" || label === "CARD" || label === "BANK_ACCOUNT";
  return value.toLowerCase().replace(/\s+|[().-]/g, (gap) => (isGrouped ? "" : gap.trim() || " "));
}
