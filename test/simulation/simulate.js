/** Plays one seed on a driver and on the model, and checks after every step. */
import { anyAttempt, nextAction, nextInstant } from "./history.js";
import { agree, broken, checkProcess } from "./invariants.js";
import { Review } from "./model.js";
import { randomProtocol } from "./protocols.js";
import { randomOf } from "./random.js";
import { checkBundle, checkView } from "./sight.js";

/** Making and validating a protocol costs more than a history, so neighbouring seeds share one. */
export const SEEDS_A_PROTOCOL = 8;
const VISITOR = { id: null, operator: false, groups: new Set() };

/** Counts what happened, so that a run can show what it reached. */
export class Tally extends Map {
  add(name) {
    this.set(name, (this.get(name) ?? 0) + 1);
  }
}

export async function simulate(seed, driver, tally = new Tally()) {
  const history = [];
  try {
    await play(seed, driver, tally, history);
  } catch (cause) {
    const lines = [
      `Seed ${seed} failed. ${cause.message}`,
      `Replay it with: ${driver.replayCommand(seed)}`,
      ...history.map(describe),
    ];
    throw new Error(lines.join("\n"), { cause });
  }
}

function describe({ now, action: { type, review, node, claim, user, group, to, answer } }) {
  const parts = [review?.index, node?.id, claim?.id, user?.id, group, to, JSON.stringify(answer)];
  return `  ${new Date(now).toISOString()} ${type} ${parts.filter((p) => p != null).join(" ")}`;
}

async function play(seed, driver, tally, history) {
  const random = randomOf(seed);
  const world = worldOf(seed, random, await driver.cast());
  const { reviews } = world;
  const checker = new Checker(world, driver, random);
  await driver.start(world);
  await checker.check();

  async function perform(action, now = nextInstant(random, world)) {
    world.now = Math.max(world.now, action.until ?? now);
    history.push({ now: world.now, action });
    const allowed = applyToModel(world, action);
    const code = await driver.perform(action, world.now);
    await checker.check(action);
    if (code ? !allowed.includes(code) : allowed.length > 0) {
      agree("refusal", action.type, code ?? "none", allowed.join(" or ") || "none");
    }
    tally.add("steps");
    tally.add(code ?? action.type);
  }

  const patience = world.providerDown ? 500 : random.int(5, 120);
  while (history.length < patience && reviews.some(({ finished }) => !finished)) {
    await perform(nextAction(random, world));
  }
  for (const review of reviews) {
    // Left alone, it must end by itself, and then stay as it is.
    if (!review.finished) await perform({ type: "wait" }, review.deadline());
    await perform(anyAttempt(random, world, review));
    const replayed = await driver.replay(review);
    const ending = review.outcome ?? review.reason;
    if (replayed !== ending) broken("A replay differs", `it gives ${replayed}, not ${ending}`);
    tally.add("processes");
    tally.add(ending);
  }
}

const protocols = new WeakMap();

function protocolOf(number, cast) {
  if (protocols.get(cast)?.number !== number) {
    protocols.set(cast, { number, document: randomProtocol(randomOf(-2 - number), cast) });
  }
  return protocols.get(cast).document;
}

/** Some people, one subject, and one or two reviews of it. */
function worldOf(seed, random, cast) {
  const { userIds, organizationIds, campaignId, firstPartyId, now } = cast;
  const groupIds = [campaignId, ...organizationIds];
  const person = (id, groups, firstParty, operator) => ({
    id,
    groups: new Set(groups),
    firstParty,
    operator,
    disabled: false,
  });
  const users = [
    ...userIds.map((id) => person(id, random.some(groupIds, 0.6), false, id === cast.operatorId)),
    person(firstPartyId, [], true, true),
  ];
  const subject = {
    submitterId: userIds[0],
    organizationId: random.pick([null, ...organizationIds]),
    campaignId,
    public: random.chance(0.2),
  };
  if (subject.organizationId) users[0].groups.add(subject.organizationId);
  const document = protocolOf(Math.floor(seed / SEEDS_A_PROTOCOL), cast);
  const reviews = (random.chance(0.2) ? [0, 1] : [0]).map(
    (index) => new Review(index, document, subject, random.chance(0.3), now),
  );
  const providerDown = cast.hosted && random.chance(0.01);
  return { users, groupIds, subject, document, reviews, now, providerDown };
}

/** Returns the codes with which the action may be refused. */
function applyToModel({ reviews, now }, action) {
  const { type, user, group, to } = action;
  let allowed = [];
  for (const review of reviews) review.elapse(now);
  if (type === "withdraw") for (const review of reviews) review.withdraw();
  else if (action.review) allowed = action.review[type](action, now);
  else if (user) {
    if (type === "disable") user.disabled = to;
    else user.groups[to ? "add" : "delete"](group);
    for (const review of reviews) review.recheck(user);
  }
  for (const review of reviews) review.proceed(now);
  return allowed;
}

class Checker {
  states = [];

  constructor(world, driver, random) {
    Object.assign(this, { world, driver, random });
  }

  /** Every invariant on every process, and then what one viewer and one reviewer are shown. */
  async check(action) {
    const { world, driver, random, states } = this;
    const { reviews, users } = world;
    for (const review of reviews) {
      const { process, events } = await driver.observe(review);
      checkProcess(review, states[review.index], process, users);
      states[review.index] = process;
      const expected = review.events.splice(0).sort().join();
      if (events) agree("news", "the process", events.sort().join(), expected);
    }

    const review = random.pick(reviews);
    const user = users[random.int(0, users.length)];
    const viewer = !user || user.disabled ? VISITOR : user;
    checkView(reviews, review, viewer, await driver.view(review, viewer));

    const claim = action?.claim ?? action?.node?.claims.at(-1);
    if (!claim || claim.user?.disabled) return;
    checkBundle(action.review, claim, await driver.bundle(action.review, claim));
  }
}
