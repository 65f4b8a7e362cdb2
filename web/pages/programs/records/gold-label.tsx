import { useState } from "react";
import { useMutation } from "../../../api/hooks";
import { toast } from "../../../components/toast";
import { LabelRecordDocument } from "../../../generated/graphql";
import type { Program } from "../frame";
import { Score, SCORE_HINT } from "../pair";

export interface Scores {
  rejected?: number;
  preferred?: number;
}

/** The two scores of a gold label, for a form to place. `save` says whether it worked. */
export function useGoldLabel({ slug: program }: Program, recordId: string, initial: Scores = {}) {
  const [scores, setScores] = useState(initial);
  const [tried, setTried] = useState(false);
  const mutation = useMutation(LabelRecordDocument);

  async function save(): Promise<boolean> {
    const { rejected: scoreRejected, preferred: scorePreferred } = scores;
    setTried(true);
    if (!scoreRejected || !scorePreferred) return false;
    const saved = await mutation.run({
      program,
      label: { recordId, scoreRejected, scorePreferred },
    });
    if (saved) toast("The gold label is saved.");
    return saved !== undefined;
  }

  const fields = (
    <>
      {(["rejected", "preferred"] as const).map((of) => (
        <Score
          key={of}
          of={of}
          value={scores[of]}
          onChange={(score) => setScores({ ...scores, [of]: score })}
          errors={tried && !scores[of] ? ["Choose a score."] : []}
        />
      ))}
      <p className="hint">{SCORE_HINT}</p>
    </>
  );
  return { fields, save, mutation };
}
