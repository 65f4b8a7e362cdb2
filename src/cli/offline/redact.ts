import { setFlagsFromString } from "node:v8";
import { redact } from "../../redaction/redact.js";
import type { OutputOptions } from "../output.js";
import { readText } from "./input.js";

interface Options extends OutputOptions {
  remove?: string[];
  keep?: string[];
  keepDomain?: string[];
}

const SHORT_CHARACTERS = 20_000;

export async function redactFile(file: string, options: Options): Promise<void> {
  const text = await readText(file);
  // On one short text, V8 takes far longer to optimise the rules' expressions than to run them.
  if (text.length <= SHORT_CHARACTERS) setFlagsFromString("--no-regexp-optimization");
  const redaction = redact(text, {
    removeTerms: options.remove,
    keepTerms: options.keep,
    keepDomains: options.keepDomain,
  });
  // Written as it is, so that all but the removals stays byte for byte.
  process.stdout.write(options.json ? `${JSON.stringify(redaction)}\n` : redaction.text);
}
