/** The six items of a record's redaction checklist. */
export type Category =
  | "personal_data"
  | "credentials"
  | "api_keys"
  | "secrets"
  | "end_user_data"
  | "customer_identifiers";

/** `start` and `end` are UTF-16 offsets into the text that was sent. */
export interface RedactedSpan {
  start: number;
  end: number;
  category: Category;
  placeholder: string;
}

export interface Redaction {
  text: string;
  spans: RedactedSpan[];
}

export interface RedactionOptions {
  /** Removed wherever they stand as whole words, in any letter case. */
  knownIdentifiers?: string[];
  /** Removed where it is used as an id: ticket 200 does not erase "HTTP 200". */
  ticketId?: string;
  /** A program's own terms, matched as `knownIdentifiers` are. */
  removeTerms?: string[];
  /** A program's own patterns, in RE2 syntax. Check each with `patternProblem` when it is saved. */
  removePatterns?: string[];
  /** Terms that are not taken for names or identifiers. Never lets a secret or an email through. */
  keepTerms?: string[];
  /** Domains that stay, with their subdomains. Never lets a secret or an email through. */
  keepDomains?: string[];
}
