import { useState } from "react";
import { errorsAt, type Refusal } from "../../api/hooks";
import { Group, Select, TextField } from "../../components/fields";
import type { Draft, Edit } from "./draft";

export interface Policy {
  required: boolean;
  allowed: { provider: string; model: string }[];
}

export function Assistance({
  policy,
  draft,
  edit,
  errors,
}: {
  policy: Policy | null;
  draft: Draft;
  edit: Edit;
  errors: Refusal[];
}) {
  const { required = false, allowed = [] } = policy ?? {};
  const [openAtFirst] = useState(required || draft.provider + draft.model !== "");
  const messages = errorsAt(errors, "/assistance");
  const chosen = allowed.findIndex(
    ({ provider, model }) => provider === draft.provider && model === draft.model,
  );
  return (
    <details open={openAtFirst || messages.length > 0}>
      <summary className="small">
        {required ? "Assistance" : "Assistance, if a model helped you"}
      </summary>
      {allowed.length > 0 ? (
        <Select
          label="Model"
          errors={messages}
          options={[
            { value: "-1", label: "None" },
            ...allowed.map(({ provider, model }, index) => ({
              value: String(index),
              label: `${provider}/${model}`,
            })),
          ]}
          value={String(chosen)}
          onChange={(index) => edit(allowed[Number(index)] ?? { provider: "", model: "" })}
        />
      ) : (
        <Group>
          <TextField
            label="Provider"
            value={draft.provider}
            onChange={(provider) => edit({ provider })}
          />
          <TextField
            label="Model"
            errors={messages}
            value={draft.model}
            onChange={(model) => edit({ model })}
          />
        </Group>
      )}
    </details>
  );
}
