/** The header is the first line that names the columns that a draft needs, with any separator. */
import { fold, isLabel, REQUIRED_FIELDS } from "../../rlhf/files/fields.js";
import type { Link } from "../../rlhf/files/mapping.js";
import { decode, type Line } from "../text-lines.js";
import { cellsOf } from "./csv-records.js";
import { badFile, type FileReading, quoted } from "./source.js";

const DELIMITERS = [",", ";", "\t", "|"];
const MAX_HEADER_LINE = 50;

interface Header {
  names: string[];
  delimiter: string;
  links: Link[];
}

export async function findHeader(
  lines: AsyncIterator<Line>,
  reading: FileReading,
): Promise<Header> {
  const required = reading.links.filter(({ path }) => REQUIRED_FIELDS.includes(path));
  let missing = required;
  let undecodable = false;
  for (let read = 0; read < MAX_HEADER_LINE; read++) {
    const { done, value } = await lines.next();
    if (done && read === 0) throw badFile("The file is empty.");
    if (done) break;
    const text = decode(value.text ?? "");
    undecodable ||= text === null || text.includes("\0");
    for (const delimiter of DELIMITERS) {
      const names = (cellsOf(text ?? "", delimiter) ?? []).map((name) => name.trim());
      const folded = new Set(names.map(fold));
      const absent = required.filter((link) => !link.names.some((name) => folded.has(fold(name))));
      if (absent.length === 0) return { names, delimiter, links: linksFor(names, reading) };
      if (absent.length < missing.length) missing = absent;
    }
  }
  const advice = undecodable
    ? "The file is not UTF-8 text: save it as CSV in UTF-8, or pass --encoding."
    : "Add or rename them, or name the file's own columns with --mapping.";
  const wanted = quoted(missing.flatMap((link) => link.names));
  throw badFile(
    `Found no header with every column that a draft needs. Missing: ${wanted}. ${advice}`,
  );
}

function linksFor(names: string[], { links: given, mapped, note }: FileReading): Link[] {
  const labels = names
    .map((name) => ({ path: name.replace(/^labels[._]/i, "labels."), names: [name] }))
    .filter(({ path }) => !mapped && isLabel(path))
    // A header in capitals names the same label.
    .map((link) => ({ ...link, path: link.path.toLowerCase() }));
  const links = [...given, ...labels];
  const wanted = links.flatMap((link) => link.names);
  const used = new Set(wanted.map(fold));

  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(fold(name)) && used.has(fold(name))) {
      throw badFile(`The header has the column "${name}" twice. Remove or rename one.`);
    }
    seen.add(fold(name));
  }
  const unread = names.filter((name) => name !== "" && !used.has(fold(name)));
  const absent = wanted.filter((name) => !seen.has(fold(name)));
  if (unread.length > 0) note(`Columns that are not read: ${quoted(unread)}.`);
  if (mapped && absent.length > 0) note(`Mapped columns that the file lacks: ${quoted(absent)}.`);
  return links;
}
