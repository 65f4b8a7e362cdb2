/** A program as the tests of files need it: numbered tickets in, an export out. */
import { jsonLines } from "../rlhf/files/support.js";
import type { Deployment } from "./deployment.js";
import { draft, newProgram, verdict } from "./rlhf.js";
import { ok } from "./scenes.js";

export const ticket = (n: number, changes: Record<string, unknown> = {}) =>
  draft({ source_ticket_id: `ZD-${n}`, prompt: "Why is the old build live?", ...changes });

export type Desk = Awaited<ReturnType<typeof newDesk>>;

export async function newDesk(app: Deployment) {
  const scene = await newProgram(app);
  const { program, author, reader, manager } = scene;

  /** Answers for every record that is waiting for its second annotator. */
  async function review(answer = "accept") {
    const { nodes } = await manager.rlhfRecords({ program, status: "IN_REVIEW", first: 100 });
    for (const { id } of nodes) await scene.annotate(id, verdict(answer));
  }

  async function accept(drafts: object[]) {
    const results = await Promise.all(
      (await author.importRlhfRecords({ program, drafts })).map(ok),
    );
    await review();
    return results.map(({ record }) => record.id);
  }

  const withdraw = (n: number) => manager.withdrawConsent({ program, sourceTicketId: `ZD-${n}` });
  const download = (query = "") => reader.fetch(`/api/programs/${program}/export?${query}`);
  const exported = async () => jsonLines(await (await download()).text());
  return { ...scene, review, accept, withdraw, download, exported };
}
