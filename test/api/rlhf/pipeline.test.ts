import { expect, test } from "vitest";
import { RlhfRecordEventsDocument } from "../../../src/client/generated/graphql.js";
import { useDeployment } from "../../support/deployment.js";
import { draft, newProgram, verdict } from "../../support/rlhf.js";
import { ok } from "../../support/scenes.js";

const app = useDeployment({ instances: 2 });

test("a ticket is redacted, reviewed, accepted, delivered and withdrawn", async () => {
  const { program, reader, manager, submit, annotate, read } = await newProgram(app);
  const events = await app.on(1, reader).subscribe(RlhfRecordEventsDocument, { program });

  const sent = draft({ prompt: "Write to jo@mail.example.org when the build is live" });
  const { id, ...submitted } = await submit(sent);
  expect(submitted).toMatchObject({
    status: "IN_REVIEW",
    secondAnnotator: "REQUIRED",
    ticketId: sent.source_ticket_id,
  });

  await annotate(id, verdict("accept"));
  expect((await events.next()).record?.document).toMatchObject({
    prompt: "Write to [EMAIL_1] when the build is live",
    redaction: { complete: true, spans_removed: 1 },
    review: {
      second_annotator: "required",
      agreement: "agreed",
      acceptance: "first_pass_accepted",
    },
  });
  expect(await reader.rlhfReport({ program })).toMatchObject({
    secondAnnotatorShare: 1,
    annotatorAgreement: { kappa: 1, n: 2 },
  });

  const { recordIds } = await ok(
    manager.withdrawConsent({ program, sourceTicketId: sent.source_ticket_id }),
  );
  expect(recordIds).toEqual([id]);
  expect(await events.next()).toMatchObject({ status: "WITHDRAWN", record: null });
  expect(await read(id)).toMatchObject({ prompt: null, rubricScorePreferred: 5 });
  expect((await reader.rlhfChanges({ program })).nodes).toEqual([
    { kind: "UPSERT", recordId: id, document: null },
    { kind: "REMOVE", recordId: id, document: null },
  ]);
});
