/** From what was sent to a submission: consent, shape, author, redaction, labels. Nothing is stored. */
import { z } from "zod";
import type { RlhfProgram } from "../../db/generated/prisma/client.js";
import { isJsonObject, type Problem } from "../../engine/json.js";
import { compileSchema } from "../../engine/language/json-schema.js";
import { type ErrorCode, Refusal } from "../../engine/refusal.js";
import type { RedactedSpan } from "../../redaction/span.js";
import { hasRole, type Member } from "../../rlhf/access.js";
import { consentOf, type Draft, parseDraft } from "../../rlhf/draft.js";
import type { Submission } from "../../rlhf/record.js";
import { stringsOf, withStrings } from "../../rlhf/strings.js";
import { contentOf, isAttested, pairProblem, storedPartOf } from "../../rlhf/submission.js";
import type { App, SignedInContext } from "../context.js";
import { reference, text } from "../inputs.js";
import { useCase } from "../use-case.js";
import { enter, membersOf, ROLES } from "./members.js";
import { optionsOf } from "./redactor.js";
import { normalized } from "./token-key.js";

export interface Checked {
  submission: Submission;
  /** The draft with its stored part redacted. */
  redacted: Draft;
  spans: (RedactedSpan & { path: string })[];
}

export interface Desk {
  program: RlhfProgram;
  member: Member;
}

const refusal = (code: ErrorCode, problems: Problem[]) =>
  new Refusal(problems.map((problem) => ({ code, ...problem })));

const NO_CONSENT = {
  path: "/consent",
  message: "A draft needs consent.training_use true and consent.opt_out false.",
};

// A helpdesk can schedule a closing some weeks ahead. A year is a slip, which would count as on time.
const LATEST_CLOSING_MS = 366 * 24 * 60 * 60 * 1000;
const CLOSED_IN_FUTURE = {
  path: "/ticket_closed_at",
  message: "ticket_closed_at: it is more than a year in the future",
};

function read(sent: unknown, now: number): Draft | Refusal {
  if (isJsonObject(sent) && !consentOf(sent).given) return refusal("NO_CONSENT", [NO_CONSENT]);
  const draft = parseDraft(sent);
  if (Array.isArray(draft)) return refusal("INVALID_INPUT", draft);
  const isFuture = Date.parse(draft.ticket_closed_at ?? "") > now + LATEST_CLOSING_MS;
  return isFuture ? refusal("INVALID_INPUT", [CLOSED_IN_FUTURE]) : draft;
}

/** One result for each draft, in order. */
export async function checkDrafts(
  context: SignedInContext,
  desk: Desk,
  sent: unknown[],
): Promise<(Checked | Refusal)[]> {
  const results = sent.map((one) => read(one, context.clock.now()));
  const drafts = results.filter((draft): draft is Draft => !(draft instanceof Refusal));
  const authors = await authorsOf(context, desk, drafts);
  const jobs = drafts.map((draft) => ({
    texts: stringsOf(storedPartOf(draft)),
    options: {
      ...optionsOf(desk.program),
      knownIdentifiers: identifiersOf(draft),
      ticketId: String(draft.source_ticket_id),
    },
  }));
  const redactions = await context.redactor.redactAll(jobs);

  const checked = new Map(
    drafts.map((draft, index): [Draft, Checked | Refusal] => {
      const found = redactions[index] ?? [];
      const redacted = {
        ...draft,
        ...withStrings(
          storedPartOf(draft),
          found.map(({ text }) => text),
        ),
      };
      const spans = found.flatMap(({ spans }, at) =>
        spans.map((span) => ({ ...span, path: jobs[index]?.texts[at]?.path ?? "" })),
      );
      const authorId = draft.author === undefined ? null : authors.get(draft.author);
      const problems =
        authorId === undefined ? [whyNotAuthor(desk)] : labelProblems(desk.program, redacted);
      if (problems.length > 0) return [draft, refusal("INVALID_INPUT", problems)];
      const submission = {
        ...identityOf(context, desk, draft),
        authorId: authorId ?? null,
        content: contentOf(redacted),
        attested: isAttested(draft),
        redacted: spans.length > 0,
      };
      return [draft, { submission, redacted, spans }];
    }),
  );
  return results.flatMap((draft) =>
    draft instanceof Refusal ? draft : (checked.get(draft) ?? []),
  );
}

/** A customer's reference leaves the text too, unless it is so short that it could be any number or word. */
function identifiersOf({
  known_identifiers: known = [],
  customer_ref: customer = "",
}: Draft): string[] {
  const reference = String(customer).trim();
  return reference.length >= 5 ? [...known, reference] : known;
}

function identityOf({ tokenKey }: App, { program, member }: Desk, draft: Draft) {
  const { source_ticket_id: ticketId, ...rest } = draft;
  return {
    ticketToken: tokenKey.token("ticket", program.id, ticketId),
    sealedTicketId: tokenKey.seal(String(ticketId).trim()),
    customerToken:
      draft.customer_ref === undefined
        ? null
        : tokenKey.token("customer", program.id, draft.customer_ref),
    draftHash: tokenKey.hashOfDraft({ ...rest, ticketId: normalized(ticketId) }),
    submitterId: member.id,
    ticketClosedAt: draft.ticket_closed_at ? new Date(draft.ticket_closed_at) : null,
  };
}

/** The ids of those named authors whom this member may submit for. */
async function authorsOf(
  app: App,
  { program, member }: Desk,
  drafts: Draft[],
): Promise<Map<string, string>> {
  const handles = [...new Set(drafts.flatMap(({ author }) => author ?? []))];
  if (handles.length === 0) return new Map();
  const users = await app.store.prisma.user.findMany({ where: { handle: { in: handles } } });
  const members = hasRole(member, "manager") ? await membersOf(app, program.id) : new Map();
  return new Map(
    users
      .filter(({ id }) => id === member.id || members.has(id))
      .map(({ handle, id }) => [handle, id]),
  );
}

const whyNotAuthor = ({ member }: Desk): Problem => ({
  path: "/author",
  message: hasRole(member, "manager")
    ? "author: no member of the program has this handle"
    : "author: only a manager can submit for someone else",
});

/** Checked after redaction, so that a message can quote a label. */
function labelProblems({ labelsSchema }: RlhfProgram, { labels = {} }: Draft): Problem[] {
  if (!isJsonObject(labelsSchema)) return [];
  return compileSchema(labelsSchema)(labels).map(({ path, message }) => ({
    path: `/labels${path}`,
    message: `labels: ${message}`,
  }));
}

export const previewRlhfDraft = useCase(
  "read",
  z.object({ program: reference, draft: z.unknown() }),
  async (context, input) => {
    const desk = await enter(context, input.program, ["author", "manager"]);
    const [checked] = await checkDrafts(context, desk, [input.draft]);
    if (!checked) throw new Error("A draft was checked, and has no result.");
    if (checked instanceof Refusal) throw checked;
    return {
      draft: checked.redacted,
      spans: checked.spans,
      pairProblem: pairProblem(checked.submission.content),
    };
  },
  { checkedByItself: "draft" },
);

export const previewRedaction = useCase(
  "read",
  z.object({
    text: text(1024 * 1024),
    program: reference.nullish(),
    knownIdentifiers: z.array(text(500)).max(1000).nullish(),
  }),
  async (context, input) => {
    const terms =
      input.program == null ? {} : optionsOf((await enter(context, input.program, ROLES)).program);
    const options = { ...terms, knownIdentifiers: input.knownIdentifiers ?? undefined };
    const [[redaction] = []] = await context.redactor.redactAll([
      { texts: [{ text: input.text }], options },
    ]);
    return redaction ?? { text: "", spans: [] };
  },
);
