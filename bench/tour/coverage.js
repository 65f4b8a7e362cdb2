/** All that a tour must time, as the product itself lists it. */
import { readFileSync } from "node:fs";
import { buildSchema } from "graphql";
import { empanel } from "./cli.js";
import { mcpRequest, routesOf } from "./http.js";

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");

/** Subscriptions have scenarios of their own. */
function rootFields() {
  const schema = buildSchema(read("schemas/api.graphql"));
  return [schema.getQueryType(), schema.getMutationType()].flatMap((type) =>
    Object.keys(type.getFields()),
  );
}

async function commandsUnder(words) {
  const [, listed] = (await empanel([...words, "--help"])).split("\nCommands:\n");
  if (!listed) return [words.join(" ")];
  const commands = [];
  for (const [, name] of listed.split("\n\n")[0].matchAll(/^ {2}([\w-]+)/gm)) {
    if (name !== "help") commands.push(...(await commandsUnder([...words, name])));
  }
  return commands;
}

const pages = () => Array.from(read("web/routes.tsx").matchAll(/^ +"(\/.*?)":/gm), ([, at]) => at);

export async function everyCall(world) {
  const surfaces = {
    GraphQL: rootFields(),
    REST: await routesOf(world),
    MCP: (await mcpRequest(world, "tools/list")).tools.map(({ name }) => name),
    CLI: await commandsUnder([]),
    Console: pages(),
  };
  return Object.entries(surfaces).flatMap(([surface, calls]) => {
    if (calls.length < 2) throw new Error(`The list of ${surface} calls could not be read.`);
    return calls.map((call) => `${surface} ${call}`);
  });
}

/** A call may be timed in several ways, each named in brackets after it. */
export function untimed(calls, names) {
  const timed = new Set(names.map((name) => name.replace(/ \(.*\)$/, "")));
  return calls.filter((call) => !timed.has(call));
}
