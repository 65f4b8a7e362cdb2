import type { RefusedFragment } from "../../client/generated/graphql.js";
import { accepted } from "../answers.js";
import { connect } from "../connection.js";
import { Failure } from "../errors.js";
import { type ListOptions, printList } from "../lists.js";
import { nameOf, readText } from "../offline/input.js";
import { cite, parseJson } from "../../engine/json-source.js";
import { note, type OutputOptions, printResult } from "../output.js";

/** A document's value, and a way to cite the server's faults in it. */
export async function readDocument(file: string) {
  const { value, problems, locate } = parseJson(await readText(file));
  if (problems.length > 0) {
    const lines = problems.map((problem) => cite(nameOf(file), problem, problem.message));
    throw new Failure(lines.join("\n"), "INVALID_PROTOCOL");
  }
  const citeFault = ({ path, rule, message }: RefusedFragment): string =>
    rule
      ? cite(nameOf(file), locate({ path: path ?? "", message }), `rule ${rule}: ${message}`)
      : message;
  return { document: value, citeFault };
}

export async function publish(
  slug: string,
  file: string,
  options: OutputOptions & { title?: string },
) {
  const { client } = connect();
  const { document, citeFault } = await readDocument(file);
  const sending = client.publishProtocol({ input: { slug, title: options.title, document } });
  const { protocol } = await accepted(sending, citeFault);
  printResult(options, { protocol }, `${slug} names ${protocol.id}, ${protocol.contentHash}`);
  if (protocol.yanked)
    note("This document was yanked. `empanel protocol restore` lets it run again.");
}

export async function list(options: ListOptions & { all?: boolean }) {
  const { client } = connect();
  const current = options.all ? undefined : true;
  await printList(options, "protocols", (page) => client.reviewProtocols({ current, ...page }), {
    id: (one) => one.id,
    slug: (one) => one.slug,
    state: (one) => (one.yanked ? "yanked" : one.current ? "current" : "superseded"),
    title: (one) => one.title,
  });
}

export async function yank(protocol: string, options: OutputOptions) {
  const result = await accepted(connect().client.yankProtocol({ protocol }));
  printResult(options, result, `Yanked ${result.protocol.id}. Reviews that have started run on.`);
}

export async function restore(protocol: string, options: OutputOptions) {
  const result = await accepted(connect().client.restoreProtocol({ protocol }));
  printResult(options, result, `Restored ${result.protocol.id}.`);
}
