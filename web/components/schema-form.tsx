/** A form for any JSON Schema. It refuses nothing: the server does, and its refusals appear beside their fields. */
import { type Schema, Validator } from "@cfworker/json-schema";
// The package's index would bring in Ajv.
import Form from "@rjsf/core/lib/components/Form.js";
import Container from "@rjsf/core/lib/components/fields/SchemaField.js";
import * as rjsf from "@rjsf/utils";
import { createContext, type ReactNode, use, useState } from "react";
import { errorsAt, type Refusal } from "../api/hooks";
import { Boundary } from "./boundary";
import { Button } from "./button";
import { Checkbox, Choice, Group, Select, TextArea, TextField } from "./fields";
import { inWords } from "./words";

const MOST_RADIO_BUTTONS = 7;
const LONGEST_LINE = 200;

interface Props {
  schema: unknown;
  value: unknown;
  onChange: (value: unknown) => void;
  errors: Refusal[];
  /** Where the value is in the mutation's input, such as `/response`. */
  pointer: string;
}

const Outcome = createContext<Pick<Props, "errors" | "pointer">>({ errors: [], pointer: "" });

// It only picks the branch of an `if`. Ajv would do, but it needs `eval`.
const validator: rjsf.ValidatorType = {
  isValid(schema, value, { $defs }) {
    try {
      return new Validator(structuredClone({ ...schema, $defs }) as Schema, "2020-12").validate(
        value,
      ).valid;
    } catch {
      return false;
    }
  },
  validateFormData: () => ({ errors: [], errorSchema: {} }),
  rawValidation: () => ({}),
};

export function SchemaForm({ schema, value, onChange, errors, pointer }: Props) {
  return (
    <Boundary
      fallback={() => (
        <JsonBox label="Response" errors={errorsAt(errors, pointer)} {...{ value, onChange }} />
      )}
    >
      <Outcome value={{ errors, pointer }}>
        <Form
          tagName="div"
          schema={schema as rjsf.RJSFSchema}
          formData={value}
          onChange={({ formData }) => onChange(formData)}
          validator={validator}
          fields={FIELDS}
          templates={TEMPLATES}
          experimental_defaultFormStateBehavior={NO_GUESSES}
        />
      </Outcome>
    </Boundary>
  );
}

// Only a schema's own `default` fills in an answer, even where just one would be accepted.
const NO_GUESSES = { constAsDefaults: "never", requiredBooleanDefault: "skip" } as const;

const pointerTo = (base: string, path: rjsf.FieldPathList) =>
  [base, ...path.map((key) => String(key).replaceAll("~", "~0").replaceAll("/", "~1"))].join("/");

/** Short values read better as words; anything else is shown as it will be sent. */
const labelOf = (value: unknown) =>
  typeof value !== "string"
    ? JSON.stringify(value)
    : /^[a-z_]+$/.test(value)
      ? inWords(value)
      : value;

function optionsOf(schema: rjsf.RJSFSchema): { value: unknown; label: string }[] | undefined {
  const { type, minimum = -Infinity, maximum = Infinity } = schema;
  const plain = (values: unknown[]) => values.map((value) => ({ value, label: labelOf(value) }));
  const branches = (schema.oneOf ?? schema.anyOf) as rjsf.RJSFSchema[] | undefined;
  if (type === "boolean")
    return [
      { value: true, label: "Yes" },
      { value: false, label: "No" },
    ];
  if (schema.enum) return plain(schema.enum);
  if (branches?.every((branch) => branch.const !== undefined)) {
    return branches.map(({ const: value, title }) => ({ value, label: title ?? labelOf(value) }));
  }
  if (type === "integer" && maximum - minimum < MOST_RADIO_BUTTONS) {
    const first = Math.ceil(minimum);
    return plain(
      Array.from({ length: Math.floor(maximum) - first + 1 }, (_, step) => first + step),
    );
  }
  return schema.const === undefined ? undefined : plain([schema.const]);
}

/** The library walks objects and lists and resolves each schema; this picks the control. */
function AnyField(props: rjsf.FieldProps) {
  const {
    formData: value,
    fieldPathId: { path },
    required,
    registry: { schemaUtils },
  } = props;
  const outcome = use(Outcome);
  const resolve = (schema: unknown, data?: unknown): rjsf.RJSFSchema =>
    rjsf.isObject(schema) && !(rjsf.RJSF_REF_CYCLE_KEY in schema)
      ? schemaUtils.retrieveSchema(schema, data)
      : {};
  const schema = resolve(props.schema, value);
  const key = path.at(-1) ?? "Response";
  const name = schema.title ?? (typeof key === "number" ? `Item ${key + 1}` : inWords(key));
  const pointer = pointerTo(outcome.pointer, path);
  const onChange = (next: unknown) => props.onChange(next, path);
  const field = {
    label: required || path.length === 0 || typeof key === "number" ? name : `${name} (optional)`,
    hint: schema.description,
    errors: errorsAt(outcome.errors, pointer),
    value,
    onChange,
  };

  const options = optionsOf(schema);
  if (options) return <OneOf {...field} options={options} optional={!required} />;
  const items = resolve(schema.items);
  const ticks = schema.uniqueItems && optionsOf(items);
  if (ticks) return <ManyOf {...field} options={ticks} />;

  const type = rjsf.getSchemaType(schema);
  if (type === "string") {
    const Text =
      schema.format || schema.pattern || (schema.maxLength ?? Infinity) <= LONGEST_LINE
        ? TextField
        : TextArea;
    return <Text {...field} value={value ?? ""} onChange={(text) => onChange(text || undefined)} />;
  }
  if (type === "number" || type === "integer") {
    const { minimum: min, maximum: max } = schema;
    return (
      <TextField
        {...field}
        {...{ min, max }}
        type="number"
        step={type === "integer" ? 1 : "any"}
        placeholder={min !== undefined && max !== undefined ? `${min} to ${max}` : undefined}
        value={value ?? ""}
        onChange={(text) => onChange(text === "" ? undefined : Number(text))}
      />
    );
  }
  const isList = type === "array" && Object.keys(items).length > 0 && !("prefixItems" in schema);
  if (!isList && !schema.properties) return <JsonBox {...field} />;

  const keys = isList ? Object.keys(value ?? []) : Object.keys(schema.properties ?? {});
  const shown = keys.flatMap((child) => errorsAt(outcome.errors, pointerTo(pointer, [child])));
  const { oneOf: _one, anyOf: _any, ...fields } = schema;
  return (
    <Group
      label={path.length > 0 ? field.label : undefined}
      hint={field.hint}
      errors={field.errors.filter((message) => !shown.includes(message))}
    >
      <Container {...props} schema={fields} />
    </Group>
  );
}

interface Control<Value = unknown> {
  label: string;
  hint?: string;
  errors: string[];
  value: Value;
  onChange: (value: unknown) => void;
}

type Options = { options: { value: unknown; label: string }[] };

function OneOf({ options, optional, ...field }: Control & Options & { optional: boolean }) {
  const chosen = options.findIndex(({ value }) => rjsf.deepEquals(value, field.value));
  const indexed = options.map(({ label }, index) => ({ value: String(index), label }));
  const none = { value: "-1", label: "No answer" };
  const control = {
    ...field,
    value: String(chosen),
    onChange: (index: string) => field.onChange(options[Number(index)]?.value),
  };
  return options.length > MOST_RADIO_BUTTONS ? (
    <Select {...control} options={[none, ...indexed]} />
  ) : (
    <Choice {...control} options={optional ? [...indexed, none] : indexed} />
  );
}

function ManyOf({
  options,
  value = [],
  onChange,
  ...group
}: Control<unknown[] | undefined> & Options) {
  return (
    <Group {...group}>
      {options.map((option) => (
        <Checkbox
          key={option.label}
          label={option.label}
          value={value.includes(option.value)}
          onChange={(ticked) =>
            onChange(
              ticked ? [...value, option.value] : value.filter((other) => other !== option.value),
            )
          }
        />
      ))}
    </Group>
  );
}

/** The last resort. Text that is not JSON stops the form from being sent. */
export function JsonBox({ value, onChange, errors, hint, label }: Control) {
  const [text, setText] = useState(() => JSON.stringify(value, null, 2) ?? "");
  const [fault, setFault] = useState("");
  return (
    <TextArea
      ref={(box) => box?.setCustomValidity(fault)}
      className="mono"
      spellCheck={false}
      label={label}
      hint={hint ?? "As JSON."}
      errors={fault ? [fault] : errors}
      value={text}
      onChange={(next) => {
        setText(next);
        try {
          onChange(next.trim() ? JSON.parse(next) : undefined);
          setFault("");
        } catch (error) {
          setFault(`This is not JSON: ${(error as Error).message}`);
        }
      }}
    />
  );
}

const FIELDS = { SchemaField: AnyField };

const Stack = ({ children }: { children: ReactNode }) => <div className="stack">{children}</div>;

const TEMPLATES = {
  FieldTemplate: ({ children }: rjsf.FieldTemplateProps) => children,
  ObjectFieldTemplate: ({ properties }: rjsf.ObjectFieldTemplateProps) => (
    <Stack>{properties.map(({ content }) => content)}</Stack>
  ),
  ArrayFieldTemplate: ({ items, canAdd, onAddClick }: rjsf.ArrayFieldTemplateProps) => (
    <Stack>
      {items}
      {canAdd && (
        <div>
          <Button onClick={onAddClick}>Add an item</Button>
        </div>
      )}
    </Stack>
  ),
  ArrayFieldItemTemplate: ({ children, index, buttonsProps }: rjsf.ArrayFieldItemTemplateProps) => (
    <div>
      {children}
      <Button variant="quiet" onClick={buttonsProps.onRemoveItem}>
        Remove item {index + 1}
      </Button>
    </div>
  ),
  ButtonTemplates: { SubmitButton: () => null },
};
