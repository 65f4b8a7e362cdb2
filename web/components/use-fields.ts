import { useState } from "react";
import { errorsAt, type Refusal } from "../api/hooks";

/** A short form's values. `field("slug")` gives a control its value, its setter and its refusals. */
export function useFields<Values extends object>(initial: Values, errors: Refusal[]) {
  const [values, setValues] = useState(initial);
  const field = <Name extends keyof Values & string>(name: Name) => ({
    value: values[name],
    errors: errorsAt(errors, `/${name}`),
    onChange: (value: Values[Name]) => setValues({ ...values, [name]: value }),
  });
  return { values, field, except: Object.keys(initial).map((name) => `/${name}`) };
}
