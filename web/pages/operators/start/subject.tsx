import { useState } from "react";
import { Link } from "wouter";
import { errorsAt, type Refusal, useQuery } from "../../../api/hooks";
import { TextArea, TextField } from "../../../components/fields";
import { useSettled } from "../../../components/settled";
import { Empty, Loaded, Notice } from "../../../components/states";
import { Time } from "../../../components/time";
import * as api from "../../../generated/graphql";
import { OrganizationSelect, UserList } from "../choices";
import { Options } from "../options";
import type { Edit } from "../state";
import { Files, type useTransfers } from "./files";
import type { Plan } from "./plan";

interface Props {
  plan: Plan;
  edit: Edit<Plan>;
  errors: Refusal[];
}

export const fieldsOf =
  ({ plan, edit, errors }: Props) =>
  <Name extends keyof Plan>(name: Name) => ({
    value: plan[name],
    errors: errorsAt(errors, `/${name}`),
    onChange: (value: Plan[Name]) => edit({ [name]: value }),
  });

export function NewSubject({
  sending,
  ...props
}: Props & { sending: ReturnType<typeof useTransfers> }) {
  const { plan, edit, errors } = props;
  const field = fieldsOf(props);
  return (
    <>
      <TextField label="Title" required {...field("title")} />
      <TextArea
        label="Summary (optional)"
        hint="In Markdown. Reviewers always see it."
        rows={6}
        {...field("summary")}
      />
      <Files
        files={plan.files}
        onRemove={(file) =>
          edit(({ files }) => ({ files: files.filter((other) => other !== file) }))
        }
        {...{ sending, errors }}
      />
      <details>
        <summary>Notes, submitter and organization</summary>
        <div className="stack">
          <TextArea
            label="Notes (optional)"
            hint="A protocol can hide them from its reviewers."
            {...field("notes")}
          />
          <UserList
            label="Submitter (optional)"
            hint="You, unless you name someone. Protocols keep a submitter off their own review by default."
            most={1}
            {...field("submitterIds")}
          />
          <OrganizationSelect label="Organization" none="None" {...field("organizationId")} />
        </div>
      </details>
    </>
  );
}

export function SubmittedSubject({
  plan,
  edit,
  campaign,
  chosen,
}: Omit<Props, "errors"> & { campaign: string; chosen?: api.SubjectNamedQuery }) {
  const [text, setText] = useState("");
  const query = useQuery(
    api.SubjectMatchesDocument,
    { search: useSettled(text), campaign: campaign || null },
    { keepPrevious: true },
  );
  const [earlier] = chosen?.reviewProcesses.nodes ?? [];
  return (
    <>
      <TextField
        label="Find by title"
        type="search"
        hint="The newest matches are shown."
        value={text}
        onChange={setText}
        onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
      />
      <Loaded query={query}>
        {({ subjects }) => {
          const options = subjects.nodes
            .filter(({ kind }) => kind !== "RLHF_RECORD")
            .map(({ id, title, submitter, createdAt }) => ({
              value: id,
              title,
              note: (
                <>
                  From {submitter?.handle ?? "someone"}, <Time at={createdAt} />
                </>
              ),
            }));
          // What would be reviewed stays in sight, whatever is searched for.
          if (chosen?.subject && !options.some(({ value }) => value === plan.subjectId)) {
            options.unshift({
              value: plan.subjectId,
              title: chosen.subject.title,
              note: <>Chosen earlier</>,
            });
          }
          return options.length > 0 ? (
            <Options
              label="Subject"
              options={options}
              value={plan.subjectId}
              onChange={(subjectId) => edit({ subjectId })}
            />
          ) : (
            <Empty title="No subject matches" />
          );
        }}
      </Loaded>
      {earlier && (
        <Notice>
          <p>
            It has <Link href={`/review-processes/${earlier.id}`}>a review</Link> already.
          </p>
        </Notice>
      )}
    </>
  );
}
