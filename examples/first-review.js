// Runs one review from start to finish against a running server:
//
//   EMPANEL_TOKEN=<the operator token> node examples/first-review.js
import { readFile } from "node:fs/promises";
import { createClient } from "graphql-ws";
import WebSocket from "ws";

const endpoint = new URL("/graphql", process.env.EMPANEL_URL ?? "http://127.0.0.1:4000");
const operator = process.env.EMPANEL_TOKEN;

/** Sends an operation with one root field, and returns that field. */
async function send(token, query, variables) {
  const response = await fetch(endpoint, {
    method: "POST",
    headers: { "content-type": "application/json", authorization: `Bearer ${token}` },
    body: JSON.stringify({ query, variables }),
  });
  const { data, errors } = await response.json();
  const [result] = Object.values(data ?? {});
  const [problem] = errors ?? result.userErrors ?? [];
  if (problem) throw new Error(problem.message);
  return result;
}

if (!operator) {
  console.error("Set EMPANEL_TOKEN to the operator token that the first start printed.");
  process.exit(1);
}

// The operator sets up a campaign with one reviewer, and publishes a protocol.
const campaign = `example-${Date.now()}`;
await send(
  operator,
  "mutation ($campaign: String!) { createCampaign(input: {slug: $campaign}) { userErrors { message } } }",
  { campaign },
);
const { user, token: reviewer } = await send(
  operator,
  "mutation ($handle: String!) { createUser(input: {handle: $handle}) { user { id } token userErrors { message } } }",
  { handle: `${campaign}-reviewer` },
);
await send(
  operator,
  "mutation ($campaign: String!, $userId: ID!) { nameCampaignReviewer(campaign: $campaign, userId: $userId) { userErrors { message } } }",
  { campaign, userId: user.id },
);
const file = new URL("../schemas/examples/review-protocol.campaign-reviewer.json", import.meta.url);
const { protocol } = await send(
  operator,
  "mutation ($input: PublishProtocolInput!) { publishProtocol(input: $input) { protocol { id } userErrors { message } } }",
  { input: { slug: "example", document: JSON.parse(await readFile(file, "utf8")) } },
);
console.log(`Published ${protocol.id}`);

// The reviewer subscribes. Starting from a cursor, they miss nothing while the socket opens.
const socket = createClient({
  url: endpoint.href.replace(/^http/, "ws"),
  webSocketImpl: WebSocket,
  connectionParams: { authorization: `Bearer ${reviewer}` },
});
const seats = socket.iterate({
  query:
    "subscription ($campaign: String, $after: String) { seatEvents(campaign: $campaign, after: $after) { kind seat { processId nodeId subjectTitle } } }",
  variables: { campaign, after: await send(reviewer, "{ eventCursor }") },
});

// The operator submits something and starts its review.
const artifacts = [
  {
    filename: "sum.js",
    mediaType: "text/javascript",
    text: "export const sum = (a, b) => a + b;\n",
  },
];
const { subject } = await send(
  operator,
  "mutation ($input: CreateSubjectInput!) { createSubject(input: $input) { subject { id } userErrors { message } } }",
  {
    input: { campaign, title: "Add two numbers", summary: "sum.js adds its arguments.", artifacts },
  },
);
await send(
  operator,
  "mutation ($input: StartReviewInput!) { startReview(input: $input) { userErrors { message } } }",
  {
    input: { protocol: protocol.id, subjectId: subject.id },
  },
);

// The reviewer is told of the seat, claims it, reads the bundle and responds.
const { kind, seat } = (await seats.next()).value.data.seatEvents;
console.log(`Seat ${kind}: ${seat.subjectTitle}`);
const { assignment } = await send(
  reviewer,
  `mutation ($processId: ID!, $nodeId: String!) {
    claimSeat(processId: $processId, nodeId: $nodeId) {
      assignment { id holdUntil bundle { materials { filename resourceUri text } } }
      userErrors { message }
    }
  }`,
  { processId: seat.processId, nodeId: seat.nodeId },
);
const [material] = assignment.bundle.materials;
console.log(
  `Held until ${assignment.holdUntil}. ${material.filename} says: ${material.text.trim()}`,
);
await send(
  reviewer,
  "mutation ($input: RespondInput!) { respondToAssignment(input: $input) { userErrors { message } } }",
  {
    input: {
      assignmentId: assignment.id,
      response: { verdict: "accept" },
      rationaleMd: "It returns the sum of its two arguments.",
      citations: [{ resourceUri: material.resourceUri, quote: "a + b" }],
    },
  },
);

// The reducer has decided.
const review = await send(
  operator,
  "query ($id: ID!) { reviewProcess(id: $id) { status outcome } }",
  { id: seat.processId },
);
console.log(`The review is ${review.status}: ${review.outcome}`);
await socket.dispose();
