/** What a delivery says about itself. Nothing here holds the time, so the same records give the same bytes. */
import { z } from "zod";
import type { Shards } from "./shards.js";

export const MANIFEST = "manifest.json";
/** One id a line. Its history tells which records a repository has ever held. */
export const INDEX = "record-ids.txt";
export const CARD_MARK = "<!-- Written by `empanel deliver`, which replaces this file. -->";
const GENERATOR = "empanel deliver";

/** The part of an earlier manifest that says which files are a delivery's own. */
export const ownership = z.object({
  generator: z.literal(GENERATOR),
  program: z.string(),
  shards: z.array(z.object({ path: z.string() })),
});

/** Stands in for the manifest while files move, so that an interrupted run leaves none unowned. */
export const interimManifest = (program: string, shards: string[]): string =>
  print({
    generator: GENERATOR,
    program,
    complete: false,
    shards: shards.map((path) => ({ path })),
  });

export const manifest = (program: string, { shards, ids, reviewed }: Shards): string =>
  print({
    generator: GENERATOR,
    program,
    complete: true,
    records: ids.length,
    second_annotator: {
      completed: reviewed,
      completed_share: ids.length > 0 ? reviewed / ids.length : null,
    },
    shards,
  });

const print = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

export const card = (program: string, { ids, reviewed }: Shards): string => `---
pretty_name: ${JSON.stringify(program)}
license: other
license_name: proprietary
tags:
  - rlhf
  - preference
configs:
  - config_name: default
    data_files:
      - split: train
        path: data/records-*.jsonl
---

${CARD_MARK}

# ${program}

Preference pairs from support tickets, as JSON Lines. Each holds a customer's prompt, an output that failed, and an engineer's correction.

| Accepted records | Judged by a second annotator |
| --- | --- |
| ${ids.length} | ${reviewed} |

\`${MANIFEST}\` has each file's SHA-256, and \`${INDEX}\` each record's id.

## Ownership

These records belong to the client for whom they were prepared. This card grants nobody else a licence to use them, for training or otherwise.

## Consent and redaction

Every record had consent for training when it was delivered. Personal data, secrets and customer identifiers were replaced by placeholders such as \`[EMAIL_1]\`. A record whose consent is withdrawn leaves with the next delivery: remove it from any copy too.

## Before training

Explained ties and losses are included, and so are pairs on which the annotators disagreed. Filter on \`preference\` and \`review.agreement\`.
`;
