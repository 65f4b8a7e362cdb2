import { useState } from "react";
import { errorsAt, useMutation, usePages } from "../../../api/hooks";
import { Opens } from "../../../components/ask";
import { Confirm } from "../../../components/dialog";
import { Choice, TextField } from "../../../components/fields";
import { Section } from "../../../components/page";
import { Empty, Loaded } from "../../../components/states";
import { More, Table } from "../../../components/table";
import { toast } from "../../../components/toast";
import { inWords } from "../../../components/words";
import * as api from "../../../generated/graphql";
import type { Program } from "../frame";
import { ROLES } from "../wording";

interface Held {
  handle: string;
  role: api.ProgramRole;
}

export function Members({ program: { slug: program } }: { program: Pick<Program, "slug"> }) {
  const pages = usePages(api.MemberListDocument, { program }, (result) => result.programMembers);
  const [revoking, setRevoking] = useState<Held>();
  return (
    <Section
      title="Members"
      actions={
        <Opens label="Give a role">{(close) => <Grant program={program} onClose={close} />}</Opens>
      }
    >
      <Loaded query={pages}>
        {({ nodes }) => (
          <Table
            label="Members"
            rows={nodes.toSorted((a, b) => a.user.handle.localeCompare(b.user.handle))}
            keyOf={({ user }) => user.id}
            empty={
              <Empty title="It has no members yet">
                It needs an author and an annotator to start.
              </Empty>
            }
            columns={[
              { name: "Member", cell: ({ user }) => <strong>{user.handle}</strong> },
              {
                name: "Roles",
                cell: ({ user: { handle }, roles }) => (
                  <div className="row">
                    {roles.map((role) => (
                      <button
                        key={role}
                        type="button"
                        className="removable"
                        aria-label={`Remove the ${role.toLowerCase()} role from ${handle}`}
                        onClick={() => setRevoking({ handle, role })}
                      >
                        {inWords(role)}
                      </button>
                    ))}
                  </div>
                ),
              },
            ]}
          />
        )}
      </Loaded>
      <More pages={pages} />
      {revoking && (
        <Revoke program={program} {...revoking} onClose={() => setRevoking(undefined)} />
      )}
    </Section>
  );
}

interface Asking {
  program: string;
  onClose: () => void;
}

function Grant({ program, onClose }: Asking) {
  const [handle, setHandle] = useState("");
  const [role, setRole] = useState<api.ProgramRole>("AUTHOR");
  const grant = useMutation(api.GrantMemberRoleDocument);
  async function confirm() {
    if (!(await grant.run({ program, userId: handle.trim(), role }))) return;
    toast(`${handle} has the ${role.toLowerCase()} role.`);
    onClose();
  }
  return (
    <Confirm
      title="Give a role"
      action="Give it"
      mutation={grant}
      except={["/userId"]}
      onClose={onClose}
      onConfirm={confirm}
    >
      <TextField
        label="Handle"
        hint="Of someone who already has an account. An operator makes those."
        required
        value={handle}
        onChange={setHandle}
        errors={errorsAt(grant.errors, "/userId")}
      />
      <Choice
        label="Role"
        hint={ROLES[role]}
        options={Object.keys(ROLES) as api.ProgramRole[]}
        value={role}
        onChange={setRole}
      />
    </Confirm>
  );
}

function Revoke({ program, handle, role, onClose }: Asking & Held) {
  const revoke = useMutation(api.RevokeMemberRoleDocument);
  return (
    <Confirm
      title={`Remove the ${role.toLowerCase()} role from ${handle}?`}
      action="Remove it"
      danger
      mutation={revoke}
      onClose={onClose}
      onConfirm={async () => (await revoke.run({ program, userId: handle, role })) && onClose()}
    >
      <p>
        What they have written or reviewed stays.
        {role === "ANNOTATOR" && " Any seats that they hold go back to the others."}
      </p>
    </Confirm>
  );
}
