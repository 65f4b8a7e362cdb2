import { useState } from "react";
import { useLocation } from "wouter";
import { errorsAt, useMutation } from "../../../api/hooks";
import { Button } from "../../../components/button";
import { Confirm } from "../../../components/dialog";
import { TextArea } from "../../../components/fields";
import { toast } from "../../../components/toast";
import { counted } from "../../../components/words";
import * as api from "../../../generated/graphql";
import { holds, pathOf, type Program } from "../frame";
import { type Scores, useGoldLabel } from "./gold-label";

interface Props {
  program: Program;
  id: string;
}

export function Restart({ id }: { id: string }) {
  const [asking, setAsking] = useState(false);
  const restart = useMutation(api.RestartRecordDocument);
  async function confirm() {
    if (!(await restart.run({ recordId: id }))) return;
    setAsking(false);
    toast("Its review is open again.");
  }
  return (
    <>
      <Button onClick={() => setAsking(true)}>Restart review</Button>
      {asking && (
        <Confirm
          title="Restart this review?"
          action="Restart"
          mutation={restart}
          onClose={() => setAsking(false)}
          onConfirm={confirm}
        >
          <p>A new seat opens. It needs an annotator who did not write or submit the record.</p>
        </Confirm>
      )}
    </>
  );
}

export function Reject({ program, id }: Props) {
  const [, navigate] = useLocation();
  const [asking, setAsking] = useState(false);
  const [reason, setReason] = useState("");
  const reject = useMutation(api.RejectRecordDocument);
  async function confirm() {
    if (!(await reject.run({ recordId: id, reason }))) return;
    setAsking(false);
    toast("Rejected. It is back with its author.");
    // A reader sees only accepted records.
    if (!holds(program, "MANAGER")) navigate(pathOf(program, "/records"));
  }
  return (
    <>
      <Button onClick={() => setAsking(true)}>Reject</Button>
      {asking && (
        <Confirm
          title="Reject this record?"
          action="Reject it"
          danger
          mutation={reject}
          except={["/reason"]}
          onClose={() => setAsking(false)}
          onConfirm={confirm}
        >
          <p>
            It leaves the accepted set and counts against first-pass acceptance. Its author has{" "}
            {counted(program.reworkDays, "working day")} to rework it.
          </p>
          <TextArea
            label="Reason"
            hint="Say what to mend. It is redacted too."
            required
            value={reason}
            onChange={setReason}
            errors={errorsAt(reject.errors, "/reason")}
          />
        </Confirm>
      )}
    </>
  );
}

export function Label({ scores, ...props }: Props & { scores?: Scores | null }) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button onClick={() => setAsking(true)}>
        {scores ? "Change gold label" : "Add gold label"}
      </Button>
      {asking && <LabelDialog {...props} scores={scores ?? {}} onClose={() => setAsking(false)} />}
    </>
  );
}

function LabelDialog({
  program,
  id,
  scores,
  onClose,
}: Props & { scores: Scores; onClose: () => void }) {
  const { fields, save, mutation } = useGoldLabel(program, id, scores);
  return (
    <Confirm
      title="Gold label"
      action="Save"
      mutation={mutation}
      onClose={onClose}
      onConfirm={async () => (await save()) && onClose()}
    >
      <p>These are the client's own scores, and the author's are held to them.</p>
      {fields}
    </Confirm>
  );
}
