import { useQuery } from "../../../api/hooks";
import { Checkbox, Group, Select, TextArea, TextField } from "../../../components/fields";
import { Section } from "../../../components/page";
import type { useFields } from "../../../components/use-fields";
import { RecordProtocolsDocument } from "../../../generated/graphql";
import { useViewer } from "../../../shell/viewer";
import { SecondAnnotatorRate, TimeZone } from "./fields";
import type { SettingsForm } from "./form";

type Props = Pick<ReturnType<typeof useFields<SettingsForm>>, "field">;

const DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const NUMBER = { type: "number", required: true };

export function Review({ field, pinned }: Props & { pinned: { id: string; slug: string } }) {
  const { data } = useQuery(RecordProtocolsDocument, {}, { enabled: useViewer().operator });
  const current = data?.reviewProtocols.nodes ?? [];
  const others = current.filter(
    ({ id, yanked, subjectKind }) => id !== pinned.id && !yanked && subjectKind === "RLHF_RECORD",
  );
  const options = [
    { value: pinned.id, label: `${pinned.slug} (in use)` },
    ...others.map(({ id, slug }) => ({ value: id, label: slug })),
  ];
  return (
    <Section title="Review and targets">
      <div className="columns">
        <SecondAnnotatorRate {...field("secondAnnotatorRate")} />
        <Select label="Protocol" options={options} {...field("protocol")} />
        <TextField
          label="First-pass acceptance target (%)"
          {...NUMBER}
          min={0}
          max={100}
          step="any"
          {...field("firstPassTarget")}
        />
        <TextField
          label="Agreement target (κ)"
          {...NUMBER}
          min={0}
          max={1}
          step="any"
          {...field("kappaTarget")}
        />
      </div>
    </Section>
  );
}

export function Calendar({ field }: Props) {
  const { value: days, onChange, errors } = field("workingDays");
  const toggle = (day: number) => (worked: boolean) =>
    onChange(
      worked ? [...days, day].toSorted((a, b) => a - b) : days.filter((other) => other !== day),
    );
  return (
    <Section title="Deadlines">
      <div className="columns">
        <TextField
          label="Working days to deliver"
          hint="From a ticket's closure."
          {...NUMBER}
          min={1}
          max={365}
          {...field("deliveryDays")}
        />
        <TextField
          label="Working days to rework"
          hint="From a rejection."
          {...NUMBER}
          min={1}
          max={365}
          {...field("reworkDays")}
        />
        <TimeZone {...field("timeZone")} />
        <TextArea
          label="Holidays"
          hint="One a line, as YYYY-MM-DD."
          rows={2}
          {...field("holidays")}
        />
      </div>
      <Group label="Working week" errors={errors.length > 0 ? ["Choose at least one day."] : []}>
        <div className="row week">
          {DAYS.map((name, index) => (
            <Checkbox
              key={name}
              label={name}
              value={days.includes(index + 1)}
              onChange={toggle(index + 1)}
            />
          ))}
        </div>
      </Group>
    </Section>
  );
}

export const Redaction = ({ field }: Props) => (
  <Section title="Redaction" summary={<span className="small">One entry a line.</span>}>
    <div className="columns">
      <TextArea
        label="Terms to remove"
        hint="As whole words, in any letter case."
        {...field("removeTerms")}
      />
      <TextArea label="Patterns to remove" hint="In RE2 syntax." {...field("removePatterns")} />
      <TextArea
        label="Terms to keep"
        hint="Never taken for a name or an identifier."
        {...field("keepTerms")}
      />
      <TextArea label="Domains to keep" hint="With their subdomains." {...field("keepDomains")} />
    </div>
  </Section>
);

export const Labels = ({ field }: Props) => (
  <Section title="Labels">
    <TextArea
      label="Schema"
      hint="A JSON Schema that every draft's labels must meet. Leave it empty to allow any."
      className="mono"
      rows={8}
      {...field("labelsSchema")}
    />
  </Section>
);
