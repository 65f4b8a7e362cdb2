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

const OUTSIDE_OPENAPI = ["/api/openapi.json", "/metrics", "/healthz", "/readyz"];

/** Each as `METHOD /path/{parameter}`. */
export async function routesOf(world) {
  const { paths } = await (await send(world, world.operatorToken, "/api/openapi.json")).json();
  const described = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  return [...new Set([...described, ...OUTSIDE_OPENAPI.map((path) => `GET ${path}`)])];
}

export async function tourRest(world, { time }, slug) {
  const { seat, spareSeat, campaign, document, program, subject, operator } = world;
  const routes = await routesOf(world);
  const as = (token) => (address, body) => {
    const { pathname, search } = new URL(address, `${world.server.url}/api/`);
    const sent = `${body ? "POST" : "GET"} ${pathname}`;
    const route = routes.find((one) =>
      new RegExp(`^${one.replace(/{\w+}/g, "[^/]+")}$`).test(sent),
    );
    return time(`REST ${route}${search && ` (${search.slice(1)})`}`, async () => {
      const response = await send(world, token, pathname + search, body);
      return response.headers.get("content-type") === "application/json"
        ? response.json()
        : response.body.pipeTo(new WritableStream());
    });
  };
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
  for (const path of OUTSIDE_OPENAPI) await admin(path);
  for (const format of ["record", "trl", "csv", "parquet"])
    await admin(`programs/${program}/export?format=${format}`);
  await time("REST POST /api/uploads", world.upload);
}

const MCP_HEADERS = {
  accept: "application/json, text/event-stream",
  "mcp-protocol-version": "2025-11-25",
};

export async function mcpRequest(world, method, params) {
  const request = { jsonrpc: "2.0", id: 1, method, params };
  const text = await (await send(world, world.reviewerToken, "/mcp", request, MCP_HEADERS)).text();
  const { result } = JSON.parse(text.slice(text.indexOf("{")));
  if (!result || result.isError) throw new Error(`${params?.name ?? method}: ${text}`);
  return result;
}

export async function tourMcp(world, { time }) {
  const { seat, spareSeat } = world;
  const call = (name, args = {}) =>
    time(
      `MCP ${name}`,
      async () =>
        (await mcpRequest(world, "tools/call", { name, arguments: args })).structuredContent,
    );
  const claim = async (which) => ({
    review_assignment_id: (await call("claim_review", seatOf(which))).id,
  });

  await time("MCP tools/list", () => mcpRequest(world, "tools/list"));
  await time("MCP resources/read", () =>
    mcpRequest(world, "resources/read", { uri: `tfp://review-processes/${seat.processId}` }),
  );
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
