import { useState } from "react";
import { useMutation } from "../../api/hooks";
import { Button } from "../../components/button";
import { Confirm } from "../../components/dialog";
import { TextArea } from "../../components/fields";
import { Refusals } from "../../components/states";
import { toast } from "../../components/toast";
import * as api from "../../generated/graphql";
import { discardDraft } from "./draft";
import { useFilters } from "./filters";

/** The two ways to leave a seat without answering. */
export function Leave({ assignment }: { assignment: api.OwnAssignmentFragment }) {
  const { id } = assignment;
  const { open } = useFilters();
  const [asking, setAsking] = useState(false);
  const [reason, setReason] = useState("");
  const giveBack = useMutation(api.GiveBackDocument);
  const decline = useMutation(api.DeclineDocument);

  async function onGiveBack() {
    if (!(await giveBack.run({ id }))) return;
    toast("Seat given back. Your draft is kept.");
    open();
  }
  async function onDecline() {
    if (!(await decline.run({ id, reason: reason || null }))) return;
    discardDraft(assignment);
    toast("Seat declined.");
    open();
  }
  return (
    <>
      <Refusals errors={giveBack.errors} />
      <div className="row leave">
        <Button variant="quiet" busy={giveBack.busy} onClick={onGiveBack}>
          Give back for now
        </Button>
        <Button variant="quiet" onClick={() => setAsking(true)}>
          Decline
        </Button>
      </div>
      {asking && (
        <Confirm
          title="Decline this seat?"
          action="Decline"
          danger
          mutation={decline}
          onClose={() => setAsking(false)}
          onConfirm={onDecline}
        >
          <p>It reopens for others, your draft is discarded, and you cannot claim it again.</p>
          <TextArea
            label="Reason (optional)"
            hint="Only you and operators see it."
            value={reason}
            onChange={setReason}
          />
        </Confirm>
      )}
    </>
  );
}
