/** A reviewer's steps on each surface, brought to one form: snake_case, or a thrown `Refused`. */
import { cliOf } from "../cli/run.js";
import type { Actor, Deployment } from "./deployment.js";
import { connectMcp, type Revision } from "./mcp.js";

interface Seat {
  review_process_id: string;
  node_id: string;
}

export interface Driver {
  seats(campaign: string): Promise<Seat[]>;
  claim(seat: Seat): Promise<{ id: string; uris: string[] }>;
  respond(assignmentId: string, judgment: any): Promise<unknown>;
  decline(assignmentId: string, reason: string): Promise<unknown>;
  record(processId: string): Promise<any>;
}

/** `paths` are the pointers, where the surface gives them as data. */
export class Refused extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly paths?: (string | undefined)[],
  ) {
    super(message);
  }
}

const fromGraphQL = {
  seat: (seat: any) => ({ review_process_id: seat.processId, node_id: seat.nodeId }),
  claim: ({ id, bundle }: any) => ({ id, uris: bundle.materials.map((m: any) => m.resourceUri) }),
};

const NAMES: Record<string, string> = {
  assignmentId: "review_assignment_id",
  processId: "review_process_id",
  nodeId: "node_id",
  rationaleMd: "rationale_md",
  resourceUri: "resource_uri",
};

function graphql(_app: Deployment, actor: Actor): Driver {
  async function accepted(sending: Promise<any>) {
    const { userErrors, assignment } = await sending.catch((error) => {
      throw new Refused(error.code, error.message);
    });
    if (userErrors.length === 0) return assignment;
    throw new Refused(
      userErrors[0].code,
      userErrors.map(({ message }: any) => message).join(" "),
      userErrors.map(({ path }: any) => path?.replace(/\w+$/, (key: string) => NAMES[key] ?? key)),
    );
  }
  return {
    seats: async (campaign) => (await actor.openSeats({ campaign })).nodes.map(fromGraphQL.seat),
    claim: ({ review_process_id: processId, node_id: nodeId }) =>
      accepted(actor.claimSeat({ processId, nodeId })).then(fromGraphQL.claim),
    respond(assignmentId, { rationale_md: rationaleMd, citations: cited, ...rest }) {
      const citations = cited?.map(({ resource_uri: resourceUri, ...at }: any) => ({
        resourceUri,
        ...at,
      }));
      const input = { assignmentId, rationaleMd, citations, ...rest };
      return accepted(actor.respondToAssignment({ input }));
    },
    decline: (assignmentId, reason) => accepted(actor.declineAssignment({ assignmentId, reason })),
    record: async (id) =>
      (await actor.graphql("query ($id: ID!) { reviewProcess(id: $id) { record } }", { id })).data
        .reviewProcess.record,
  };
}

const fromSnakeCase = {
  seats: ({ seats }: any) =>
    seats.map(({ review_process_id, node_id }: Seat) => ({ review_process_id, node_id })),
  claim: ({ id, bundle }: any) => ({ id, uris: bundle.materials.map((m: any) => m.resource_uri) }),
  refusal: ({ code, errors }: any, message: string) =>
    new Refused(
      code,
      message,
      errors?.map(({ path }: any) => path),
    ),
};

function rest(_app: Deployment, actor: Actor): Driver {
  async function send(path: string, body?: object) {
    const reply = await actor.fetch(
      `/api/${path}`,
      body && { method: "POST", body: JSON.stringify(body) },
    );
    const json: any = await reply.json();
    if (!reply.ok) throw fromSnakeCase.refusal(json, json.detail);
    return json;
  }
  return {
    seats: (campaign) => send(`review-seats?campaign=${campaign}`).then(fromSnakeCase.seats),
    claim: (seat) => send("review-seats/claim", seat).then(fromSnakeCase.claim),
    respond: (id, judgment) => send(`review-assignments/${id}/respond`, judgment),
    decline: (id, reason) => send(`review-assignments/${id}/decline`, { reason }),
    record: (id) => send(`review-processes/${id}`),
  };
}

const mcp =
  (revision: Revision) =>
  async (app: Deployment, actor: Actor): Promise<Driver> => {
    const { call } = await connectMcp(app, actor.token, revision);
    async function send(tool: string, input: object) {
      const result = await call(tool, { ...input });
      if (result.refused) throw fromSnakeCase.refusal(result.refused, result.refused.message);
      return result;
    }
    return {
      seats: (campaign) => send("pick_review", { campaign }).then(fromSnakeCase.seats),
      claim: (seat) => send("claim_review", seat).then(fromSnakeCase.claim),
      respond: (id, judgment) =>
        send("submit_review_response", { review_assignment_id: id, ...judgment }),
      decline: (id, reason) =>
        send("decline_review_assignment", { review_assignment_id: id, reason }),
      record: (id) => send("get_review_process", { review_process_id: id }),
    };
  };

function cli(app: Deployment, actor: Actor): Driver {
  async function run(args: string[], input: object = {}) {
    const { code, json } = await cliOf(app, actor).piping(JSON.stringify(input), ...args, "--json");
    if (code === 0) return json;
    // It prints one problem a line, after its pointer.
    const lines = json.error.message
      .split("\n")
      .map((line: string) => line.replace(/^\/\S*: /, ""));
    throw new Refused(json.error.code, lines.join(" "));
  }
  return {
    seats: async (campaign) =>
      (await run(["seats", "--campaign", campaign])).seats.map(fromGraphQL.seat),
    claim: async (seat) =>
      fromGraphQL.claim((await run(["claim", seat.review_process_id, seat.node_id])).assignment),
    respond: (id, judgment) => run(["respond", id, "-"], judgment),
    decline: (id, reason) => run(["decline", id, "--reason", reason]),
    record: (id) => graphql(app, actor).record(id),
  };
}

export const DRIVERS = {
  GraphQL: graphql,
  REST: rest,
  "MCP 2025-11-25": mcp("2025-11-25"),
  "MCP 2026-07-28": mcp("2026-07-28"),
  CLI: cli,
} satisfies Record<string, (app: Deployment, actor: Actor) => Driver | Promise<Driver>>;
