// Runs every rule over one text, under a record's options.
import type { Echoes } from "./echoes.js";
import { allOf, type Finding, type Rule } from "./finding.js";
import { findInPlain, toPlain } from "./markup/plain.js";
import { isSecret } from "./placeholder.js";
import { coverage } from "./ranges.js";
import { addresses } from "./rules/addresses.js";
import { apiKeys } from "./rules/api-keys.js";
import { commands } from "./rules/commands.js";
import { credentials } from "./rules/credentials.js";
import { domains, keptHosts } from "./rules/domains.js";
import { emails } from "./rules/emails.js";
import { fields, valueUnderKey } from "./rules/fields.js";
import { handles } from "./rules/handles.js";
import { identifiers } from "./rules/identifiers.js";
import { identityNumbers } from "./rules/identity-numbers.js";
import { knownIdentifiers, listedPatterns, listedTerms, ticketId } from "./rules/listed.js";
import { names } from "./rules/names.js";
import { networkAddresses } from "./rules/network.js";
import { passwordPhrases } from "./rules/password-phrases.js";
import { passwordsInProse } from "./rules/passwords.js";
import { payments } from "./rules/payments.js";
import { phones } from "./rules/phones.js";
import { randomStrings, secrets } from "./rules/secrets.js";
import { strayPasswords } from "./rules/stray-passwords.js";
import { tables } from "./rules/tables.js";
import type { RedactionOptions } from "./span.js";
import { Terms } from "./terms.js";

// Where two rules find the same range, the earlier one names it.
const builtIn = allOf(
  secrets,
  apiKeys,
  credentials,
  emails,
  fields,
  passwordsInProse,
  passwordPhrases,
  commands,
  networkAddresses,
  identityNumbers,
  payments,
  identifiers,
  phones,
  tables,
  handles,
  addresses,
  names,
  randomStrings,
  strayPasswords,
);

export interface Detector {
  find(text: string, key?: string): Finding[];
  findEchoes(text: string, echoes: Echoes): Finding[];
}

export function detector(options: RedactionOptions): Detector {
  const keepDomains = (options.keepDomains ?? []).map((domain) =>
    domain
      .trim()
      .toLowerCase()
      .replace(/^\*?\./, ""),
  );
  const keepTerms = new Terms<true>();
  for (const term of options.keepTerms ?? []) keepTerms.add(toPlain(term), true);

  const guessed: Rule = allOf(builtIn, domains(keepDomains));
  const listed = allOf(
    ticketId(options.ticketId),
    knownIdentifiers(options.knownIdentifiers),
    listedTerms("REDACTED", options.removeTerms),
    listedPatterns(options.removePatterns),
  );

  function withoutKept(text: string, findings: Finding[]): Finding[] {
    if (findings.length === 0) return findings;
    const ranges = [...keepTerms.find(text), ...keptHosts(text, keepDomains)];
    if (ranges.length === 0) return findings;
    const kept = coverage(text.length, ranges);
    return findings.filter(
      ({ start, end, label }) =>
        isSecret(label) || label === "EMAIL" || kept.subarray(start, end).includes(0),
    );
  }

  const unlessKept =
    (rule: Rule): Rule =>
    (text) =>
      withoutKept(text, rule(text));

  return {
    find(text, key) {
      // What the caller points at goes even if it looks like markup.
      const named = allOf(unlessKept(valueUnderKey(key)), listed);
      return findInPlain(text, allOf(unlessKept(guessed), named), named);
    },
    findEchoes(text, echoes) {
      const repeats = unlessKept((plain) => echoes.find(plain));
      return echoes.isEmpty ? [] : findInPlain(text, repeats);
    },
  };
}
