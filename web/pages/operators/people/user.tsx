import { useState } from "react";
import { useParams } from "wouter";
import { useMutation, useQuery } from "../../../api/hooks";
import { Ask, Opens } from "../../../components/ask";
import { Confirm } from "../../../components/dialog";
import { Checkbox, TextField } from "../../../components/fields";
import { Section } from "../../../components/page";
import { Loaded } from "../../../components/states";
import { useFields } from "../../../components/use-fields";
import * as api from "../../../generated/graphql";
import { Missing, People, Standing } from "./frame";
import { EMAIL_HINT } from "./new-user";
import { SignInLink } from "./sign-in-link";
import { TokenTable } from "./tokens";

interface Props {
  user: api.PersonFragment;
  onClose: () => void;
}

export default function UserPage() {
  const { id } = useParams<{ id: string }>();
  return (
    <Loaded query={useQuery(api.UserPageDocument, { id })}>
      {({ user }) => (user ? <User user={user} /> : <Missing what="user" />)}
    </Loaded>
  );
}

const User = ({ user }: Pick<Props, "user">) => (
  <People
    title={user.handle}
    summary={
      <>
        <Standing user={user} /> <span className="text">{user.email}</span> <code>{user.id}</code>
      </>
    }
    actions={
      <>
        <Opens label="Edit">{(close) => <EditUser user={user} onClose={close} />}</Opens>
        {!user.firstParty && <Disable user={user} />}
      </>
    }
  >
    <Section
      title="Tokens"
      summary={
        user.disabled ? "None works while the user is disabled." : "Each sign-in link carries one."
      }
      actions={
        <Opens label="New sign-in link" variant="primary">
          {(close) => <NewToken user={user} onClose={close} />}
        </Opens>
      }
    >
      <TokenTable userId={user.id} />
    </Section>
  </People>
);

function Disable({ user: { id: userId, handle, disabled } }: Pick<Props, "user">) {
  const label = disabled ? "Enable" : "Disable";
  return (
    <Ask
      label={label}
      title={`${label} ${handle}?`}
      danger={!disabled}
      send={api.EditUserDocument}
      variables={{ input: { userId, disabled: !disabled } }}
      done={`${label}d ${handle}.`}
    >
      {disabled
        ? "Their tokens work again, and they can take seats."
        : "They are signed out at once and lose their holds. Their judgments stay, and you can enable them again."}
    </Ask>
  );
}

function EditUser({ user, onClose }: Props) {
  const edit = useMutation(api.EditUserDocument);
  const { values, field, except } = useFields(
    { handle: user.handle, email: user.email ?? "" },
    edit.errors,
  );
  const input = { userId: user.id, handle: values.handle, email: values.email || null };
  return (
    <Confirm
      title={`Edit ${user.handle}`}
      action="Save"
      mutation={edit}
      except={except}
      onClose={onClose}
      onConfirm={async () => (await edit.run({ input })) && onClose()}
    >
      <TextField label="Handle" required {...field("handle")} />
      <TextField label="Email (optional)" hint={EMAIL_HINT} inputMode="email" {...field("email")} />
    </Confirm>
  );
}

function NewToken({ user, onClose }: Props) {
  const add = useMutation(api.AddTokenDocument);
  const { values, field, except } = useFields(
    { label: "", contribute: true, operate: false },
    add.errors,
  );
  const [secret, setSecret] = useState<string | null>();
  async function create() {
    const scopes: api.Scope[] = ["READ"];
    if (values.contribute) scopes.push("CONTRIBUTE");
    if (values.operate) scopes.push("OPERATE");
    setSecret(
      (await add.run({ input: { userId: user.id, label: values.label || null, scopes } }))?.secret,
    );
  }
  if (secret) return <SignInLink handle={user.handle} secret={secret} onClose={onClose} />;
  return (
    <Confirm
      title="New sign-in link"
      action="Create"
      mutation={add}
      except={except}
      onConfirm={create}
      onClose={onClose}
    >
      <TextField
        label="Label (optional)"
        hint="Tells it from their others, such as “laptop”."
        {...field("label")}
      />
      <Checkbox
        label="Contribute"
        hint="Submit subjects, claim seats and respond. Every token can read."
        {...field("contribute")}
      />
      <Checkbox
        label="Operate"
        hint="Run the server, with access to everything in it."
        {...field("operate")}
      />
    </Confirm>
  );
}
