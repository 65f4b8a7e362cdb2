/** A reviewer who quotes what redaction missed must not put it back. */
import { isHumanNode } from "../../engine/language/document.js";
import type { Assistance, Process } from "../../engine/process.js";
import type { Answer } from "../../engine/rubric.js";
import type { AssignmentCommand } from "../../engine/step.js";
import type { App } from "../context.js";
import { present } from "../loaders.js";
import { optionsOf } from "./redactor.js";

async function redact<Value extends object>(app: App, { subject }: Process, value: Value) {
  const program = await present(app.load.rlhfProgram(subject.campaignId ?? ""));
  return app.redactor.redactValue(value, optionsOf(program));
}

export async function redactCommand(
  app: App,
  process: Process,
  command: AssignmentCommand,
): Promise<AssignmentCommand> {
  if (command.type === "decline")
    return { ...command, ...(await redact(app, process, { reason: command.reason })) };
  if (command.type !== "respond") return command;
  return { ...command, answer: await redactAnswer(app, process, command.answer) };
}

/** A valid response has no free text, and a resource URI must be one of ours. */
export async function redactAnswer(app: App, process: Process, answer: Answer): Promise<Answer> {
  const { response, rationaleMd, citations, assistance } = answer;
  // A hosted reply that could not be read is kept as text.
  const unread = typeof response === "string" ? response : undefined;
  const quoted = citations?.map(({ locator, quote }) => ({ locator, quote }));
  const declared =
    assistance && isListed(process, assistance) ? { config: assistance.config } : assistance;
  const redacted = await redact(app, process, { unread, rationaleMd, quoted, declared });
  return {
    ...answer,
    response: redacted.unread ?? response,
    rationaleMd: redacted.rationaleMd,
    citations: citations?.map((citation, index) => ({ ...citation, ...redacted.quoted?.[index] })),
    assistance: assistance && { ...assistance, ...redacted.declared },
  };
}

/** A model that the protocol lists is not the reviewer's text, and must still match that list. */
const isListed = ({ protocol }: Process, declared: Assistance): boolean =>
  protocol.document.nodes
    .filter(isHumanNode)
    .flatMap(({ reviewers }) => reviewers.assistance?.allowed ?? [])
    .some(({ provider, model }) => provider === declared.provider && model === declared.model);
