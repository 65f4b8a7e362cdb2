// Named values: JSON, YAML, environment files, headers, query strings, XML, forms and code.
import { type Finding, isAt, matchAt, matchesOf, regex, trimEnd } from "../finding.js";
import { type Field, fieldsNamed, labelFor } from "./field-names.js";

const NAME = regex("g")`
  (?<![\w-])(?<name>[\w-]{1,80}(?: (?:[Nn]ame|ID|[Ii]d|[Kk]ey|[Nn]umber|[Cc]ode))?)
  (?:\\?["']\]?|\*\*)?(?<separator>[ \t]{0,20}(?::=|=>|={1,3}|:(?!:|//))(?:\*\* )?[ \t]{0,20}|(?<=<[\w-]{1,80})>|(?<=\(["'][\w-]{1,80}["']), ?)`;
const QUOTED = /(\\?["'`]|“)(?<value>(?:(?!\1)(?:\\.|[^\n”])){0,4000})(?:\1|”)/y;
const BARE = /(?:(?!\]\()[^\s"'`<]){1,4000}/y;
const CAPITALISED_WORDS =
  /[\p{Lu}\p{Lo}][\p{L}\p{M}'’-]{0,30}(?: [\p{Lu}\p{Lo}][\p{L}\p{M}'’-]{0,30}){0,3}(?![\p{L}\d(_@]|\.\w)/uy;
const IN_QUERY = /(?<=[?&;])/y;
const ENDS_LINE = /[ \t]{0,20}(?:\r?\n|$)/y;

function bareValue(text: string, start: number, name: RegExpExecArray, fields: Field[]): string {
  const takesWords = fields.some(({ label }) => label === "NAME" || label === "COMPANY");
  const words = takesWords ? matchAt(text, start, CAPITALISED_WORDS)?.[0] : undefined;
  const raw = words ?? matchAt(text, start, BARE)?.[0] ?? "";
  // A password may hold any punctuation, so it ends only where the next pair starts.
  const stop = isAt(text, name.index, IN_QUERY)
    ? /[&;]/
    : fields[0]?.label === "PASSWORD"
      ? /[&;,]\w+[=:]/
      : /[&;,]/;
  const [value = ""] = raw.split(stop, 1);
  return trimEnd(value, value.includes("(") ? ".,;:\\" : ".,;:)]}\\");
}

function valueOf(text: string, name: RegExpExecArray): Finding[] {
  const { name: words = "", separator = "" } = name.groups ?? {};
  const fields = fieldsNamed(words);
  if (fields.length === 0) return [];

  const offset = name.index + name[0].length;
  const quoted = matchAt(text, offset, QUOTED);
  const start = offset + (quoted?.[1]?.length ?? 0);
  const value = quoted?.groups?.value ?? bareValue(text, start, name, fields);
  const end = start + value.length;
  // Where a setting or a query parameter is assigned, even a plain word is the value.
  const isSetting =
    separator === ">" ||
    (separator === "=" && (isAt(text, name.index, IN_QUERY) || words === words.toUpperCase())) ||
    (/^[A-Z_]{6,}$/.test(words) && isAt(text, end, ENDS_LINE));
  const label = labelFor(fields, value, quoted !== null || (isSetting && !/[.(/]/.test(value)));
  return label ? [{ start, end, label }] : [];
}

export function fields(text: string): Finding[] {
  const findings: Finding[] = [];
  for (const name of matchesOf(text, NAME)) {
    // A name inside the last value is part of that value.
    if (name.index >= (findings.at(-1)?.end ?? 0)) findings.push(...valueOf(text, name));
  }
  return findings;
}

/** A whole string that is the value of a JSON property. */
export function valueUnderKey(text: string, key: string | undefined): Finding[] {
  const value = text.trim();
  const label = key === undefined ? undefined : labelFor(fieldsNamed(key), value, true);
  const start = text.length - text.trimStart().length;
  return label ? [{ start, end: start + value.length, label }] : [];
}
