/** Writing a draft, then checking its redaction. Only the redacted text is ever submitted. */
import { type ReactNode, useState } from "react";
import { type Refusal, useMutation } from "../../../api/hooks";
import { Opens } from "../../../components/ask";
import { Confirm } from "../../../components/dialog";
import { Page } from "../../../components/page";
import * as api from "../../../generated/graphql";
import type { Program } from "../frame";
import { Check, type Checked } from "./check";
import {
  type Draft,
  type DraftForm,
  draftOf,
  formOf,
  labelFieldsOf,
  namesOf,
  termsOf,
} from "./draft";
import { useUnsent } from "./unsent";
import { Write } from "./write";

interface Props {
  program: Program;
  title: string;
  /** Tells this draft from others that are not sent yet. */
  name: string;
  earlier?: Draft;
  /** Says whether the draft was taken. */
  send: (redacted: Draft) => Promise<boolean>;
  sending: { busy: boolean; errors: Refusal[]; reset: () => void };
  /** Goes above the form. */
  children?: (checking: boolean) => ReactNode;
}

export function Editor({ program, title, name, earlier, send, sending, children }: Props) {
  const labelFields = labelFieldsOf(program.labelsSchema);
  const { form, change, forget } = useUnsent(name, formOf(earlier ?? {}, labelFields));
  const [checked, setChecked] = useState<Checked>();
  const preview = useMutation(api.DraftPreviewDocument);

  async function check(next: DraftForm): Promise<boolean> {
    const sent = draftOf(next, earlier ?? {});
    const found = await preview.run({ program: program.slug, draft: sent });
    if (found) setChecked({ ...found, sent, draft: found.draft as Draft });
    return found !== undefined;
  }

  async function setTerms(terms: string[]): Promise<boolean> {
    const names = namesOf(form.known_identifiers);
    const changes = {
      known_identifiers: names.filter((one) => terms.includes(one)).join("\n"),
      removed: terms.filter((term) => !names.includes(term)).join("\n"),
    };
    const worked = await check({ ...form, ...changes });
    if (worked) change(changes);
    return worked;
  }

  function edit() {
    sending.reset();
    preview.reset();
    setChecked(undefined);
  }

  function startAgain() {
    forget();
    edit();
  }

  async function submit(redacted: Draft) {
    if (await send(redacted)) startAgain();
  }

  return checked ? (
    <Page
      key="check"
      title="Check the redaction"
      summary="Step 2 of 2. Redaction misses things, so read every line."
    >
      {children?.(true)}
      <Check
        checked={checked}
        terms={termsOf(form)}
        onTerms={setTerms}
        previewing={preview}
        onEdit={edit}
        onSubmit={submit}
        sending={sending}
      />
    </Page>
  ) : (
    <Page
      key="write"
      actions={<Discard onDiscard={startAgain} />}
      title={title}
      summary="Step 1 of 2. Nothing is stored until you have checked the redaction."
    >
      {children?.(false)}
      <Write
        {...{ program, form, labelFields, change }}
        revising={earlier !== undefined}
        previewing={preview}
        onCheck={() => check(form)}
      />
    </Page>
  );
}

const Discard = ({ onDiscard }: { onDiscard: () => void }) => (
  <Opens label="Discard">
    {(close) => (
      <Confirm
        title="Discard what you have typed?"
        action="Discard it"
        danger
        mutation={{ busy: false, errors: [] }}
        onClose={close}
        onConfirm={() => {
          close();
          onDiscard();
        }}
      >
        <p>It is kept nowhere else.</p>
      </Confirm>
    )}
  </Opens>
);
