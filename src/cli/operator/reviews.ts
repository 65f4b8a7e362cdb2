import type { Client } from "../../client/client.js";
import type {
  Outcome,
  ProcessFragment,
  ProcessStatus,
  SubjectKind,
} from "../../client/generated/graphql.js";
import type { ProtocolDocument } from "../../engine/language/document.js";
import { accepted, found } from "../answers.js";
import { connect, noteOutages } from "../connection.js";
import { EXIT, Failure, UsageError } from "../errors.js";
import { type ListOptions, oneLine, printList, table, words } from "../lists.js";
import { note, type OutputOptions, printJson, printResult, say } from "../output.js";
import { openFile, uploadFile } from "./files.js";
import { organizationIdOf, userIdOf } from "./find.js";

const OUTCOME_EXIT = { ACCEPT: EXIT.done, REJECT: 3, UNRESOLVED: 4, INCONCLUSIVE: 5 };

interface ShowOptions extends OutputOptions {
  wait?: boolean;
}

interface StartOptions extends ShowOptions {
  protocol: string;
  subject?: string;
  title?: string;
  summary?: string;
  notes?: string;
  campaign?: string;
  problem?: string;
  submitter?: string;
  organization?: string;
  distinctReviewers?: boolean;
}

export async function start(paths: string[], options: StartOptions) {
  if (options.subject && paths.length > 0)
    throw new UsageError("Give files or --subject, not both.");
  if (!options.subject && !options.title && paths.length === 0) {
    throw new UsageError("Give the files to review, a --title or a --subject.");
  }
  const { client } = connect();
  const { protocol, distinctReviewers } = options;
  const subjectId = options.subject || (await submit(client, paths, options));
  const sending = client.startReview({ input: { protocol, subjectId, distinctReviewers } });
  const { process: started } = await accepted(sending).catch((error: unknown) => {
    if (!options.subject)
      note(`The subject was stored. To try again, pass --subject ${subjectId}.`);
    throw error;
  });
  if (options.wait) note(`Started ${started.id}. Waiting for its outcome...`);
  const review = options.wait ? await waitFor(client, started.id) : started;
  printResult(options, { process: review }, describe(review));
}

/** What can be checked is checked before the first upload. */
async function submit(client: Client, paths: string[], options: StartOptions): Promise<string> {
  const { protocol, summary, notes, campaign, problem, submitter, organization } = options;
  const files = [];
  for (const path of paths) files.push(await openFile(path));
  const { document, yanked } = await found(
    client.reviewProtocol({ protocol }),
    "protocol",
    protocol,
  );
  if (yanked) throw new Failure(`The protocol "${protocol}" was yanked.`, "PROTOCOL_YANKED");
  if (campaign) await found(client.getCampaign({ campaign }), "campaign", campaign);
  if (problem) await found(client.getProblem({ problem }), "problem", problem);
  const subject = {
    kind: (document as ProtocolDocument).subject_kind.toUpperCase() as SubjectKind,
    title: options.title ?? files[0]?.filename ?? "",
    submitterId: submitter && (await userIdOf(client, submitter)),
    organizationId: organization && (await organizationIdOf(client, organization)),
  };
  const artifacts = [];
  for (const file of files) artifacts.push(await uploadFile(client, file));
  const input = { ...subject, summary, notes, campaign, problem, artifacts };
  return (await accepted(client.createSubject({ input }))).subject.id;
}

const read = (client: Client, id: string) => found(client.reviewProcess({ id }), "review", id);

/** Gives the finished process, and sets the exit code by its outcome. */
async function waitFor(client: Client, processId: string): Promise<ProcessFragment> {
  // Read before the process, so that its end cannot fall between the two.
  const after = await client.eventCursor();
  let review: ProcessFragment = await read(client, processId);
  if (review.status !== "FINISHED") {
    for await (const event of client.processEvents(
      { processId, after },
      { onState: noteOutages() },
    )) {
      review = event.process;
      if (review.status === "FINISHED") break;
    }
  }
  const ending = review.inconclusiveReason ? "INCONCLUSIVE" : review.outcome;
  if (!ending) {
    throw new Failure(
      "The review has finished, but its outcome is hidden from you while you could still review its subject.",
      "BLINDED",
    );
  }
  process.exitCode = OUTCOME_EXIT[ending];
  return review;
}

export async function show(id: string, options: ShowOptions) {
  const { client } = connect();
  if (options.wait) await waitFor(client, id);
  if (options.json) printJson((await found(client.processRecord({ id }), "review", id)).record);
  else say(describe(await read(client, id)));
}

export async function cancel(processId: string, options: OutputOptions) {
  const result = await accepted(connect().client.cancelReview({ processId }));
  printResult(options, result, `Cancelled ${processId}.`);
}

export async function list(
  options: ListOptions & {
    campaign?: string;
    protocol?: string;
    status?: ProcessStatus;
    outcome?: Outcome;
  },
) {
  const { client } = connect();
  const { campaign, protocol, status, outcome } = options;
  await printList(
    options,
    "processes",
    (page) => client.reviewProcesses({ campaign, protocol, status, outcome, ...page }),
    {
      id: (one) => one.id,
      state: stateOf,
      started: (one) => one.createdAt,
      protocol: (one) => one.protocol.slug,
      subject: (one) => one.subject.title,
    },
  );
}

const stateOf = ({ status, outcome, inconclusiveReason }: ProcessFragment): string =>
  words(inconclusiveReason ? `inconclusive (${inconclusiveReason})` : (outcome ?? status));

function describe(review: ProcessFragment): string {
  const { id, subject, protocol, nodeResults, blinded } = review;
  const assignments = nodeResults.flatMap((node) => node.assignments);
  const omissions = new Set(
    assignments.flatMap(({ nodeId, omittedMaterials }) =>
      omittedMaterials.map(
        ({ resourceUri, reason }) => `Not sent on ${nodeId}: ${resourceUri}. ${reason}`,
      ),
    ),
  );
  return [
    `${id}: ${stateOf(review)}\nSubject: ${oneLine(subject.title)}\nProtocol: ${protocol.slug}`,
    table(nodeResults, {
      node: (node) => node.nodeId,
      status: (node) => words(node.status),
      result: (node) => node.reduction && words(node.reduction.outcome),
    }),
    assignments.length > 0 &&
      table(assignments, {
        node: (one) => one.nodeId,
        reviewer: (one) => one.reviewer?.handle ?? (one.agent ? "a model" : null),
        status: (one) => words(one.status),
        response: (one) => one.judgment && JSON.stringify(one.judgment.response),
      }),
    [...omissions].join("\n"),
    blinded && "Parts are hidden, because you could still review this subject.",
  ]
    .filter(Boolean)
    .join("\n\n");
}
