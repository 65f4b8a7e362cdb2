import { BY_EMAIL, BY_TOKEN_HASH, findAccounts } from "../db/accounts.js";
import { byId, groupBy, loader } from "../db/batcher.js";
import {
  BY_ASSIGNMENT,
  BY_ID,
  BY_SUBJECT,
  readProcesses,
  UNFINISHED_BY_SUBJECT,
} from "../db/read-processes.js";
import { readRuns, RUNNING_BY_SUBJECT, RUNS_BY_ID } from "../db/runs.js";
import { fromRecordRow } from "../db/rlhf-rows.js";
import type { Store } from "../db/store.js";
import { HOSTED_REVIEW } from "../db/tasks.js";

export type Loaders = ReturnType<typeof createLoaders>;

/** Reads by key. Those that arrive together, from any requests, share one query. */
export function createLoaders({ prisma, query, protocols }: Store) {
  const rows = <Row extends { id: string }>(
    findMany: (args: { where: { id: { in: string[] } } }) => Promise<Row[]>,
  ) => loader(async (ids) => byId(await findMany({ where: { id: { in: ids } } })));

  const processesOfSubject = (selection: typeof BY_SUBJECT) =>
    loader(async (ids) =>
      groupBy(await readProcesses(query, protocols, selection, ids), ({ subject }) => subject.id),
    );

  return {
    signIn: loader((tokenHashes) => findAccounts(query, BY_TOKEN_HASH, tokenHashes)),
    signInByEmail: loader((emails) => findAccounts(query, BY_EMAIL, emails)),
    user: rows((args) => prisma.user.findMany(args)),
    organization: rows((args) => prisma.organization.findMany(args)),
    campaign: rows((args) => prisma.campaign.findMany(args)),
    problem: rows((args) => prisma.problem.findMany(args)),
    problemRevision: rows((args) => prisma.problemRevision.findMany(args)),
    subject: rows((args) => prisma.subject.findMany(args)),
    protocol: rows((args) => prisma.reviewProtocol.findMany(args)),

    webhookEndpoint: rows((args) => prisma.webhookEndpoint.findMany(args)),
    contract: rows((args) => prisma.verifierContract.findMany(args)),
    run: loader(async (ids) => byId(await readRuns(query, RUNS_BY_ID, ids))),
    runningRunsOfSubject: loader(async (ids) =>
      groupBy(await readRuns(query, RUNNING_BY_SUBJECT, ids), ({ subjectId }) => subjectId),
    ),
    rlhfProgram: rows((args) => prisma.rlhfProgram.findMany(args)),
    rlhfRecord: rows(async (args) => (await prisma.rlhfRecord.findMany(args)).map(fromRecordRow)),

    campaignBySlug: loader(async (slugs) => {
      const found = await prisma.campaign.findMany({ where: { slug: { in: slugs } } });
      return new Map(found.map((campaign) => [campaign.slug, campaign]));
    }),
    materialByUri: loader(async (uris) => {
      const found = await prisma.material.findMany({ where: { resourceUri: { in: uris } } });
      return new Map(found.map((material) => [material.resourceUri, material]));
    }),
    revisionIdsOfProblem: loader(async (ids) => {
      const found = await prisma.problemRevision.findMany({
        where: { problemId: { in: ids } },
        select: { id: true, problemId: true },
        orderBy: { id: "desc" },
      });
      return groupBy(found, ({ problemId }) => problemId);
    }),
    artifactsOfSubject: loader(async (ids) => {
      const found = await prisma.material.findMany({
        where: { subjectId: { in: ids } },
        orderBy: { id: "asc" },
      });
      return groupBy(found, ({ subjectId }) => subjectId ?? "");
    }),

    hostedTask: loader(async (ids) => {
      const found = await prisma.task.findMany({
        where: { kind: HOSTED_REVIEW, key: { in: ids } },
      });
      return new Map(found.map((task) => [task.key, task]));
    }),
    process: loader(async (ids) => byId(await readProcesses(query, protocols, BY_ID, ids))),
    processOfAssignment: loader(async (ids) => {
      const found = await readProcesses(query, protocols, BY_ASSIGNMENT, ids);
      return new Map(
        found.flatMap((process) => process.assignments.map(({ id }) => [id, process])),
      );
    }),
    auditOfProcess: loader(async (ids) => {
      const found = await prisma.audit.findMany({ where: { processId: { in: ids } } });
      return new Map(found.map((audit) => [audit.processId, audit]));
    }),
    processesOfSubject: processesOfSubject(BY_SUBJECT),
    unfinishedProcessesOfSubject: processesOfSubject(UNFINISHED_BY_SUBJECT),
  };
}

/** For a row that a foreign key guarantees. */
export async function present<Row>(loading: Promise<Row | null | undefined>): Promise<Row> {
  const row = await loading;
  if (row == null) throw new Error("A row that another refers to is missing.");
  return row;
}

/** Follows an id that may be null. */
export const optional = <Row>(
  id: string | null,
  load: (id: string) => Promise<Row>,
): Promise<Row> | null => (id === null ? null : load(id));
