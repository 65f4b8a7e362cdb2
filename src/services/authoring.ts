/** Help for a protocol's author. Nothing here stores anything. */
import { z } from "zod";
import { measurePools, type PoolSize } from "../db/pools.js";
import { admittedPools } from "../engine/eligibility.js";
import { type HumanNode, isHumanNode, type ProtocolDocument } from "../engine/language/document.js";
import { MAX_DOCUMENT_KIB } from "../engine/language/shape.js";
import * as templates from "../engine/language/templates.js";
import { counted } from "../engine/language/wording.js";
import { simulate, type Warning } from "../engine/simulate.js";
import { standIn } from "../engine/stand-in.js";
import type { App } from "./context.js";
import { findScope } from "./find.js";
import { json, reference } from "./inputs.js";
import { checkDocument } from "./protocols.js";
import { requireScope, useCase } from "./use-case.js";

export const listTemplates = useCase("read", z.object({}), ({ settings }) =>
  templates.describeTemplates(settings.models),
);

export const expandTemplate = useCase(
  "read",
  z.object({ template: reference, parameters: json(1024).nullish() }),
  ({ settings }, { template, parameters }) =>
    templates.expandTemplate(template, parameters ?? {}, settings.models),
);

/** As many as the largest document has seats. */
const MAX_RESPONSES = 400;

export const simulateProtocol = useCase(
  "read",
  z.object({
    document: json(MAX_DOCUMENT_KIB),
    responses: z
      .array(z.object({ nodeId: reference, response: json(256) }))
      .max(MAX_RESPONSES)
      .nullish(),
    campaign: reference.nullish(),
  }),
  async (context, input) => {
    if (input.campaign != null) requireScope(context, "operate");
    const { campaignId = null } = await findScope(context, input);
    await checkDocument(context, input.document);
    const document = input.document as unknown as ProtocolDocument;
    const simulation = simulate(document, input.responses ?? []);
    const pools = context.caller.operator ? await poolWarnings(context, document, campaignId) : [];
    return { ...simulation, warnings: [...pools, ...simulation.warnings] };
  },
);

async function poolWarnings(
  { store }: App,
  document: ProtocolDocument,
  campaignId: string | null,
): Promise<Warning[]> {
  const subject = { ...standIn(document).subject, campaignId };
  // A count reads every user, and most nodes of a protocol draw on the same pools.
  const sizes = new Map<string, Promise<PoolSize>>();
  function sizeOf(pools: string[]): Promise<PoolSize> {
    const key = JSON.stringify(pools);
    const size = sizes.get(key) ?? measurePools(store.query, pools);
    sizes.set(key, size);
    return size;
  }
  const warnings = document.nodes.filter(isHumanNode).map(async (node) => {
    const pools = admittedPools(node, subject);
    // Campaign reviewers cannot be counted without a campaign.
    return pools.length === 0 ? [] : shortfall(node, await sizeOf(pools));
  });
  return (await Promise.all(warnings)).flat();
}

function shortfall(node: HumanNode, { size, largestOrganization }: PoolSize): Warning[] {
  const { id: nodeId, reviewers, conflicts } = node;
  const facts = `Node "${nodeId}" has ${counted(reviewers.count, "seat")} and ${counted(size, "eligible reviewer")}`;
  if (size < reviewers.count) {
    return [{ code: "pool_too_small", nodeId, message: `${facts}, so it cannot complete.` }];
  }
  const colleagues = conflicts?.exclude_submitter_organization ? largestOrganization : 0;
  const barred = Math.max(colleagues, (conflicts?.exclude_submitter ?? true) ? 1 : 0);
  if (size - barred >= reviewers.count) return [];
  const source = colleagues > 0 ? `an organization with ${colleagues} of them` : "one of them";
  const message = `${facts}, so it cannot complete for a subject from ${source}.`;
  return [{ code: "conflicts_may_empty_pool", nodeId, message }];
}
