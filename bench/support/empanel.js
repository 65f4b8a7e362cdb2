/** A real Empanel server, set up through its API. */
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { createClient } from "../../dist/client/client.js";
import { multiply, newDatabase } from "./postgres.js";
import { startServer } from "./processes.js";

const operatorToken = randomUUID();

export const CLAIM =
  "mutation { claimNextSeat { assignment { id holdUntil } userErrors { message } } }";
const RESPOND =
  "mutation ($input: RespondInput!) { respondToAssignment(input: $input) { assignment { id status } userErrors { message } } }";
export const ANSWER = {
  response: { verdict: "accept" },
  rationaleMd: "The artifact bears the summary out.",
};

/** Give it the `database` of another to start a second instance. */
export async function startEmpanel({ database, env } = {}) {
  database ??= await newDatabase();
  const server = await startServer(new URL("../../dist/cli/main.js", import.meta.url), ["serve"], {
    PORT: "0",
    DATABASE_URL: database.url,
    EMPANEL_OPERATOR_TOKEN: operatorToken,
    EMPANEL_LOG_LEVEL: "warn",
    ...env,
  });
  return {
    database,
    server,
    operatorToken,
    operator: createClient({ url: server.url, token: operatorToken }),
  };
}

export async function ok(sending) {
  const payload = await sending;
  if (payload.userErrors.length > 0) throw new Error(payload.userErrors[0].message);
  return payload;
}

/** Creates users, and returns their tokens. Each reviews the campaigns. */
export async function newReviewers({ operator }, campaigns, count) {
  const tokens = [];
  while (tokens.length < count) {
    const { user, token } = await ok(operator.createUser({ input: { handle: randomUUID() } }));
    for (const campaign of campaigns)
      await ok(operator.nameCampaignReviewer({ campaign, userId: user.id }));
    tokens.push(token);
  }
  return tokens;
}

/** A campaign whose protocol has one node of two seats. Returns a function that starts a review. */
export async function newCampaign({ operator }, campaign) {
  const file = new URL(
    "../../schemas/examples/review-protocol.campaign-reviewer.json",
    import.meta.url,
  );
  const document = JSON.parse(readFileSync(file, "utf8"));
  document.nodes[0].reviewers.count = 2;
  document.nodes[1].config.accept.k = 2;
  await ok(operator.createCampaign({ input: { slug: campaign } }));
  await ok(operator.publishProtocol({ input: { slug: campaign, document } }));

  return async () => {
    const artifacts = [{ filename: "work.txt", mediaType: "text/plain", text: "The work." }];
    const { subject } = await ok(
      operator.createSubject({ input: { campaign, title: "A submission", artifacts } }),
    );
    const { process } = await ok(
      operator.startReview({ input: { protocol: campaign, subjectId: subject.id } }),
    );
    return { processId: process.id, subjectId: subject.id, artifactId: subject.artifacts[0].id };
  };
}

/** Makes `count` reviews out of one, each with its own subject, artifact, seats and assignments. */
export async function multiplyReview({ database }, { processId, subjectId, artifactId }, count) {
  const assignments = await database.query(
    `SELECT id FROM "ReviewAssignment" WHERE "processId" = $1`,
    [processId],
  );
  const selections = [
    ["Subject", `id = '${subjectId}'`],
    ["Material", `id = '${artifactId}'`],
    ["ReviewProcess", `id = '${processId}'`],
    ["ReviewAssignment", `"processId" = '${processId}'`],
    ["Seat", `id = '${processId}.review'`],
  ];
  await multiply(
    database,
    selections,
    [processId, subjectId, artifactId, ...assignments.map(({ id }) => id)],
    count - 1,
  );
}

/** One client's claim and response. */
export const cycleOf = (send) => async () => {
  const { assignment } = await send(CLAIM);
  await send(RESPOND, { input: { assignmentId: assignment.id, ...ANSWER } });
};
