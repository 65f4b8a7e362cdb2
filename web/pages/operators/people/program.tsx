import { useState } from "react";
import { Link, useParams } from "wouter";
import { useMutation, usePages } from "../../../api/hooks";
import { Button } from "../../../components/button";
import { Confirm } from "../../../components/dialog";
import { Choice } from "../../../components/fields";
import { Section } from "../../../components/page";
import { Empty, Loaded, Refusals } from "../../../components/states";
import { More, Table } from "../../../components/table";
import { toast } from "../../../components/toast";
import { inWords } from "../../../components/words";
import * as api from "../../../generated/graphql";
import { UserFinder } from "../choices";
import { People, UserLink } from "./frame";

const ROLES: Record<api.ProgramRole, string> = {
  AUTHOR: "Submits, reads and reworks their own records.",
  ANNOTATOR: "Takes the program's seats. Removing the role releases their holds.",
  READER: "Reads accepted records and the report, rejects records, and adds gold labels.",
  MANAGER: "Reads everything, submits for authors, withdraws consent and names members.",
};

export default function ProgramPage() {
  const { slug: program } = useParams<{ slug: string }>();
  const pages = usePages(
    api.ProgramStaffDocument,
    { program },
    ({ programMembers }) => programMembers,
  );
  const [role, setRole] = useState<api.ProgramRole>("AUTHOR");
  const give = useMutation(api.GiveRoleDocument);
  return (
    <People
      title={program}
      actions={
        <Link className="button" href={`/programs/${program}`}>
          Open the program
        </Link>
      }
    >
      <Loaded query={pages}>
        {({ nodes }) => (
          <Section title="Roles">
            <div className="columns">
              <Choice
                label="Role"
                hint={ROLES[role]}
                options={Object.keys(ROLES) as api.ProgramRole[]}
                value={role}
                onChange={setRole}
              />
              <UserFinder
                label="Give it to"
                except={nodes
                  .filter(({ roles }) => roles.includes(role))
                  .map(({ user }) => user.id)}
                onPick={async ({ id, handle }) =>
                  (await give.run({ program, userId: id, role })) &&
                  toast(`Gave ${handle} the ${role.toLowerCase()} role.`)
                }
              />
            </div>
            <Refusals errors={give.errors} />
            <Table
              label="Roles"
              rows={nodes}
              keyOf={({ user }) => user.id}
              columns={[
                { name: "User", cell: ({ user }) => <UserLink user={user} /> },
                { name: "Roles", cell: (member) => <Roles program={program} {...member} /> },
              ]}
              empty={<Empty title="Nobody has a role yet" />}
            />
            <More pages={pages} />
          </Section>
        )}
      </Loaded>
    </People>
  );
}

function Roles({
  program,
  user,
  roles,
}: {
  program: string;
  user: api.PersonFragment;
  roles: api.ProgramRole[];
}) {
  const [leaving, setLeaving] = useState<api.ProgramRole>();
  const take = useMutation(api.TakeRoleDocument);
  const close = () => setLeaving(undefined);
  return (
    <div className="row chips">
      {roles.map((role) => (
        <Button
          key={role}
          aria-label={`Remove ${inWords(role)}: ${user.handle}`}
          onClick={() => setLeaving(role)}
        >
          {inWords(role)} <span aria-hidden>×</span>
        </Button>
      ))}
      {leaving && (
        <Confirm
          title={`Take the ${leaving.toLowerCase()} role from ${user.handle}?`}
          action="Remove"
          danger
          mutation={take}
          onClose={close}
          onConfirm={async () =>
            (await take.run({ program, userId: user.id, role: leaving })) && close()
          }
        >
          <p>{ROLES[leaving]}</p>
        </Confirm>
      )}
    </div>
  );
}
