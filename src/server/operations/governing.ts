/** Protocols, and who reviews a campaign. */
import { z } from "zod";
import { nameCampaignReviewer } from "../../services/campaigns.js";
import { found } from "../../services/find.js";
import { reference } from "../../services/inputs.js";
import * as protocols from "../../services/protocols.js";
import { operation, paging, spelt } from "./operation.js";
import { nextCursorOf, presentProtocol } from "./present.js";
import * as shapes from "./shapes.js";

const review_protocol_id = reference.describe("A protocol's id, or its slug.");

export const listProtocols = operation({
  summary: "List protocols",
  access: protocols.listProtocols.access,
  input: {
    slug: protocols.listProtocols.input.shape.slug,
    current: spelt(z.boolean()).describe("Whether its slug names it now."),
    yanked: spelt(z.boolean()),
    ...paging,
  },
  output: z.object({ protocols: z.array(shapes.protocol), next_cursor: shapes.nextCursor }),
  async run(context, { limit: first, cursor: after, ...filter }) {
    const page = await protocols.listProtocols(context, { ...filter, first, after });
    return {
      protocols: page.edges.map(({ node }) => presentProtocol(node)),
      next_cursor: nextCursorOf(page),
    };
  },
});

export const getProtocol = operation({
  summary: "Read a protocol",
  access: protocols.getProtocol.access,
  input: { review_protocol_id },
  output: shapes.protocol,
  async run(context, { review_protocol_id: protocol }) {
    const reading = protocols.getProtocol(context, { protocol });
    return presentProtocol(await found(reading, "protocol", protocol, "/protocol"));
  },
});

const published = protocols.publishProtocol.input.shape;

export const publishProtocol = operation({
  summary: "Publish a protocol",
  access: protocols.publishProtocol.access,
  input: {
    ...published,
    document: published.document.meta({ ...shapes.protocol.shape.document.meta() }),
  },
  output: shapes.protocol,
  run: async (context, input) => presentProtocol(await protocols.publishProtocol(context, input)),
});

export const yankProtocol = operation({
  summary: "Stop new processes on a protocol",
  access: protocols.yankProtocol.access,
  input: { review_protocol_id },
  output: shapes.protocol,
  run: async (context, { review_protocol_id: protocol }) =>
    presentProtocol(await protocols.yankProtocol(context, { protocol })),
});

export const nameReviewer = operation({
  summary: "Name a campaign's reviewer",
  access: nameCampaignReviewer.access,
  input: { campaign: reference.describe("Its slug."), user_id: reference },
  output: z.object({ campaign: z.string(), user_id: z.string() }),
  async run(context, { campaign, user_id }) {
    const { slug } = await nameCampaignReviewer(context, { campaign, userId: user_id });
    return { campaign: slug, user_id };
  },
});
