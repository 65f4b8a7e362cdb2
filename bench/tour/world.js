/** The data that a tour is timed on. */
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { request } from "undici";
import { createClient } from "../../dist/client/client.js";
import { ANSWER, newReviewers, ok } from "../support/empanel.js";
import { ticket } from "../support/tickets.js";

export const SIZES = {
  small: { nodes: 2, seats: 3, artifactBytes: 1000, users: 10, records: 20 },
  large: { nodes: 16, seats: 25, artifactBytes: 50_000_000, users: 10_000, records: 1000 },
};

export const example = (name) =>
  JSON.parse(
    readFileSync(
      new URL(`../../schemas/examples/review-protocol.${name}.json`, import.meta.url),
      "utf8",
    ),
  );

/** A chain of review nodes, each reading all before it, and a reducer over the last. */
function chain({ nodes, seats }) {
  const document = example("campaign-reviewer");
  const [review, decision] = document.nodes;
  const ids = Array.from({ length: nodes - 1 }, (_, n) => `round_${n}`);
  const rounds = ids.map((id, n) => ({
    ...review,
    id,
    reviewers: { ...review.reviewers, count: seats },
    visibility: { prior_nodes: ids.slice(0, n) },
  }));
  decision.config.accept.k = seats;
  return { ...document, nodes: [...rounds, { ...decision, inputs: ids.slice(-1) }] };
}

export async function buildWorld(app, size) {
  const { operator, server } = app;
  const campaign = "tour";
  const document = chain(size);
  await ok(operator.createCampaign({ input: { slug: campaign } }));
  await ok(operator.publishProtocol({ input: { slug: "chain", document } }));
  await Promise.all(Array.from({ length: 10 }, () => newReviewers(app, [], size.users / 10)));
  const tokens = await newReviewers(app, [campaign], size.seats);
  const reviewers = tokens.map((token) => createClient({ url: server.url, token }));

  const artifact = Buffer.from(randomBytes(size.artifactBytes / 2).toString("hex"));
  const post = {
    method: "POST",
    headers: { authorization: `Bearer ${app.operatorToken}` },
    body: artifact,
  };
  async function upload() {
    // `fetch` would copy the body first.
    const { statusCode, body } = await request(`${server.url}/api/uploads`, post);
    if (statusCode !== 201) throw new Error(await body.text());
    return (await body.json()).upload_id;
  }
  const artifacts = [{ filename: "work.txt", mediaType: "text/plain", uploadId: await upload() }];
  const { subject } = await ok(
    operator.createSubject({ input: { campaign, title: "A submission", artifacts } }),
  );
  const { process } = await ok(
    operator.startReview({ input: { protocol: "chain", subjectId: subject.id } }),
  );

  // Every seat is filled but the last node's first two, so that a claim meets the whole history.
  const rounds = document.nodes.slice(0, -1).map(({ id }) => id);
  for (const nodeId of rounds) {
    const sitting = nodeId === rounds.at(-1) ? reviewers.slice(2) : reviewers;
    await Promise.all(
      sitting.map(async (reviewer) => {
        const { assignment } = await ok(reviewer.claimSeat({ processId: process.id, nodeId }));
        await ok(
          reviewer.respondToAssignment({ input: { assignmentId: assignment.id, ...ANSWER } }),
        );
      }),
    );
  }

  const program = "records";
  await ok(operator.createRlhfProgram({ input: { slug: program } }));
  await operator.importRlhfRecords({
    program,
    drafts: Array.from({ length: size.records }, (_, n) => ticket(n)),
  });

  const seat = { processId: process.id, nodeId: rounds.at(-1) };
  /** A review with one seat, for a call that uses one up. */
  const spareSeat = async () => {
    const started = await ok(
      operator.startReview({ input: { protocol: "campaign-reviewer", subjectId: subject.id } }),
    );
    return { processId: started.process.id, nodeId: "review" };
  };
  return {
    ...app,
    size,
    campaign,
    program,
    document,
    subject,
    seat,
    spareSeat,
    artifact,
    upload,
    reviewerToken: tokens[0],
  };
}
