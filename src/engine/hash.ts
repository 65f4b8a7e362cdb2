import { createHash } from "node:crypto";
import canonicalize from "canonicalize";

/** The RFC 8785 form: one spelling for each JSON value. */
export const canonicalJson = (value: unknown): string => canonicalize(value) ?? "null";

export const contentHash = (value: unknown): string =>
  `sha256:${createHash("sha256").update(canonicalJson(value)).digest("hex")}`;
