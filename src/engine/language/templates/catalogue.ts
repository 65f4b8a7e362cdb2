/** The five templates. Each ends in a reducer called `decision`. */
import type { z } from "zod";
import type { ProtocolNode } from "../document.js";
import {
  coalesce,
  decidingReview,
  META_VERDICT,
  review,
  type Review,
  SCREENING,
  VERDICT,
  VERDICT_OR_UNSURE,
  vote,
} from "./nodes.js";
import { type Common, k, passScore, reviewers, seniorUserIds, tiers } from "./parameters.js";

export const OUTPUT = "decision";

export interface Template<Own extends z.ZodRawShape = z.ZodRawShape> {
  title: string;
  description: string;
  /** Its parameters beyond the common ones. */
  own: Own;
  nodes(parameters: Common & z.output<z.ZodObject<Own>>): ProtocolNode[];
}

const template = <Own extends z.ZodRawShape>(definition: Template<Own>) =>
  definition as unknown as Template;

export const TEMPLATES = {
  single_reviewer: template({
    title: "Single reviewer",
    description: "One reviewer decides.",
    own: { pass_score: passScore },
    nodes: (given) => decidingReview(given, { id: "review", count: 1, first: true }, OUTPUT),
  }),

  parallel_k_of_n: template({
    title: "Parallel k-of-n",
    description: "A panel judges independently, and accepts with enough votes.",
    own: { reviewers, k, pass_score: passScore },
    nodes: (given) =>
      decidingReview(given, { id: "panel", count: given.reviewers, first: true }, OUTPUT),
  }),

  panel_with_meta_review: template({
    title: "Panel with meta-review",
    description: "A panel judges independently. One reviewer then reads their work and decides.",
    own: { reviewers, senior_user_ids: seniorUserIds },
    nodes: (given) => [
      review(given, { id: "panel", count: given.reviewers, question: VERDICT, first: true }),
      ...decidingReview(
        given,
        {
          id: "meta_review",
          count: 1,
          question: META_VERDICT,
          priorNodes: ["panel"],
          userIds: given.senior_user_ids,
        },
        OUTPUT,
      ),
    ],
  }),

  sequential_escalation: template({
    title: "Sequential escalation",
    description:
      "A unanimous tier decides. Otherwise the next one reads its reasons, and the last goes by majority.",
    own: { tiers, senior_user_ids: seniorUserIds },
    nodes(given) {
      const ids = given.tiers.map((_, index) => `tier_${index + 1}`);
      const voteOf = (id: string) => `${id}_vote`;
      const nodes = given.tiers.flatMap((count, index) => {
        const [id, previous] = [ids[index]!, ids[index - 1]];
        const plan: Omit<Review, "question"> = previous
          ? {
              id,
              count,
              when: { node: voteOf(previous), outcome: "unresolved" },
              priorNodes: ids.slice(0, index),
              hidden: ["prior_scores"],
            }
          : { id, count, first: true };
        if (id === ids.at(-1)) {
          return decidingReview(given, { ...plan, userIds: given.senior_user_ids }, voteOf(id));
        }
        const tier = review(given, { ...plan, question: VERDICT_OR_UNSURE });
        return [tier, vote(voteOf(id), id, count, count)];
      });
      return [...nodes, coalesce(OUTPUT, ids.map(voteOf))];
    },
  }),

  triage_then_panel: template({
    title: "Triage, then panel",
    description: "One reviewer rejects what plainly falls short. A panel decides the rest.",
    own: { reviewers, k, pass_score: passScore },
    nodes: (given) => [
      review(given, { id: "triage", count: 1, question: SCREENING, first: true }),
      vote("triage_vote", "triage", 1, 1),
      ...decidingReview(
        given,
        { id: "panel", count: given.reviewers, when: { node: "triage_vote", outcome: "accept" } },
        "panel_vote",
      ),
      // The panel never ends unresolved, so passing triage cannot become the result.
      coalesce(OUTPUT, ["panel_vote", "triage_vote"]),
    ],
  }),
};
