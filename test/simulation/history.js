/** What happens next: mostly what moves a review on, and often what must be refused. */
import { isLive } from "./model.js";
import { VERDICTS } from "./protocols.js";

const MINUTE = 60_000;

/** Mostly a little later. Sometimes at the very instant of an expiry, or a millisecond off it. */
export function nextInstant(random, { reviews, now, providerDown }) {
  if (providerDown || random.chance(0.93)) return now + random.int(0, MINUTE);
  const review = random.pick(reviews);
  const held = random.pick(review.humanNodes.flatMap(({ claims }) => claims.filter(isLive)));
  const expiry = random.chance(0.12) ? review.deadline() : held?.holdUntil;
  if (!Number.isFinite(expiry)) return now + random.int(0, 30 * MINUTE);
  return Math.max(now, expiry + random.pick([-1, 0, 0, 1, 200 * MINUTE]));
}

export function nextAction(random, world) {
  const { reviews } = world;
  const review = random.pick(random.chance(0.9) ? reviews.filter((r) => !r.finished) : reviews);
  const roll = random.int(1, 200);
  if (roll === 1) return { type: random.pick(["cancel", "withdraw"]), review };
  if (roll <= 12) return changeOfStanding(random, world);
  if (roll <= 40) return anyAttempt(random, world, review);
  return progress(random, world, review);
}

function changeOfStanding(random, { users, groupIds }) {
  const user = random.pick(users.filter(({ firstParty }) => !firstParty));
  if (random.chance(0.2) || user.disabled) return { type: "disable", user, to: !user.disabled };
  const group = random.pick(groupIds);
  return { type: "membership", user, group, to: !user.groups.has(group) };
}

/** With no regard to whether it can succeed. */
export function anyAttempt(random, world, review) {
  const running = review.nodes.filter(({ status }) => status === "running");
  const node = random.pick(running.length > 0 && random.chance(0.7) ? running : review.nodes);
  const claim = random.pick(node.claims);
  if (claim && !claim.user?.disabled && random.chance(0.5)) {
    return settle(random, world, review, claim, 0.5);
  }
  const user = random.pick(world.users.filter(({ disabled }) => !disabled));
  return { type: "claim", review, node, user };
}

function progress(random, world, review) {
  const node = random.pick(review.nodes.filter(({ status }) => status === "running"));
  if (!node) return anyAttempt(random, world, review);
  const held = random.pick(node.claims.filter(isLive));
  if (held && (review.openSeats(node) === 0 || !held.user || random.chance(0.5))) {
    return settle(random, world, review, held, 0.12);
  }
  const first = random.int(0, world.users.length - 1);
  for (let turn = 0; turn < world.users.length; turn++) {
    const user = world.users[(first + turn) % world.users.length];
    if (user.disabled || review.claimRefusals(user, node).length > 0) continue;
    return { type: "claim", review, node, user };
  }
  return { type: "wait", until: review.deadline() };
}

function settle(random, { providerDown }, review, claim, oddsOfGivingUp) {
  if (!claim.user) {
    const fails = random.chance(providerDown ? 0.7 : 0.15);
    const reply = fails ? {} : answer(random, claim, !providerDown && random.chance(0.85));
    return { type: "call", review, claim, ...reply };
  }
  if (random.chance(oddsOfGivingUp)) {
    return { type: random.pick(["decline", "release"]), review, claim };
  }
  const again = claim.answer && random.chance(0.5);
  const reply = again ? { answer: claim.answer } : answer(random, claim, random.chance(0.9));
  return { type: "respond", review, claim, ...reply };
}

function answer(random, { node: { spec } }, valid) {
  const response = { verdict: random.pick(VERDICTS), score: random.int(0, 10) / 10 };
  // The rationale keeps two answers from being the same by chance.
  const sent = { response, rationaleMd: `Reason ${random.int(0, 2 ** 30)}`, confidence: 0.5 };
  if (valid) return { valid, answer: sent };
  const flaws = [
    { response: { ...response, verdict: "perhaps" } },
    { response: { ...response, score: 1.1 } },
    { response: { verdict: response.verdict } },
    { confidence: 2 },
    { citations: [{ resourceUri: "tfp://artifacts/art_none", locator: "line 1" }] },
  ];
  if (spec.rubric.rationale === "required") flaws.push({ rationaleMd: " " });
  if (spec.rubric.confidence === "required") flaws.push({ confidence: null });
  return { valid, answer: { ...sent, ...random.pick(flaws) } };
}
