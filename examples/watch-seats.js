// Prints a reviewer's open seats, then each new one as it opens, until Ctrl-C:
//
//   EMPANEL_TOKEN=<a reviewer's token> node examples/watch-seats.js
import { createClient, pages } from "empanel/client";

const client = createClient({
  url: process.env.EMPANEL_URL ?? "http://127.0.0.1:4000",
  token: process.env.EMPANEL_TOKEN,
});
const stop = new AbortController();
process.once("SIGINT", () => stop.abort());

// As JSON, so that a title cannot send control codes to the terminal.
const show = ({ processId, nodeId, subjectTitle }) =>
  console.log(processId, nodeId, JSON.stringify(subjectTitle));

async function showOpenSeats() {
  for await (const { nodes } of pages((after) => client.openSeats({ after }))) nodes.forEach(show);
}

// The cursor comes before the list, so a seat that opens in between is not missed.
const after = await client.eventCursor();
await showOpenSeats();

const options = { signal: stop.signal, onState: (state) => console.error(state) };
for await (const { kind, seat } of client.seatEvents({ after }, options)) {
  if (kind === "OPENED" || kind === "REOPENED") show(seat);
  if (kind === "RESYNC") await showOpenSeats();
}
