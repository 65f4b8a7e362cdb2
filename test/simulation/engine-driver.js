/** Drives the pure engine as the services do. It is handed the engine, as source or as built. */
const CAST = {
  userIds: ["usr_0", "usr_1", "usr_2", "usr_3", "usr_4", "usr_5"],
  operatorId: "usr_5",
  firstPartyId: "usr_first",
  organizationIds: ["org_0", "org_1"],
  campaignId: "cmp_0",
  hosted: true,
  now: Date.parse("2030-01-07T09:00:00Z"),
};

const MODULES = "step process visibility record replay language/validate language/models";

/** `load` imports a module of the engine by its name. */
export const loadEngine = async (load) =>
  Object.assign({}, ...(await Promise.all(MODULES.split(" ").map(load))));

const viewerOf = ({ id, operator, firstParty, disabled, groups }) => ({
  id,
  operator,
  pools: id === null || firstParty || disabled ? [] : ["everyone", id, ...groups],
  liveClaims: 0,
  maxLiveClaims: 25,
});

export class EngineDriver {
  constructor(engine) {
    this.engine = engine;
  }

  cast = () => CAST;
  replayCommand = (seed) => `npm run simulate -- 1 ${seed}`;

  start({ document, subject, reviews, now }) {
    const { queue, validateProtocol, DEFAULT_MODELS: models } = this.engine;
    if (this.protocol?.document !== document) {
      const [fault] = validateProtocol(document, { skillExists: () => true, models });
      if (fault) throw new Error(`A valid protocol was refused: ${fault.message}`);
      this.protocol = { id: "rpt_0", title: "Protocol", contentHash: "", document };
    }
    let made = 0;
    this.moment = { now, newAssignmentId: () => `ras_${made++}` };
    const facts = {
      id: "sub_0",
      kind: "submission",
      title: "Subject",
      problemId: null,
      priority: 0,
    };
    this.subject = { ...facts, ...subject, notes: "Notes" };
    const seed = { protocol: this.protocol, subject: this.subject, materialUris: [] };
    this.events = reviews.map(() => []);
    this.processes = reviews.map(({ index, distinctReviewers }) =>
      queue({ id: `rpr_${index}`, distinctReviewers, ...seed }, now),
    );
    for (const { index } of reviews) this.step(index, { type: "tick" });
  }

  step(index, command) {
    const { process, events, refusal } = this.engine.step(
      this.processes[index],
      command,
      this.moment,
    );
    this.processes[index] = process;
    for (const event of events) {
      if (event.type === "seat") this.events[index].push(`${event.change} ${event.seat.nodeId}`);
      if (event.type === "hold_expired") this.events[index].push(`lapsed ${event.nodeId}`);
    }
    return refusal?.errors[0].code;
  }

  /** The timers fire after the command, which must not have needed them. */
  perform(action, now) {
    this.moment.now = now;
    const code = this.command(action);
    this.processes.forEach((process, index) => {
      if ((this.engine.wakeAt(process) ?? Infinity) <= now) this.step(index, { type: "tick" });
    });
    return code;
  }

  command({ type, review, node, claim, user, answer }) {
    const assignmentId = claim?.id;
    const toAll = (command) => this.processes.forEach((_, index) => this.step(index, command));
    switch (type) {
      case "wait":
        return undefined;
      case "claim": {
        const claimant = viewerOf(user);
        if (!this.engine.canSee(this.processes[review.index], claimant)) return "NOT_FOUND";
        return this.step(review.index, { type, nodeId: node.id, claimant });
      }
      case "call": {
        const code = this.step(review.index, { type, assignmentId });
        if (code || !answer || this.processes[review.index].status === "finished") return code;
        return this.step(review.index, { type: "reply", assignmentId, answer });
      }
      case "cancel":
        return this.step(review.index, { type, reason: "cancelled" });
      case "withdraw":
        return toAll({ type: "cancel", reason: "subject_withdrawn" });
      case "membership":
      case "disable":
        return toAll({ type: "recheck", reviewer: viewerOf(user) });
      default:
        return this.step(review.index, { type, assignmentId, answer, reason: null });
    }
  }

  observe({ index }) {
    return { process: this.processes[index], events: this.events[index].splice(0) };
  }

  view({ index }, user) {
    const { blindingOf, viewProcess, viewSubject } = this.engine;
    const viewer = viewerOf(user);
    const blinding = blindingOf(this.processes, viewer);
    const process = viewProcess(this.processes[index], viewer, blinding);
    return process && { process, subject: viewSubject(this.subject, blinding) };
  }

  bundle({ index }, { id, user, node: { spec: node } }) {
    const { grantsMaterials, viewPriorWork, viewSubject } = this.engine;
    const process = this.processes[index];
    const assignment = process.assignments.find((candidate) => candidate.id === id);
    if (user && !grantsMaterials(process, assignment, viewerOf(user))) return null;
    const subject = viewSubject(this.subject, [{ processId: process.id, node }]);
    return { subject, ...viewPriorWork(process, assignment, node) };
  }

  /** How the process ends when it is run again from its record alone. */
  replay({ index, document }) {
    const { processRecord, replay, viewProcess } = this.engine;
    const operator = { id: CAST.firstPartyId, operator: true, pools: [] };
    const record = processRecord(viewProcess(this.processes[index], operator, []));
    const { outcome, inconclusiveReason } = replay(record, document);
    return outcome ?? inconclusiveReason;
  }
}
