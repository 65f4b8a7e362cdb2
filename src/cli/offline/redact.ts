import { redact } from "../../redaction/redact.js";
import type { OutputOptions } from "../output.js";
import { readText } from "./input.js";

interface Options extends OutputOptions {
  remove?: string[];
  keep?: string[];
  keepDomain?: string[];
}

export async function redactFile(file: string, options: Options): Promise<void> {
  const redaction = redact(await readText(file), {
    removeTerms: options.remove,
    keepTerms: options.keep,
    keepDomains: options.keepDomain,
  });
  // Written as it is, so that all but the removals stays byte for byte.
  process.stdout.write(options.json ? `${JSON.stringify(redaction)}\n` : redaction.text);
}
