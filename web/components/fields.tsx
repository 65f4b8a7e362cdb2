/** Controlled fields: `onChange` gets the value, and `errors` come from `errorsAt`. */
import { type ComponentProps, type ReactNode, useId } from "react";
import { inWords } from "./words";

interface Labelled {
  label: ReactNode;
  hint?: ReactNode;
  errors?: string[];
}

type Control<Tag extends "input" | "textarea" | "select", Value> = Labelled &
  Omit<ComponentProps<Tag>, "value" | "onChange"> & {
    value: Value;
    onChange: (value: Value) => void;
  };

/** A bare string is labelled in words. */
type Option<Value> = (Value & string) | { value: Value; label: string };

const spelledOut = <Value,>(option: Option<Value>) =>
  typeof option === "string" ? { value: option, label: inWords(option) } : option;

const describedBy = (id: string, { hint, errors }: Omit<Labelled, "label">) => ({
  "aria-describedby": hint || errors?.length ? `${id}-notes` : undefined,
  "aria-invalid": errors?.length ? true : undefined,
});

function Notes({ id, hint, errors = [] }: Omit<Labelled, "label"> & { id: string }) {
  if (!hint && errors.length === 0) return null;
  return (
    <div id={`${id}-notes`}>
      {hint && <p className="hint">{hint}</p>}
      {errors.map((message) => (
        <p key={message} className="field-error">
          {message}
        </p>
      ))}
    </div>
  );
}

type Wiring = { id: string } & ReturnType<typeof describedBy>;

/** For any other control: `<Field label="Files">{(wiring) => <input type="file" {...wiring} />}</Field>` */
export function Field({
  label,
  children,
  ...notes
}: Labelled & { children: (wiring: Wiring) => ReactNode }) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, ...describedBy(id, notes) })}
      <Notes id={id} {...notes} />
    </div>
  );
}

export const TextField = ({ label, hint, errors, onChange, ...rest }: Control<"input", string>) => (
  <Field {...{ label, hint, errors }}>
    {(wiring) => <input {...wiring} {...rest} onChange={({ target }) => onChange(target.value)} />}
  </Field>
);

export const TextArea = ({
  label,
  hint,
  errors,
  onChange,
  ...rest
}: Control<"textarea", string>) => (
  <Field {...{ label, hint, errors }}>
    {(wiring) => (
      <textarea rows={4} {...wiring} {...rest} onChange={({ target }) => onChange(target.value)} />
    )}
  </Field>
);

export function Select<Value extends string>({
  label,
  hint,
  errors,
  options,
  onChange,
  ...rest
}: Control<"select", Value> & { options: readonly Option<NoInfer<Value>>[] }) {
  return (
    <Field {...{ label, hint, errors }}>
      {(wiring) => (
        <select {...wiring} {...rest} onChange={({ target }) => onChange(target.value as Value)}>
          {options.map(spelledOut<Value>).map(({ value, label }) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function Checkbox({
  label,
  hint,
  errors,
  value,
  onChange,
  ...rest
}: Control<"input", boolean>) {
  const id = useId();
  return (
    <div className="field">
      <label className="checkbox">
        <input
          type="checkbox"
          checked={value}
          onChange={({ target }) => onChange(target.checked)}
          {...describedBy(id, { hint, errors })}
          {...rest}
        />
        <span>{label}</span>
      </label>
      <Notes {...{ id, hint, errors }} />
    </div>
  );
}

interface ChoiceProps<Value> extends Labelled {
  options: readonly Option<NoInfer<Value>>[];
  value: Value | undefined;
  onChange: (value: Value) => void;
}

/** Radio buttons, side by side. */
export function Choice<Value>({ label, options, value, onChange, ...notes }: ChoiceProps<Value>) {
  const id = useId();
  return (
    <div className="field" role="radiogroup" aria-labelledby={id} {...describedBy(id, notes)}>
      <span id={id} className="label">
        {label}
      </span>
      <div className="choices">
        {options.map(spelledOut<Value>).map((option, index) => (
          <label key={index}>
            <input
              type="radio"
              name={id}
              checked={option.value === value}
              onChange={() => onChange(option.value)}
            />
            {option.label}
          </label>
        ))}
      </div>
      <Notes id={id} {...notes} />
    </div>
  );
}

export function Form({
  onSubmit,
  ...rest
}: Omit<ComponentProps<"form">, "onSubmit"> & { onSubmit: () => unknown }) {
  return (
    <form
      className="stack"
      {...rest}
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        onSubmit();
      }}
    />
  );
}

/** Fields that belong together, with the errors that are about them all. */
export function Group({ label, children, ...notes }: Partial<Labelled> & { children: ReactNode }) {
  const id = useId();
  const content = (
    <div className="stack tight">
      {children}
      <Notes id={id} {...notes} />
    </div>
  );
  if (!label) return content;
  return (
    <fieldset className="group" aria-describedby={describedBy(id, notes)["aria-describedby"]}>
      <legend>{label}</legend>
      {content}
    </fieldset>
  );
}
