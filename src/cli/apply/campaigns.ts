import { createHash } from "node:crypto";
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { ProblemRevisionFragment } from "../../client/generated/graphql.js";
import { show } from "../../engine/language/wording.js";
import { readAll } from "../lists.js";
import { UnreadableFile } from "../offline/input.js";
import { type LocalFile, openFile, uploadFile } from "../operator/files.js";
import type { Plan } from "./plan.js";
import type { Entry } from "./shape.js";

export async function planCampaign(
  plan: Plan,
  path: string,
  { reviewers, ...input }: Entry<"campaigns">,
) {
  const { client } = plan;
  const { slug: campaign, title } = input;
  const what = `campaign ${campaign}`;
  const current = await client.getCampaign({ campaign });
  plan.campaigns.set(campaign, current ?? { retired: false });
  if (current?.retired) plan.fault(path, `The ${what} is retired.`);
  if (current && (await client.rlhfProgram({ program: campaign }))) {
    plan.fault(`${path}/slug`, `${show(campaign)} is a program. Put it under "programs".`);
  }
  if (current) {
    plan.update(what, current, { title, public: input.public ?? undefined }, (fields) =>
      client.updateCampaign({ input: { campaign, ...fields } }),
    );
  } else plan.change("create", what, () => client.createCampaign({ input }));
  const held = current ? await readAll((page) => client.users({ campaign, ...page })) : [];
  await plan.members(`${path}/reviewers`, `reviewer of ${campaign}`, reviewers, held, (userId) =>
    client.nameCampaignReviewer({ campaign, userId }),
  );
}

export async function planProblem(plan: Plan, path: string, entry: Entry<"problems">) {
  const { client } = plan;
  const { campaign, slug, title, priority } = entry;
  const what = `problem ${slug}`;
  const current = await client.getProblem({ problem: slug });
  const home = await plan.campaign(`${path}/campaign`, campaign);
  if (home?.retired || current?.retired)
    plan.fault(path, `The ${what}, or its campaign, is retired.`);
  if (current && current.campaign.slug !== campaign) {
    plan.fault(
      `${path}/campaign`,
      `The ${what} is in ${show(current.campaign.slug)}, and cannot move.`,
    );
  }
  if (current) {
    plan.update(what, current, { title, priority: priority ?? undefined }, (fields) =>
      client.updateProblem({ input: { problem: slug, ...fields } }),
    );
  } else {
    plan.change("create", what, () =>
      client.createProblem({ input: { campaign, slug, title, priority } }),
    );
  }
  await planRevision(plan, path, entry, current?.revisions.nodes[0]);
}

async function planRevision(
  plan: Plan,
  path: string,
  entry: Entry<"problems">,
  latest: ProblemRevisionFragment | undefined,
) {
  const { client } = plan;
  const { slug: problem, statementMd = latest?.statementMd } = entry;
  const files = await openReferenceInputs(plan, path, entry);
  const hashes = new Map<string, string>();
  for (const [key, { blob }] of files) hashes.set(key, await hashOf(blob));
  const stored = new Map(latest?.referenceInputs.map(({ key, contentHash }) => [key, contentHash]));
  const sameFiles = !entry.referenceInputs || isDeepStrictEqual(hashes, stored);
  if (sameFiles && (statementMd ?? null) === (latest?.statementMd ?? null)) return;
  if (!entry.referenceInputs && stored.size > 0) {
    plan.fault(
      path,
      'A new statement makes a new revision. List the "referenceInputs" that it keeps.',
    );
  }
  plan.change("publish", `a revision of problem ${problem}`, async () => {
    const referenceInputs = [];
    for (const [key, file] of files)
      referenceInputs.push({ key, ...(await uploadFile(client, file)) });
    return client.reviseProblem({ input: { problem, statementMd, referenceInputs } });
  });
}

async function openReferenceInputs(
  plan: Plan,
  path: string,
  { referenceInputs = [] }: Entry<"problems">,
) {
  const files = new Map<string, LocalFile>();
  for (const [index, { key, file }] of referenceInputs.entries()) {
    const place = `${path}/referenceInputs/${index}`;
    if (files.has(key)) plan.fault(place, `The key ${show(key)} is given twice.`);
    try {
      files.set(key, await openFile(resolve(plan.folder, file)));
    } catch (error) {
      if (!(error instanceof UnreadableFile)) throw error;
      plan.fault(`${place}/file`, error.message);
    }
  }
  return files;
}

async function hashOf(blob: Blob): Promise<string> {
  const hash = createHash("sha256");
  for await (const piece of blob.stream()) hash.update(piece);
  return `sha256:${hash.digest("hex")}`;
}
