import { EXPLANATION_LABEL } from "./wording";

const WINNERS: Record<string, string> = {
  preferred_wins: "the preferred output wins",
  rejected_wins: "the rejected output wins",
  tie: "the two outputs tie",
};

/** The server words a failed pair check in a draft's field names, which the form never shows. */
export const pairProblemInWords = (problem: string): string =>
  problem
    .replace(
      /^A preference of (\w+) needs labels\.preference_explanation\.$/,
      (_, preference: string) =>
        `The scores say that ${WINNERS[preference]}. Change them, or fill in “${EXPLANATION_LABEL}”.`,
    )
    .replace(
      /^The preference, (\w+), contradicts the scores:/,
      (_, preference: string) => `The draft said that ${WINNERS[preference]}, but its scores are`,
    );
