/** What a worker thread runs. */
import { redactAll } from "../../redaction/redact.js";
import type { Redaction } from "../../redaction/span.js";
import type { RedactionJob } from "./redactor.js";

export default (jobs: RedactionJob[]): Redaction[][] =>
  jobs.map(({ texts, options }) => redactAll(texts, options));
