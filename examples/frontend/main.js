// A page that keeps a reviewer's open seats current. Start the server with
// EMPANEL_CORS_ORIGINS=http://localhost:5173, then:
//
//   npx vite examples/frontend
import { createCoreClient, SeatEventsDocument } from "empanel/client";

const SEATS = "{ eventCursor openSeats { nodes { subjectTitle } } }";
const form = document.querySelector("form");
const say = (text) => (document.querySelector("p").textContent = text);

/** Shows the seats, and returns the cursor that they are current to. */
async function showSeats(client) {
  const { eventCursor, openSeats } = await client.request(SEATS);
  const items = openSeats.nodes.map(({ subjectTitle }) =>
    Object.assign(document.createElement("li"), { textContent: subjectTitle }),
  );
  document.querySelector("ul").replaceChildren(...items);
  return eventCursor;
}

async function watch(client) {
  const after = await showSeats(client);
  for await (const _ of client.subscribe(SeatEventsDocument, { after }, { onState: say })) {
    await showSeats(client);
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  form.hidden = true;
  watch(createCoreClient({ url: form.url.value, token: form.token.value })).catch((error) => {
    say(error.message);
    form.hidden = false;
  });
});
