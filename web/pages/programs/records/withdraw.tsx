import { useState } from "react";
import { Link } from "wouter";
import { useMutation } from "../../../api/hooks";
import { Opens } from "../../../components/ask";
import { Confirm } from "../../../components/dialog";
import { Checkbox, Choice, TextField } from "../../../components/fields";
import { Notice } from "../../../components/states";
import { toast } from "../../../components/toast";
import { counted } from "../../../components/words";
import * as api from "../../../generated/graphql";
import type { Program } from "../frame";
import { recordPath } from "./row";

const LISTED = 10;

type By = "ticket" | "customer";
type DryRun = api.WithdrawRecordsMutation["withdrawConsent"];

interface Props {
  program: Program;
  ticket?: string;
}

export const Withdraw = (props: Props) => (
  <Opens label="Withdraw consent">{(close) => <Withdrawal {...props} onClose={close} />}</Opens>
);

function Withdrawal({
  program: { slug: program },
  ticket = "",
  onClose,
}: Props & { onClose: () => void }) {
  const [target, setTarget] = useState({ by: "ticket" as By, name: ticket });
  const [tried, setTried] = useState<{ target: typeof target; found: DryRun; agreed: boolean }>();
  const withdraw = useMutation(api.WithdrawRecordsDocument);
  const { by, name } = target;
  // A dry run holds only for the very ticket or customer that it was made for.
  const shown = tried?.target === target ? tried : undefined;

  async function confirm() {
    const whose = by === "ticket" ? { sourceTicketId: name.trim() } : { customerRef: name.trim() };
    const found = await withdraw.run({ program, ...whose, dryRun: !shown });
    if (!found) return;
    if (!shown) return setTried({ target, found, agreed: false });
    toast(`The ${by} is barred, with ${counted(found.recordIds.length, "record")} erased.`);
    onClose();
  }

  return (
    <Confirm
      title="Withdraw consent"
      action={shown ? "Withdraw for good" : "Show what it erases"}
      danger={shown !== undefined}
      mutation={withdraw}
      onClose={onClose}
      onConfirm={confirm}
    >
      <Choice
        label="For"
        options={["ticket", "customer"]}
        value={by}
        onChange={(by) => setTarget({ by, name: "" })}
      />
      <TextField
        label={by === "ticket" ? "Ticket id or token" : "Customer reference"}
        autoComplete="off"
        required
        value={name}
        onChange={(name) => setTarget({ by, name })}
      />
      {shown && (
        <>
          <Findings program={program} by={by} found={shown.found} />
          <Checkbox
            label="I understand that this cannot be undone"
            required
            value={shown.agreed}
            onChange={(agreed) => setTried({ ...shown, agreed })}
          />
        </>
      )}
    </Confirm>
  );
}

function Findings({ program, by, found }: { program: string; by: By; found: DryRun }) {
  const { recordIds, recordsWithoutCustomer: unreached } = found;
  return (
    <Notice tone="warn">
      <strong>
        {recordIds.length > 0
          ? `This will erase the text of ${counted(recordIds.length, "record")}.`
          : "No record matches. Check the spelling."}
      </strong>
      {recordIds.slice(0, LISTED).map((id) => (
        <Link key={id} className="mono" href={recordPath({ program, id })}>
          {id}
        </Link>
      ))}
      {recordIds.length > LISTED && <p>And {recordIds.length - LISTED} more.</p>}
      <p>Nothing has changed yet. If you go on, no draft for this {by} is ever taken again.</p>
      {unreached ? (
        <p>
          It cannot reach {counted(unreached, "record")} with no customer reference. Withdraw any of
          those by ticket.
        </p>
      ) : null}
    </Notice>
  );
}
