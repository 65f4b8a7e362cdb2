/** Subscribers who note each cursor that they are sent, for comparison with the log itself. */
import { randomInt } from "node:crypto";
import { createClient as createSocketClient } from "graphql-ws";
import WebSocket from "ws";
import { createClient } from "../../dist/client/client.js";
import { PROGRAM } from "./load.js";

const BACKLOG = 1500;
const isProcessEvent = ({ type }) => type === "process";

export class Subscribers {
  /** Each has the position that it began after, its cursors, and which events it is due. */
  streams = [];
  resumed = 0;
  stopping = new AbortController();

  constructor(load) {
    this.load = load;
  }

  async head() {
    return Number(await this.load.send(this.load.token, (client) => client.eventCursor()));
  }

  /** One for each instance, and two who resume on any. All use the product's own client. */
  async start() {
    const { instances, token, onlooker, campaignId } = this.load;
    const after = await this.head();
    const anywhere = () => instances[randomInt(instances.length)];
    for (const instance of instances) {
      this.follow(after, () => instance, token, "processEvents(", isProcessEvent);
    }
    const isOnlookers = ({ type, seat }) => type === "seat" && seat.campaignId === campaignId;
    this.follow(after, anywhere, onlooker, "seatEvents(", isOnlookers);
    const records = `rlhfRecordEvents(program: "${PROGRAM}", `;
    this.follow(after, anywhere, token, records, ({ type }) => type === "record");
  }

  follow(after, instanceOf, token, opening, isDue) {
    const stream = { name: opening.split("(")[0], after, cursors: [], isDue };
    this.streams.push(stream);
    const client = createClient({
      token,
      get url() {
        return instanceOf().url;
      },
    });
    const query = `subscription ($after: String) { ${opening}after: $after) { cursor } }`;
    let connections = 0;
    const onState = (state) => state === "connected" && connections++ > 0 && this.resumed++;
    const options = { signal: this.stopping.signal, onState };
    const read = async () => {
      for await (const { cursor } of client.subscribe(query, { after: `${after}` }, options)) {
        stream.cursors.push(Number(cursor));
      }
    };
    read().catch((error) => this.load.complain(error));
  }

  /** Asks for a bulky backlog, stops reading its socket during `meanwhile`, and then reads on. */
  async stall(instance, meanwhile) {
    const after = Math.max(this.streams[0].after, (await this.head()) - BACKLOG);
    const stream = { name: "a stalled subscriber", after, cursors: [], isDue: isProcessEvent };
    const client = createSocketClient({
      url: `${instance.url.replace("http", "ws")}/graphql`,
      webSocketImpl: WebSocket,
      connectionParams: { authorization: `Bearer ${this.load.token}` },
      retryAttempts: 0,
    });
    let socket;
    client.on("connected", (opened) => (socket = opened));
    const events = client.iterate({
      query: `subscription { processEvents(after: "${after}") { cursor process { subject { summary } } } }`,
    });
    const read = async () => {
      const { data, errors } = (await events.next()).value;
      if (errors) throw new Error(errors[0].message);
      stream.cursors.push(Number(data.processEvents.cursor));
    };

    await read();
    socket.pause();
    await meanwhile();
    const head = await this.head();
    socket.resume();
    while (stream.cursors.at(-1) < head) await read();
    await client.dispose();
    this.streams.push({ ...stream, upTo: stream.cursors.at(-1) });
  }
}
