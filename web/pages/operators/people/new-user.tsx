import { useState } from "react";
import { useMutation } from "../../../api/hooks";
import { Confirm } from "../../../components/dialog";
import { TextField } from "../../../components/fields";
import { Refusals } from "../../../components/states";
import { toast } from "../../../components/toast";
import { useFields } from "../../../components/use-fields";
import * as api from "../../../generated/graphql";
import { SignInLink } from "./sign-in-link";

export const EMAIL_HINT = "Single sign-on knows them by it.";

/** Makes a user, names them a reviewer of `campaign` if there is one, and shows their link. */
export function NewUser({ campaign, onClose }: { campaign?: string; onClose: () => void }) {
  const add = useMutation(api.AddUserDocument);
  const name = useMutation(api.NameReviewerDocument);
  const { values, field, except } = useFields({ handle: "", email: "" }, add.errors);
  const [secret, setSecret] = useState<string>();

  async function create() {
    const added = await add.run({
      input: { handle: values.handle.trim(), email: values.email || null },
    });
    if (!added?.user) return;
    const named = !campaign || (await name.run({ group: campaign, userId: added.user.id }));
    if (added.token) return setSecret(added.token);
    if (!named) return;
    toast(`${added.user.handle} was a user already. Their page can make a new sign-in link.`);
    onClose();
  }

  return secret ? (
    <SignInLink handle={values.handle} secret={secret} onClose={onClose}>
      <Refusals errors={name.errors} />
    </SignInLink>
  ) : (
    <Confirm
      title={campaign ? `New reviewer for ${campaign}` : "New user"}
      action="Create"
      mutation={{ busy: add.busy || name.busy, errors: [...add.errors, ...name.errors] }}
      except={except}
      onConfirm={create}
      onClose={onClose}
    >
      <TextField
        label="Handle"
        hint="What others see. It has no spaces."
        required
        autoComplete="off"
        {...field("handle")}
      />
      <TextField
        label="Email (optional)"
        hint={EMAIL_HINT}
        inputMode="email"
        autoComplete="off"
        {...field("email")}
      />
    </Confirm>
  );
}
