/** Callers who keep writing through every fault, and remember what was acknowledged. */
import { randomInt, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "../../dist/client/client.js";
import { ACCEPT, draft, hosted, ok, panel, PATIENCE_MS, REJECT, unique, until } from "./support.js";

export const SEATS = 2;
export const NAME = "chaos";
export const PROGRAM = "chaos-records";
const REVIEWERS = 4;
/** Long enough for a subscriber's backlog to fill the sockets' buffers. */
const SUMMARY = "It was measured twice. ".repeat(800);

export class Load {
  /** For each table, the id of every acknowledged write, and what was said of it. */
  acknowledged = { processes: new Map(), assignments: new Map(), records: new Map() };
  writes = 0;
  /** How often a caller was told that the database is away, and to retry. */
  unavailable = 0;
  problems = new Set();
  running = true;

  constructor(instances, token) {
    Object.assign(this, { instances, token });
  }

  /** Sends a request to any instance until it is answered. Every request is safe to repeat. */
  send(token, request, instance) {
    return until("a request is answered", async () => {
      const { url } = instance ?? this.instances[randomInt(this.instances.length)];
      try {
        return await request(createClient({ url, token }), {
          signal: AbortSignal.timeout(PATIENCE_MS),
        });
      } catch (error) {
        if (error.code === "UNAVAILABLE" && /retry/i.test(error.message)) this.unavailable++;
        else if (error.code !== "UNREACHABLE") this.complain(error);
        return sleep(100);
      }
    });
  }

  complain({ code, message }) {
    const reference = /[\da-f-]{36}/.exec(message)?.[0];
    const lines = this.instances.flatMap(({ log }) => log.split("\n"));
    const logged = reference && lines.find((line) => line.includes(reference));
    if (this.problems.size < 5) this.problems.add(`A caller got ${code}: ${logged ?? message}`);
  }

  mutate(token, operation, variables, instance) {
    return this.send(token, (client, options) => client[operation](variables, options), instance);
  }

  operate(operation, variables, instance) {
    return ok(this.mutate(this.token, operation, variables, instance));
  }

  newUser() {
    return this.operate("createUser", { input: { handle: unique("user") } });
  }

  async setUp() {
    const { campaign } = await this.operate("createCampaign", { input: { slug: NAME } });
    this.campaignId = campaign.id;
    await this.operate("createRlhfProgram", { input: { slug: PROGRAM } });
    for (const [slug, document] of Object.entries({
      people: panel(SEATS),
      models: hosted(SEATS),
    })) {
      await this.operate("publishProtocol", { input: { slug, document } });
    }
    const join = async (operation, variables) => {
      const { user, token } = await this.newUser();
      await this.operate(operation, { userId: user.id, ...variables });
      return token;
    };
    const reviewer = () => join("nameCampaignReviewer", { campaign: NAME });
    this.author = await join("grantProgramRole", { program: PROGRAM, role: "AUTHOR" });
    this.onlooker = await reviewer();
    this.reviewers = await Promise.all(Array.from({ length: REVIEWERS }, reviewer));
  }

  start() {
    const repeat = async (pauseMs, work) => {
      while (this.running) await work().then(() => sleep(randomInt(2 * pauseMs)));
    };
    const callers = [
      repeat(300, () => this.startReview("people")),
      repeat(1000, () => this.startReview("models")),
      repeat(1000, () => this.importDrafts()),
      ...this.reviewers.map((token) => repeat(150, () => this.review(token))),
    ];
    this.ended = Promise.all(callers).catch((error) => this.problems.add(error.message));
  }

  stop() {
    this.running = false;
    return this.ended;
  }

  note(table, id, facts = {}) {
    this.acknowledged[table].set(id, facts);
    this.writes++;
  }

  async startReview(protocol, instance) {
    const idempotencyKey = randomUUID();
    const subject = { title: "Subject", summary: SUMMARY, campaign: NAME, idempotencyKey };
    const subjectId = (await this.operate("createSubject", { input: subject }, instance)).subject
      .id;
    const input = { protocol, subjectId, idempotencyKey: randomUUID() };
    const { process } = await this.operate("startReview", { input }, instance);
    this.note("processes", process.id, { subjectId });
  }

  async importDrafts(instance) {
    const drafts = Array.from({ length: 5 }, () => draft());
    const variables = { program: PROGRAM, drafts };
    for (const result of await this.mutate(this.author, "importRlhfRecords", variables, instance)) {
      this.note("records", (await ok(result)).record.id);
    }
  }

  async review(token) {
    const claim = { campaign: NAME, idempotencyKey: randomUUID() };
    const claimed = await this.mutate(token, "claimNextSeat", claim);
    if (claimed.userErrors[0]?.code === "NO_SEAT_OPEN") return;
    const assignmentId = (await ok(claimed)).assignment.id;
    this.note("assignments", assignmentId);

    const [operation, variables] = [
      ["respondToAssignment", { input: { assignmentId, ...ACCEPT } }],
      ["respondToAssignment", { input: { assignmentId, ...ACCEPT } }],
      ["respondToAssignment", { input: { assignmentId, ...REJECT } }],
      ["declineAssignment", { assignmentId }],
      ["releaseAssignment", { assignmentId }],
    ][randomInt(5)];
    const { status, judgment } = (await ok(this.mutate(token, operation, variables))).assignment;
    const verdict = judgment?.response.verdict ?? null;
    this.note("assignments", assignmentId, { status: status.toLowerCase(), verdict });
  }
}
