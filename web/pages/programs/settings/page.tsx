import { useState } from "react";
import { useMutation, useQuery } from "../../../api/hooks";
import { Button } from "../../../components/button";
import { Form } from "../../../components/fields";
import { Page } from "../../../components/page";
import { Loaded, Notice, Refusals } from "../../../components/states";
import { toast } from "../../../components/toast";
import { useFields } from "../../../components/use-fields";
import * as api from "../../../generated/graphql";
import { useViewer } from "../../../shell/viewer";
import { Frame } from "../frame";
import { besideField, changesOf, formOf } from "./form";
import { Calendar, Labels, Redaction, Review } from "./sections";

export default function SettingsPage() {
  return <Frame roles={["MANAGER"]}>{({ slug }) => <Found slug={slug} />}</Frame>;
}

function Found({ slug }: { slug: string }) {
  const query = useQuery(api.SettingsPageDocument, { program: slug });
  // The form keeps the values that it starts with, so it must not start from an earlier visit's.
  const fresh = query.isFetchedAfterMount;
  return (
    <Page
      title="Settings"
      summary="A change applies from now on. Records keep their text and due times, and running reviews their protocol."
    >
      <Loaded query={query}>
        {({ rlhfProgram }) => rlhfProgram && fresh && <Settings program={rlhfProgram} />}
      </Loaded>
    </Page>
  );
}

function Settings({ program }: { program: api.ProgramSettingsFragment }) {
  const { operator } = useViewer();
  const [saved, setSaved] = useState(() => formOf(program));
  const [sent, setSent] = useState({});
  const update = useMutation(api.ChangeSettingsDocument);
  const errors = update.errors.map((error) => besideField(error, sent));
  const { values, field, except } = useFields(saved, errors);

  async function save() {
    const changes = changesOf(values, saved);
    setSent(changes);
    if (!(await update.run({ input: { program: program.slug, ...changes } }))) return;
    setSaved(values);
    toast("Settings saved.");
  }
  return (
    <Form autoComplete="off" spellCheck={false} onSubmit={save}>
      {!operator && <Notice>Only an operator can change these.</Notice>}
      <fieldset className="settings stack" disabled={!operator}>
        <Review field={field} pinned={program.protocol} />
        <Calendar field={field} />
        <Redaction field={field} />
        <Labels field={field} />
      </fieldset>
      <Refusals errors={errors} except={except} />
      {operator && (
        <div className="row end">
          <Button type="submit" variant="primary" busy={update.busy}>
            Save settings
          </Button>
        </div>
      )}
    </Form>
  );
}
