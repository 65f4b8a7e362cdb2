/** Writes to the operator log. Every operator's change makes both, so they are prepared SQL. */
import type { OperatorAction, OperatorActionEnding } from "./generated/prisma/client.js";
import { insertInto, type Query, statement } from "./sql.js";

const BEGIN = statement("begin_action", insertInto("OperatorAction", "$1"));
const END = statement("end_action", insertInto("OperatorActionEnding", "$1"));

export const beginAction = (query: Query, action: OperatorAction): Promise<unknown> =>
  query(BEGIN, JSON.stringify([action]));

export const endAction = (query: Query, ending: OperatorActionEnding): Promise<unknown> =>
  query(END, JSON.stringify([ending]));
