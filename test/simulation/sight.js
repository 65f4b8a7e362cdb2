/** Who may see what, as the rulings word it. Nothing here comes from the engine. */
import { broken, same } from "./invariants.js";
import { hasConflict, isDone, isEligible, isLive, isUnfinished } from "./model.js";

function compare(viewer, what, isShown, isGranted) {
  if (isShown === isGranted) return;
  const who = viewer.id ?? "a visitor";
  broken(isShown ? "Leaked" : "Withheld", `${what} is ${isShown ? "" : "not "}shown to ${who}`);
}

/** Whether the viewer holds, or could still take, a seat on the node. */
function isBoundBy(review, node, viewer) {
  const { subject } = review;
  if (!isUnfinished(node)) return false;
  if (subject.public && !viewer.operator && viewer.id !== subject.submitterId) return true;
  const own = node.claims.filter(({ user }) => user === viewer);
  if (own.some(isLive)) return true;
  return (
    own.every(({ status }) => status === "expired") &&
    isEligible(viewer, node, subject) &&
    !hasConflict(viewer, node, subject) &&
    !review.sitsElsewhere(viewer, node, isDone)
  );
}

const hides = (nodes, what) => nodes.some(({ spec }) => spec.visibility?.hidden.includes(what));

function checkSubject(viewer, subject, shown, bound) {
  compare(viewer, "the submitter", !!shown.submitterId, !hides(bound, "submitter_identity"));
  compare(viewer, "the notes", !!shown.notes, !hides(bound, "attempt_notes"));
  const named = subject.organizationId !== null && !hides(bound, "submitter_organization");
  compare(viewer, "the organization", !!shown.organizationId, named);
}

function checkJudgment(viewer, { id, answer }, judgment, reasons, scores) {
  const { response, rationale_md: rationale, confidence } = judgment ?? {};
  compare(viewer, `the rationale of ${id}`, rationale != null, reasons && !!answer?.rationaleMd);
  compare(viewer, `the response of ${id}`, response != null, scores && !!answer);
  compare(viewer, `the confidence of ${id}`, confidence != null, scores && !!answer?.confidence);
  if (response != null && !same(response, answer.response)) {
    broken("A settled thing changed", `the response of ${id}`);
  }
}

/** `reviews` are all those about the subject. It must show what is granted, no more and no less. */
export function checkView(reviews, review, viewer, view) {
  compare(viewer, "the record", view !== null, review.isOpenTo(viewer));
  if (!view) return;
  const bound = reviews.flatMap((r) => r.humanNodes.filter((node) => isBoundBy(r, node, viewer)));
  const scoresHidden = hides(bound, "prior_scores");
  const { process, subject } = view;
  checkSubject(viewer, review.subject, subject, bound);
  const ending = process.outcome ?? process.inconclusiveReason;
  compare(viewer, "the outcome", ending !== null, review.finished && bound.length === 0);

  review.nodes.forEach((node, index) => {
    const granted = bound.every(
      (by) => review.nodes.includes(by) && by.spec.visibility?.prior_nodes.includes(node.id),
    );
    const { status, reduction } = process.nodes[index];
    compare(viewer, "a node's true status", status === node.status, true);
    compare(viewer, "a reduction", !!reduction, !!node.reduction && granted && !scoresHidden);
    const released = isDone(node) || (node.status === "failed" && viewer.operator);
    for (const claim of node.claims) {
      const { judgment } = process.assignments.find(({ id }) => id === claim.id);
      const own = claim.user === viewer;
      const reasons = own || (released && granted);
      checkJudgment(viewer, claim, judgment, reasons, own || (reasons && !scoresHidden));
    }
  });
}

/** What a reviewer, or a hosted model's prompt, is given with a claim. */
export function checkBundle(review, claim, bundle) {
  const { node, prior } = claim;
  const viewer = claim.user ?? { id: claim.model };
  const entitled =
    !claim.user || ((isLive(claim) || isDone(claim)) && isEligible(viewer, node, review.subject));
  compare(viewer, "the bundle", bundle !== null, entitled);
  if (!bundle) return;
  checkSubject(viewer, review.subject, bundle.subject, [node]);

  const scoresHidden = hides([node], "prior_scores");
  for (const { id, claims, reduction } of review.nodes) {
    const shown = bundle.priorReviews.filter(({ nodeId }) => nodeId === id);
    const granted = claims.filter((earlier) => prior.includes(earlier));
    for (let index = 0; index < Math.max(shown.length, granted.length); index++) {
      compare(viewer, "an earlier review", index < shown.length, index < granted.length);
      const scores = id === node.id || !scoresHidden;
      checkJudgment(viewer, granted[index], shown[index].judgment, true, scores);
    }
    const isShown = bundle.priorReductions.some(({ nodeId }) => nodeId === id);
    const named = !!node.spec.visibility?.prior_nodes.includes(id);
    compare(viewer, "an earlier reduction", isShown, !!reduction && named && !scoresHidden);
  }
}
