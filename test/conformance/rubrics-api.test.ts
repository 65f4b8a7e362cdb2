import { expect, test } from "vitest";
import { useDeployment } from "../support/deployment.js";
import { claim, codesOf, newCampaign, ok, unique } from "../support/scenes.js";
import { REFUSED_GROUPS, suiteGroups } from "./suite.js";

const app = useDeployment();

test("a published rubric judges every response as the official suite does", async () => {
  const {
    reviewers: [reviewer],
    submit,
  } = await newCampaign(app);
  const refused = [];
  const misjudged: string[] = [];
  let judged = 0;

  for (const { name, document, cases } of suiteGroups()) {
    const { protocol } = await app.operator.publishProtocol({
      input: { slug: unique("suite"), document },
    });
    if (!protocol) {
      refused.push(name);
      continue;
    }
    const input = { protocol: protocol.id, subjectId: (await submit()).id };
    const seat = async () =>
      (await claim(reviewer, (await ok(app.operator.startReview({ input }))).process.id)).id;
    // A refused response leaves the claim open, so only an accepted one uses it up.
    let assignmentId: string | undefined;
    for (const { name: label, response, valid } of cases) {
      assignmentId ??= await seat();
      const codes = await codesOf(
        reviewer.respondToAssignment({ input: { assignmentId, response } }),
      );
      if (codes[0] !== (valid ? undefined : "INVALID_RESPONSE"))
        misjudged.push(`${name}: ${label}`);
      if (codes.length === 0) assignmentId = undefined;
      judged++;
    }
    if (assignmentId) await ok(reviewer.releaseAssignment({ assignmentId }));
  }

  expect({ refused, misjudged, judged }).toEqual({
    refused: REFUSED_GROUPS,
    misjudged: [],
    judged: 1242,
  });
}, 600_000);
