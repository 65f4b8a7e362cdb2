import type { Process } from "../../engine/process.js";
import type { Command } from "../../engine/step.js";
import type { App } from "../context.js";
import { present } from "../loaders.js";
import { optionsOf } from "./redactor.js";

type Settling = Extract<Command, { assignmentId: string }>;

/** A reviewer who quotes what redaction missed must not put it back. */
export async function redactCommand(
  app: App,
  { subject }: Process,
  command: Settling,
): Promise<Settling> {
  const options = optionsOf(await present(app.load.rlhfProgram(subject.campaignId ?? "")));
  if (command.type === "decline") {
    return { ...command, ...(await app.redactor.redactValue({ reason: command.reason }, options)) };
  }
  if (command.type !== "respond") return command;

  // The response has a closed shape with no free text, and a resource URI must be one of ours.
  const { rationaleMd, citations, assistance } = command.answer;
  const quoted = citations?.map(({ locator, quote }) => ({ locator, quote }));
  const redacted = await app.redactor.redactValue(
    { rationaleMd, quoted, config: assistance?.config },
    options,
  );
  const answer = {
    ...command.answer,
    rationaleMd: redacted.rationaleMd,
    citations: citations?.map((citation, index) => ({ ...citation, ...redacted.quoted?.[index] })),
    assistance: assistance && { ...assistance, config: redacted.config },
  };
  return { ...command, answer };
}
