import { useMemo, useState } from "react";
import { errorsAt, type Refusal, useQuery } from "../../../api/hooks";
import { request } from "../../../api/transport";
import { Button } from "../../../components/button";
import { Form, TextField } from "../../../components/fields";
import { Page, Section } from "../../../components/page";
import { ProtocolGraph } from "../../../components/protocol-graph";
import { SchemaForm } from "../../../components/schema-form";
import { useSettled } from "../../../components/settled";
import { Loaded, Notice } from "../../../components/states";
import { toast } from "../../../components/toast";
import * as api from "../../../generated/graphql";
import { OrganizationSelect, UserList } from "../choices";
import "../operators.css";
import { Options } from "../options";
import { useKept } from "../state";
import { asText, useNewDraft } from "./drafts";

type Template = api.TemplateListQuery["protocolTemplates"][number];
type Values = Record<string, unknown>;
type Properties = Record<string, { default?: unknown; items?: { enum?: unknown[] } }>;

/** These have a place or a control of their own. The schema's form takes the rest. */
const APART = ["tiers", "eligibility", "organization_id", "user_ids", "senior_user_ids", "models"];

const propertiesOf = ({ parametersSchema }: Template) =>
  (parametersSchema as { properties: Properties }).properties;

/** Some of the parameters. One with a default is not marked optional, and a list of choices is ticked. */
function schemaOf(properties: Properties, names: string[]) {
  const entries = names.map((name) => [
    name,
    { ...properties[name], uniqueItems: !!properties[name]?.items?.enum },
  ]);
  const required = names.filter((name) => properties[name]?.default !== undefined);
  return { type: "object", properties: Object.fromEntries(entries), required };
}

/** Leaves out what belongs to another template, or to another rule of eligibility. */
function parametersOf(template: Template, values: Values): Values {
  const applies: Record<string, boolean> = {
    organization_id: values.eligibility === "organization_members",
    user_ids: values.eligibility === "named_users",
  };
  // What is no number goes as it was typed, for the server to refuse by name.
  const tiers = (values.tiers as string | undefined)
    ?.match(/[^\s,]+/g)
    ?.map((size) => Number(size) || size);
  const given = Object.entries({ ...values, tiers }).filter(
    ([, value]) => String(value ?? "") !== "",
  );
  return Object.fromEntries(
    given.filter(([name]) => applies[name] ?? name in propertiesOf(template)),
  );
}

export default function FromTemplate() {
  return (
    <Page
      title="New protocol"
      summary="Start from a template. You can then edit, simulate and publish it."
    >
      <Loaded query={useQuery(api.TemplateListDocument, {})}>
        {({ protocolTemplates }) => <Builder templates={protocolTemplates} />}
      </Loaded>
    </Page>
  );
}

function Builder({ templates }: { templates: Template[] }) {
  const [{ name, values }, edit] = useKept(sessionStorage, "template", () => ({
    name: "",
    values: {} as Values,
  }));
  const template = templates.find((one) => one.name === name) ?? templates[0]!;
  const variables = useMemo(
    () => ({ template: template.name, parameters: parametersOf(template, values) }),
    [template, values],
  );
  const preview = useQuery(api.TemplateDocumentDocument, useSettled(variables), {
    keepPrevious: true,
  });
  const { document, userErrors = [] } = preview.data?.expandTemplate ?? {};
  const diagram = useQuery(
    api.DocumentCheckDocument,
    { document },
    { enabled: !!document, keepPrevious: true },
  ).data?.checkProtocol.diagram;

  const openDraft = useNewDraft();
  const [busy, setBusy] = useState(false);
  async function proceed() {
    setBusy(true);
    try {
      // The preview may be a keystroke behind.
      const { document, userErrors } = (await request(api.TemplateDocumentDocument, variables))
        .expandTemplate;
      if (userErrors[0]) return toast(userErrors[0].message);
      openDraft({
        text: asText(document),
        slug: "",
        title: "",
        origin: `The template “${template.title}”`,
      });
    } catch (error) {
      toast((error as Error).message);
    } finally {
      setBusy(false);
    }
  }

  return (
    <Form onSubmit={proceed}>
      <Options
        label="Template"
        options={templates.map(({ name, title, description }) => ({
          value: name,
          title,
          note: description,
        }))}
        value={template.name}
        onChange={(next) => edit({ name: next })}
      />
      <div className="split">
        <Parameters
          key={template.name}
          template={template}
          values={values}
          errors={userErrors}
          onChange={(changes) => edit((last) => ({ values: { ...last.values, ...changes } }))}
        />
        <div className="sticky">
          <Section
            title="Graph"
            actions={
              <Button type="submit" variant="primary" busy={busy}>
                Continue
              </Button>
            }
          >
            {userErrors[0] && <Notice tone="bad">{userErrors[0].message}</Notice>}
            {diagram && <ProtocolGraph diagram={diagram} />}
          </Section>
        </div>
      </div>
    </Form>
  );
}

interface ParametersProps {
  template: Template;
  values: Values;
  errors: Refusal[];
  onChange: (changes: Values) => void;
}

function Parameters({ template, values, errors, onChange }: ParametersProps) {
  const properties = propertiesOf(template);
  const plain = Object.keys(properties).filter((name) => !APART.includes(name));
  const [hosted] = useState(Array.isArray(values.models) && values.models.length > 0);
  function form(names: string[]) {
    const pick = (from: Values) => names.map((name) => [name, from[name]] as const);
    return (
      <SchemaForm
        schema={schemaOf(properties, names)}
        value={Object.fromEntries(pick(values).filter(([name]) => name in values))}
        onChange={(next) => onChange(Object.fromEntries(pick(next as Values)))}
        errors={errors}
        pointer="/parameters"
      />
    );
  }
  const field = <Value,>(name: string, empty: Value) => ({
    value: (values[name] as Value | undefined) ?? empty,
    errors: errorsAt(errors, `/parameters/${name}`),
    onChange: (value: Value) => onChange({ [name]: value }),
  });
  return (
    <div className="stack parameters">
      <Section title="How it decides">
        {"tiers" in properties && (
          <TextField
            label="Tiers"
            hint="How many reviewers each tier has, in order, such as 3, 2, 1."
            {...field("tiers", [properties.tiers?.default].flat().join(", "))}
          />
        )}
        {form(plain)}
      </Section>
      <Section title="Who reviews">
        {form(["eligibility"])}
        {values.eligibility === "organization_members" && (
          <OrganizationSelect
            label="Organization"
            none="Choose one"
            {...field("organization_id", "")}
          />
        )}
        {values.eligibility === "named_users" && (
          <UserList label="Named users" {...field<string[]>("user_ids", [])} />
        )}
        {"senior_user_ids" in properties && (
          <UserList
            label="Senior reviewers (optional)"
            hint="If any are named, only they may sit on the last review."
            {...field<string[]>("senior_user_ids", [])}
          />
        )}
        <details open={hosted}>
          <summary>Use hosted models in place of people</summary>
          {form(["models"])}
        </details>
      </Section>
    </div>
  );
}
