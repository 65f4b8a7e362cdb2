/** Every REST route and MCP tool. */
import { ANSWER } from "../support/empanel.js";

const answer = { response: ANSWER.response, rationale_md: ANSWER.rationaleMd };
const seatOf = ({ processId, nodeId }) => ({ review_process_id: processId, node_id: nodeId });

async function send({ server }, token, path, body, headers) {
  const response = await fetch(server.url + path, {
    method: body ? "POST" : "GET",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json", ...headers },
    body: body && JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
  return response;
}

export async function tourRest(world, time, slug) {
  const { seat, spareSeat, campaign, document, program, subject, operator } = world;
  const as = (token) => (path, body) =>
    time(
      `REST ${body ? "POST" : "GET"} /api/${path.replace(/\b(\w{3}_\w{31}|tour-\d+)/, "ID")}`,
      async () => {
        const response = await send(world, token, `/api/${path}`, body);
        return response.headers.get("content-type") === "application/json"
          ? response.json()
          : response.arrayBuffer();
      },
    );
  const [reviewer, admin] = [as(world.reviewerToken), as(world.operatorToken)];
  const claim = async (which) =>
    `review-assignments/${(await reviewer("review-seats/claim", seatOf(which))).id}`;

  await reviewer("review-seats");
  await reviewer(`${await claim(await spareSeat())}/respond`, answer);
  await reviewer(`${await claim(await spareSeat())}/decline`, {});
  const held = await claim(seat);
  await reviewer(held);
  await reviewer(`materials/${subject.artifacts[0].id}`);
  await reviewer(`${held}/release`, {});
  await reviewer("me/review-assignments");
  await admin(`review-processes/${seat.processId}`);
  await admin("review-protocols", { slug, document });
  await admin("review-protocols");
  await admin(`review-protocols/${slug}`);
  await admin(`review-protocols/${slug}/yank`, {});
  await admin(`campaigns/${campaign}/reviewers`, {
    user_id: (await operator.getUser({ user: slug })).id,
  });
  await admin("openapi.json");
  for (const format of ["record", "trl", "csv", "parquet"])
    await admin(`programs/${program}/export?format=${format}`);
  await time("REST POST /api/uploads", world.upload);
}

export async function tourMcp(world, time) {
  const { seat, spareSeat, reviewerToken } = world;
  const headers = {
    accept: "application/json, text/event-stream",
    "mcp-protocol-version": "2025-11-25",
  };
  const call = (name, args = {}) =>
    time(`MCP ${name}`, async () => {
      const request = {
        jsonrpc: "2.0",
        id: 1,
        method: "tools/call",
        params: { name, arguments: args },
      };
      const text = await (await send(world, reviewerToken, "/mcp", request, headers)).text();
      const { result } = JSON.parse(text.slice(text.indexOf("{")));
      if (!result || result.isError) throw new Error(`${name}: ${text}`);
      return result.structuredContent;
    });
  const claim = async (which) => ({
    review_assignment_id: (await call("claim_review", seatOf(which))).id,
  });

  await call("pick_review");
  await call("submit_review_response", { ...(await claim(await spareSeat())), ...answer });
  await call("decline_review_assignment", await claim(await spareSeat()));
  const held = await claim(seat);
  await call("get_review_assignment", held);
  await call("list_my_review_assignments");
  await call("get_review_process", { review_process_id: seat.processId });
  await call("get_review_protocol", { review_protocol_id: "chain" });
  await world.operator.releaseAssignment({ assignmentId: held.review_assignment_id });
}
