/** Look-ups that refuse by name when the thing is not there. */
import { refuse } from "../engine/refusal.js";
import type { App } from "./context.js";

export async function found<Row>(
  loading: Promise<Row | null | undefined>,
  what: string,
  name: string,
  path: string,
): Promise<Row> {
  return (
    (await loading) ?? refuse("NOT_FOUND", `There is no ${what} ${JSON.stringify(name)}.`, path)
  );
}

export const findUser = ({ load }: App, id: string, path = "/userId") =>
  found(load.user(id), "user", id, path);

export const findOrganization = ({ load }: App, id: string) =>
  found(load.organization(id), "organization", id, "/organizationId");

export const findCampaign = ({ load }: App, slug: string) =>
  found(load.campaignBySlug(slug), "campaign", slug, "/campaign");

export const findProblem = ({ store }: App, slug: string) =>
  found(store.prisma.problem.findUnique({ where: { slug } }), "problem", slug, "/problem");

/** The ids behind the `campaign` and `problem` filters. */
export async function findScope(
  app: App,
  { campaign, problem }: { campaign?: string | null; problem?: string | null },
): Promise<{ campaignId?: string; problemId?: string }> {
  return {
    campaignId: campaign == null ? undefined : (await findCampaign(app, campaign)).id,
    problemId: problem == null ? undefined : (await findProblem(app, problem)).id,
  };
}

export function checkActive(
  row: { slug: string; retiredAt: Date | null },
  what: string,
  path: string,
): void {
  if (row.retiredAt) refuse("INVALID_INPUT", `The ${what} "${row.slug}" is retired.`, path);
}

/** The new value of a "since when" column, for a flag that may be set, cleared or left alone. */
export const since = (flag: boolean | undefined, current: Date | null, now: Date): Date | null =>
  (flag ?? current !== null) ? (current ?? now) : null;
