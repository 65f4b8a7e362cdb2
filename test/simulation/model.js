/** One review as the specification words it. Nothing here comes from the engine. */
import { decide } from "./model-reducers.js";

const MINUTE = 60_000;
const MAX_CALLS_A_SEAT = 100;

export const isLive = ({ status }) => status === "accepted" || status === "pending";
export const isDone = ({ status }) => status === "completed";
export const isUnfinished = ({ status }) => status === "waiting" || status === "running";

export function isEligible(user, { spec }, subject) {
  if (user.id === null || user.firstParty || user.disabled) return false;
  const { rule, organization_id, user_ids } = spec.reviewers.eligibility;
  if (rule === "named_users") return user_ids.includes(user.id);
  if (rule === "organization_members") return user.groups.has(organization_id);
  return rule === "any_participant" || user.groups.has(subject.campaignId);
}

export const hasConflict = (user, { spec: { conflicts } }, subject) =>
  (conflicts?.exclude_submitter !== false && user.id === subject.submitterId) ||
  (conflicts?.exclude_submitter_organization === true && user.groups.has(subject.organizationId));

/** Each command returns the codes with which it may be refused: none, if it must succeed. */
export class Review {
  finished = false;
  outcome = null;
  reason = null;
  /** What subscribers should have been told since these were last taken. */
  events = [];

  constructor(index, document, subject, distinctReviewers, now) {
    Object.assign(this, { index, document, subject, distinctReviewers });
    this.nodes = document.nodes.map((spec) => ({
      id: spec.id,
      spec,
      kind: spec.reviewers?.kind ?? "reduce",
      status: "waiting",
      deadline: null,
      reduction: null,
      claims: [],
      calls: [],
    }));
    this.humanNodes = this.nodes.filter(({ kind }) => kind === "human");
    this.proceed(now);
  }

  node(id) {
    return this.nodes.find((node) => node.id === id);
  }

  isOpenTo(user) {
    const { subject } = this;
    if (user.operator || subject.public || user.id === subject.submitterId) return true;
    return this.humanNodes.some(
      (node) => isEligible(user, node, subject) || node.claims.some((c) => c.user === user),
    );
  }

  openSeats(node) {
    if (node.status !== "running") return 0;
    return node.spec.reviewers.count - node.claims.filter((c) => isLive(c) || isDone(c)).length;
  }

  sitsElsewhere(user, node, counts = (claim) => isLive(claim) || isDone(claim)) {
    return (
      this.distinctReviewers &&
      this.humanNodes.some((o) => o !== node && o.claims.some((c) => c.user === user && counts(c)))
    );
  }

  claimRefusals(user, node) {
    if (!this.isOpenTo(user) || node.kind !== "human") return ["NOT_FOUND"];
    const own = node.claims.filter((claim) => claim.user === user);
    if (own.some(isLive)) return [];
    const codes = [];
    if (own.some(({ status }) => status !== "expired")) codes.push("ALREADY_REVIEWED");
    if (!isEligible(user, node, this.subject)) codes.push("NOT_ELIGIBLE");
    if (hasConflict(user, node, this.subject) || this.sitsElsewhere(user, node)) {
      codes.push("CONFLICT_OF_INTEREST");
    }
    if (this.openSeats(node) === 0) codes.push("NO_SEAT_OPEN");
    return codes;
  }

  claim({ user, node }, now) {
    const codes = this.claimRefusals(user, node);
    if (codes.length > 0 || node.claims.some((c) => c.user === user && isLive(c))) return codes;
    const hold = (this.document.policy.claim_hold_minutes ?? 120) * MINUTE;
    this.seat(node, { user, status: "accepted", holdUntil: Math.min(now + hold, node.deadline) });
    this.events.push(`taken ${node.id}`);
    return [];
  }

  respond({ claim, answer, valid }) {
    if (claim.status === "expired") return ["HOLD_EXPIRED"];
    if (!isLive(claim)) return claim.answer === answer ? [] : ["ALREADY_SETTLED"];
    if (!valid) return ["INVALID_RESPONSE"];
    Object.assign(claim, { status: "completed", answer });
    return [];
  }

  decline({ claim }) {
    return claim.status === "declined" ? [] : this.giveBack(claim, "declined");
  }

  release({ claim }) {
    if (claim.released) return [];
    claim.released = isLive(claim);
    return this.giveBack(claim, "expired");
  }

  giveBack(claim, status) {
    if (!isLive(claim)) return [claim.status === "expired" ? "HOLD_EXPIRED" : "ALREADY_SETTLED"];
    claim.status = status;
    this.events.push(`reopened ${claim.node.id}`);
    return [];
  }

  /** A paid call to a model. With no answer, the provider has failed. */
  call({ claim, answer, valid }) {
    if (!isLive(claim)) return ["ALREADY_SETTLED"];
    const { node, seat } = claim;
    if (node.calls[seat] === MAX_CALLS_A_SEAT) return this.end("reviewers_unavailable");
    node.calls[seat]++;
    if (answer) Object.assign(claim, { status: valid ? "completed" : "invalid", answer });
    return [];
  }

  cancel() {
    if (!this.finished) return this.end("cancelled");
    return this.reason === "cancelled" ? [] : ["ALREADY_SETTLED"];
  }

  withdraw() {
    if (!this.finished) this.end("subject_withdrawn");
  }

  recheck(user) {
    for (const node of this.humanNodes) {
      const held = node.claims.find((claim) => claim.user === user && isLive(claim));
      if (held && !isEligible(user, node, this.subject)) this.giveBack(held, "expired");
    }
  }

  /** The earliest deadline of a running node. */
  deadline() {
    return this.nodes.reduce(
      (first, node) => (node.status === "running" ? Math.min(first, node.deadline) : first),
      Infinity,
    );
  }

  elapse(now) {
    const deadline = this.deadline();
    for (const node of this.humanNodes) {
      for (const claim of node.claims) {
        if (!isLive(claim) || claim.holdUntil > Math.min(now, deadline)) continue;
        claim.status = "expired";
        this.events.push(`lapsed ${node.id}`);
        if (now < deadline) this.events.push(`reopened ${node.id}`);
      }
    }
    if (deadline <= now) this.end("reviewers_unavailable");
  }

  end(reason) {
    for (const node of this.nodes.filter(isUnfinished)) {
      if (node.status === "running" && node.kind === "human") this.events.push(`closed ${node.id}`);
      node.status = node.status === "running" ? "failed" : "skipped";
      for (const claim of node.claims.filter(isLive)) claim.status = "expired";
    }
    Object.assign(this, { finished: true, reason });
    return [];
  }

  proceed(now) {
    if (this.finished) return;
    const visited = new Set();
    for (const node of this.nodes) this.visit(node, now, visited);
    for (const node of this.nodes) {
      if (node.kind === "agent" && node.status === "running") this.issue(node);
    }
    if (this.nodes.some(isUnfinished) || this.finished) return;
    this.finished = true;
    this.outcome = this.node(this.document.output).reduction?.outcome ?? "unresolved";
  }

  /** Brings a node up to date, after all that it depends on. */
  visit(node, now, visited) {
    if (!isUnfinished(node) || visited.has(node)) return node;
    visited.add(node);
    const { spec } = node;
    if (node.status === "running") {
      if (node.claims.filter(isDone).length === spec.reviewers.count) node.status = "completed";
      return node;
    }
    const visit = (id) => this.visit(this.node(id), now, visited);
    const read = (spec.inputs ?? spec.visibility?.prior_nodes ?? []).map(visit);
    const gate = spec.when && visit(spec.when.node);
    if (read.some(isUnfinished) || (gate && isUnfinished(gate))) return node;

    if (gate && gate.reduction?.outcome !== spec.when.outcome) node.status = "skipped";
    else if (node.kind !== "reduce") this.open(node, now);
    else if (spec.op !== "coalesce" && read[0].status === "skipped") node.status = "skipped";
    else Object.assign(node, { status: "completed", reduction: decide(spec, read) });
    return node;
  }

  open(node, now) {
    node.status = "running";
    node.deadline = now + this.document.policy.assignment_timeout_hours * 60 * MINUTE;
    if (node.kind === "human") this.events.push(`opened ${node.id}`);
  }

  issue(node) {
    const { count, allowed, independent } = node.spec.reviewers;
    for (let seat = 0; seat < count; seat++) {
      if (independent === false && node.claims.some(isLive)) return;
      if (node.claims.some((c) => c.seat === seat && c.status !== "invalid")) continue;
      if (node.calls[seat] === MAX_CALLS_A_SEAT) return void this.end("reviewers_unavailable");
      node.calls[seat] ??= 0;
      const { model } = allowed[node.claims.length % allowed.length];
      this.seat(node, { status: "pending", seat, model });
    }
  }

  seat(node, { status, user = null, holdUntil = null, seat = null, model = null }) {
    const { visibility, reviewers } = node.spec;
    const shown = (visibility?.prior_nodes ?? []).map((id) => this.node(id));
    if (reviewers.independent === false) shown.push(node);
    const prior = shown.flatMap(({ claims }) => claims.filter(isDone));
    const blank = { id: null, answer: null, released: false };
    node.claims.push({ node, status, user, holdUntil, seat, model, prior, ...blank });
  }
}
