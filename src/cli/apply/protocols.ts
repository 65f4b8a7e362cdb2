import { resolve } from "node:path";
import type { RefusedFragment, StageKind } from "../../client/generated/graphql.js";
import { contentHash } from "../../engine/hash.js";
import { isHumanNode, type ProtocolDocument } from "../../engine/language/document.js";
import { show } from "../../engine/language/wording.js";
import { DEFAULT_TIMEOUT_HOURS } from "../../server/input-shapes.js";
import { Failure } from "../errors.js";
import { readAll } from "../lists.js";
import { readDocument } from "../operator/protocols.js";
import type { NamedProtocol, Plan } from "./plan.js";
import type { Entry } from "./shape.js";

export async function planProtocol(plan: Plan, path: string, entry: Entry<"protocols">) {
  const { client } = plan;
  const { slug, title } = entry;
  plan.protocols.set(slug, null);
  const document = await validDocument(plan, path, entry);
  if (!document) return;

  // It runs again when the change is made, by when new users and organizations have their ids.
  const resolved = () => withIds(plan, path, document);
  const hash = contentHash(await resolved());
  const versions = await readAll((page) => client.reviewProtocols({ slug, ...page }));
  const same = versions.find((version) => version.contentHash === hash);
  if (same?.yanked)
    plan.fault(path, `This document was yanked, as ${same.id}. Restore it, or change it.`);
  const protocol: NamedProtocol = { id: same?.id, document, yanked: false };
  plan.protocols.set(slug, protocol);
  if (same?.current) return;
  plan.change("publish", `protocol ${slug}`, async () =>
    client.publishProtocol({ input: { slug, title, document: await resolved() } }),
  );
}

async function validDocument(
  plan: Plan,
  path: string,
  { file, document, template, parameters }: Entry<"protocols">,
) {
  const { client } = plan;
  function unlessRefused(
    value: unknown,
    refusals: RefusedFragment[],
    place: (one: RefusedFragment) => [string, string],
  ) {
    for (const refusal of refusals) plan.fault(...place(refusal));
    return refusals.length === 0 ? (value as ProtocolDocument) : undefined;
  }

  if (template) {
    const expansion = await client.expandTemplate({ template, parameters });
    return unlessRefused(expansion.document, expansion.userErrors, (one) => [
      `${path}${one.path ?? ""}`,
      one.message,
    ]);
  }
  if (!file) {
    const { userErrors } = await client.checkProtocol({ document });
    return unlessRefused(document, userErrors, (one) => [
      `${path}/document${one.path ?? ""}`,
      one.message,
    ]);
  }
  const source = await readDocument(resolve(plan.folder, file)).catch((error: unknown) => {
    if (!(error instanceof Failure)) throw error;
    plan.fault(`${path}/file`, error.message);
  });
  if (!source) return undefined;
  const { userErrors } = await client.checkProtocol({ document: source.document });
  return unlessRefused(source.document, userErrors, (one) => [
    `${path}/file`,
    source.citeFault(one),
  ]);
}

/** A file cannot know the ids of those that it creates, so its eligibility rules may name them. */
async function withIds(
  plan: Plan,
  path: string,
  document: ProtocolDocument,
): Promise<ProtocolDocument> {
  const copy = structuredClone(document);
  for (const {
    reviewers: { eligibility },
  } of copy.nodes.filter(isHumanNode)) {
    if ("organization_id" in eligibility) {
      const name = eligibility.organization_id;
      eligibility.organization_id = (await plan.organization(path, name))?.id ?? name;
    }
    if ("user_ids" in eligibility) {
      for (const [index, name] of eligibility.user_ids.entries()) {
        eligibility.user_ids[index] = (await plan.user(path, name))?.id ?? name;
      }
    }
  }
  return copy;
}

export async function planContract(plan: Plan, path: string, { slug, stages }: Entry<"contracts">) {
  const { client } = plan;
  const pinned: string[] = [];
  for (const [index, stage] of stages.entries()) {
    const place = `${path}/stages/${index}`;
    if (stages.findIndex(({ key }) => key === stage.key) < index) {
      plan.fault(place, `Two stages have the key ${show(stage.key)}.`);
    }
    const detail =
      stage.kind === "review"
        ? (await plan.protocol(`${place}/protocol`, stage.protocol))?.id
        : (stage.timeoutHours ?? DEFAULT_TIMEOUT_HOURS);
    pinned.push(`${stage.key} ${detail}`);
  }
  const current = await client.verifierContract({ id: slug });
  const stored = current?.stages.map((one) => `${one.key} ${one.protocol?.id ?? one.timeoutHours}`);
  if (stored?.join() === pinned.join()) return;
  const sent = stages.map((stage) => ({ ...stage, kind: stage.kind.toUpperCase() as StageKind }));
  plan.change("publish", `contract ${slug}`, () =>
    client.publishVerifierContract({ input: { slug, stages: sent } }),
  );
}
