/** What webhooks say. They carry ids alone, so they are no way around blinding or erasure. */
import type { LogEvent } from "./event-log.js";
import type { WebhookEvent } from "./generated/prisma/client.js";

/** The kind of task that delivers one message to one endpoint. Its key is the `webhook-id`. */
export const WEBHOOK = "webhook";

export interface Message {
  event: WebhookEvent;
  data: Record<string, string | null>;
}

/** The payload of its task. */
export interface Delivery extends Message {
  endpointId: string;
  occurredAt: number;
}

export function messageOf(event: LogEvent): Message | undefined {
  if (event.type === "process" && event.change === "finished") {
    const data = { review_process_id: event.processId, campaign_id: event.campaignId };
    return { event: "process_finished", data };
  }
  if (event.type === "run") {
    const data = {
      verification_run_id: event.runId,
      verifier_contract_id: event.contractId,
      subject_id: event.subjectId,
    };
    return { event: "run_finished", data };
  }
  if (event.type === "record" && event.change) {
    const data = { rlhf_record_id: event.recordId, program_id: event.programId };
    return { event: event.change === "upsert" ? "record_accepted" : "record_removed", data };
  }
  return undefined;
}
