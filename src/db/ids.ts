import { randomUUID } from "node:crypto";

export type IdPrefix =
  | "act"
  | "art"
  | "cmp"
  | "org"
  | "prb"
  | "prv"
  | "ras"
  | "rec"
  | "ref"
  | "rpr"
  | "rpt"
  | "skv"
  | "smp"
  | "sub"
  | "tok"
  | "upl"
  | "usr"
  | "vct"
  | "vrn"
  | "whe";

let last = 0;

/** Ids sort in the order they were made, which keeps indexes compact, and end in 80 random bits. */
export function newId(prefix: IdPrefix): string {
  last = Math.max(last + 1, Date.now() * 1000);
  // A UUID comes from a pooled generator. Its first and last groups are wholly random.
  const uuid = randomUUID();
  return `${prefix}_${last.toString(36).padStart(11, "0")}${uuid.slice(0, 8)}${uuid.slice(24)}`;
}

export const isId = (value: unknown): value is string =>
  typeof value === "string" && /^[a-z]{3}_[\da-z]{11}[\da-f]{20}$/.test(value);
