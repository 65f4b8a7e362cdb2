// Named values: JSON, YAML, environment files, headers, query strings, XML, forms and code.
import { type Finding, isAt, matchAt, matchesOf, regex, type Rule, trimEnd } from "../finding.js";
import { isEveryday } from "../words/lexicon.js";
import { type Field, fieldsNamed, labelFor } from "./field-names.js";

const SEPARATOR = [
  // A YAML block, whose value is on the next line
  String.raw`: [|>]-?\r?\n[ ]{1,20}`,
  String.raw`[ \t]{0,20}(?::=|=>|={1,3}|:(?!:|//))(?:\*\* )?[ \t]{0,20}`,
  // <password>x, and <entry key="db.password">x</entry>
  String.raw`>(?<=<[\w-]{1,80}>)|>(?<=(?:name|key)="[\w.-]{1,80}">)(?=[^\s<]{1,200}</)`,
  // define("password", x), and setPassword("x")
  String.raw`,(?<=\(["'][\w-]{1,80}["'],) ?|\((?=["'])(?<=\b(?:set|with)\w{1,40}\()`,
  // The name and the value as two properties: name="password" value="x"
  String.raw`(?:,| \{)?\s{1,40}["']?(?:[Vv]alue|default)["']? ?[:=] ?`,
  // A fallback: env.PASSWORD || "x"
  String.raw` (?:\|\||\?\?) (?=["'])`,
].join("|");
const NAME = regex("g")`
  (?<![\w-])(?!(?<=\.)(?:org|team):\d)(?<name>[\w-]{1,80}(?: (?:[Nn]ame|ID|[Ii]d|[Kk]ey|[Nn]umber|[Cc]ode))?)
  (?:\\?["']\]?|\*\*)?(?<separator>${SEPARATOR})`;
const QUOTED = /(\\?["'`]|“)(?<value>(?:(?!\1)(?:\\.|[^\n”])){0,4000})(?:\1|”)/y;
// A password may hold a `<`, so only a tag or a type's argument ends a value.
const MARKUP = String.raw`\]\(|<(?:[/A-Z&]|[\w:-]{1,40}>|string\b)`;
// A long value is judged by its beginning, which bounds the work for each name.
const BARE_LENGTH = 128;
const BARE = regex("y")`(?!<)(?:(?!${MARKUP})[^\s"'\x60]){1,${String(BARE_LENGTH)}}`;
const REST_OF_VALUE = /(?:\.?[^\s"'`<&;,.)\\]){0,8000}/y;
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

/** Whether an unquoted value is assigned as a setting is, so that even a plain word is the value. */
function isSetting(text: string, name: RegExpExecArray, value: string, end: number): boolean {
  const { name: words = "", separator = "" } = name.groups ?? {};
  if (/[.(/]/.test(value)) return false;
  if (separator === ">") return true;
  const isConstant = words === words.toUpperCase();
  if (separator === "=" && (isConstant || isAt(text, name.index, IN_QUERY))) return true;
  if (!isAt(text, end, ENDS_LINE)) return false;
  // A form's label, or a chart's setting.
  if (
    separator === ": " &&
    /^(?:[a-z]+)?Password$/.test(words) &&
    /^[a-z]{4,}(?:[A-Z][a-z]+)?$/.test(value)
  ) {
    return !/pass|pwd|hash/i.test(value) && !isEveryday(value) && !/(?:ed|ing)$/.test(value);
  }
  // Code passes a password on under a like name, and prose describes it after a colon.
  const isOwnValue =
    !/password|pwd|^[A-Z_]+$/.test(value) &&
    (separator.includes("=") ? !isEveryday(value) : value.includes("_"));
  return (isConstant && words.length >= 6) || (/^passw(?:or)?d$/i.test(words) && isOwnValue);
}

function valueOf(text: string, name: RegExpExecArray, fields: Field[]): Finding | undefined {
  const offset = name.index + name[0].length;
  const quoted = matchAt(text, offset, QUOTED);
  const start = offset + (quoted?.[1]?.length ?? 0);
  const value = quoted?.groups?.value ?? bareValue(text, start, name, fields);
  const end = start + value.length;
  const label = labelFor(fields, value, quoted !== null || isSetting(text, name, value, end));
  if (!label) return undefined;
  const rest = value.length > BARE_LENGTH - 4 ? matchAt(text, end, REST_OF_VALUE)?.[0] : "";
  return { start, end: end + (rest?.length ?? 0), label };
}

export function fields(text: string): Finding[] {
  const findings: Finding[] = [];
  const kindsByName = new Map<string, Field[]>();
  for (const name of matchesOf(text, NAME)) {
    // A name inside the last value is part of that value.
    if (name.index < (findings.at(-1)?.end ?? 0)) continue;
    const words = name.groups?.name ?? "";
    const kinds = kindsByName.get(words) ?? fieldsNamed(words);
    kindsByName.set(words, kinds);
    const finding = kinds.length > 0 && valueOf(text, name, kinds);
    if (finding) findings.push(finding);
  }
  return findings;
}

/** A whole string that is the value of a JSON property. */
export function valueUnderKey(key = ""): Rule {
  const kinds = fieldsNamed(key);
  return (text) => {
    const value = text.trim();
    const label = kinds.length > 0 && labelFor(kinds, value, true);
    const start = text.length - text.trimStart().length;
    return label ? [{ start, end: start + value.length, label }] : [];
  };
}
