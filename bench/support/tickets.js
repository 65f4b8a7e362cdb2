/** Model-written support tickets of about 2 KB, each different, with something to redact in some. */
import { CHECKLIST_ITEMS } from "../../dist/rlhf/document.js";

const SENTENCES = [
  (n) => `The deploy of build ${n} finished, but the live site still serves the version before it.`,
  (n) =>
    `Running \`npm run build\` ends with exit code ${n % 7} and a warning about a missing peer dependency.`,
  (n) => `The health check at /status returned HTTP 503 for ${n % 90} seconds, and then recovered.`,
  () => "Check that the edge target points at the current deployment, then purge the cache.",
  (n) =>
    `TypeError: Cannot read properties of undefined at render (src/pages/index.tsx:${n % 400}:17)`,
  () =>
    "The migration adds an index on the orders table, which takes a lock for as long as it runs.",
  (n) => `Pinning the compiler to version 5.${n % 9}.2 makes the build repeatable on every runner.`,
  () => "Rolling back did not help, and the logs show nothing after the container starts.",
];

const prose = (n, length) =>
  Array.from({ length }, (_, at) => SENTENCES[(n * 3 + at * 5) % SENTENCES.length](n + at)).join(
    " ",
  );

export const ticket = (n) => ({
  source_ticket_id: `BENCH-${n}`,
  prompt: n % 4 === 0 ? `${prose(n, 5)} Reply to customer${n}@mail.example.org.` : prose(n, 6),
  stated_objective: "The latest build is live",
  rejected_output: prose(n + 1, 5),
  preferred_output: prose(n + 2, 8),
  engineer_diagnosis: prose(n + 3, 2),
  engineer_remediation: [prose(n + 4, 1), prose(n + 5, 1)],
  rubric_score_rejected: 1 + (n % 3),
  rubric_score_preferred: 4 + (n % 2),
  labels: { intent: "deploy" },
  preferred_verified: true,
  ticket_closed_at: new Date(Date.now() - (n % 48) * 3_600_000).toISOString(),
  consent: { training_use: true, opt_out: false },
  redaction: { checklist: Object.fromEntries(CHECKLIST_ITEMS.map((item) => [item, true])) },
});
