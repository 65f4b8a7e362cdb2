import { useState } from "react";
import { useLocation } from "wouter";
import { errorsAt, useMutation } from "../../../api/hooks";
import { Ask, Opens } from "../../../components/ask";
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

export const Restart = ({ id }: { id: string }) => (
  <Ask
    label="Restart review"
    title="Restart this review?"
    send={api.RestartRecordDocument}
    variables={{ recordId: id }}
    done="Its review is open again."
  >
    A new seat opens. It needs an annotator who did not write or submit the record.
  </Ask>
);

export const Reject = (props: Props) => (
  <Opens label="Reject">{(close) => <RejectDialog {...props} onClose={close} />}</Opens>
);

function RejectDialog({ program, id, onClose }: Props & { onClose: () => void }) {
  const [, navigate] = useLocation();
  const [reason, setReason] = useState("");
  const reject = useMutation(api.RejectRecordDocument);
  async function confirm() {
    if (!(await reject.run({ recordId: id, reason }))) return;
    onClose();
    toast("Rejected. It is back with its author.");
    // A reader sees only accepted records.
    if (!holds(program, "MANAGER")) navigate(pathOf(program, "/records"));
  }
  return (
    <Confirm
      title="Reject this record?"
      action="Reject it"
      danger
      mutation={reject}
      except={["/reason"]}
      onClose={onClose}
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
  );
}

export const Label = ({ scores, ...props }: Props & { scores?: Scores | null }) => (
  <Opens label={scores ? "Change gold label" : "Add gold label"}>
    {(close) => <LabelDialog {...props} scores={scores ?? {}} onClose={close} />}
  </Opens>
);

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
