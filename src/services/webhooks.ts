/** Operators' endpoints, and the deliveries that have not arrived. */
import { randomBytes } from "node:crypto";
import { z } from "zod";
import { type Task, WebhookEvent } from "../db/generated/prisma/client.js";
import { newId } from "../db/ids.js";
import { type Delivery, WEBHOOK } from "../db/webhook-messages.js";
import { refuse } from "../engine/refusal.js";
import { action } from "./action.js";
import { type App, currentTime } from "./context.js";
import { line, reference, text, unchangedIfNull } from "./inputs.js";
import { namesRefusedAddress, REFUSED_ADDRESS } from "./outbound.js";
import { pageInput, pageOfRows } from "./pages.js";
import { useCase } from "./use-case.js";

/** Each one adds a row to every commit that it hears of. */
const MAX_ENDPOINTS = 50;
const OLD_SECRET_MS = 24 * 3_600_000;

const url = text(2000).pipe(z.url({ protocol: /^https?$/, error: "give an http or https URL" }));
const events = z
  .array(z.enum(WebhookEvent))
  .min(1, "give at least one event")
  .transform((given) => [...new Set(given)]);
const label = line(200).nullish();

const newSecret = (): string => `whsec_${randomBytes(32).toString("base64")}`;

const noSuchEndpoint = (): never =>
  refuse("NOT_FOUND", "There is no such endpoint.", "/endpointId");

/** A name is checked at each delivery instead, since what it resolves to can change. */
function checkUrl({ settings }: App, given: string): void {
  const parsed = new URL(given);
  if (parsed.username || parsed.password)
    refuse("INVALID_INPUT", "Leave credentials out of the URL: check the signature.", "/url");
  if (namesRefusedAddress(parsed, settings.webhookNetworks))
    refuse("INVALID_INPUT", REFUSED_ADDRESS, "/url");
}

export const createEndpoint = action(
  "createWebhookEndpoint",
  "operate",
  z.object({ url, events: events.nullish(), label }),
  async (context, input) => {
    checkUrl(context, input.url);
    const endpoints = context.store.prisma.webhookEndpoint;
    if ((await endpoints.count()) >= MAX_ENDPOINTS)
      refuse("INVALID_INPUT", `There can be at most ${MAX_ENDPOINTS} endpoints. Delete one first.`);
    return endpoints.create({
      data: {
        ...input,
        id: newId("whe"),
        events: input.events ?? Object.values(WebhookEvent),
        secret: newSecret(),
        createdAt: currentTime(context),
      },
    });
  },
);

export const updateEndpoint = action(
  "updateWebhookEndpoint",
  "operate",
  z.object({
    endpointId: reference,
    url: unchangedIfNull(url),
    events: unchangedIfNull(events),
    label,
  }),
  async (context, { endpointId: id, ...data }) => {
    if (data.url) checkUrl(context, data.url);
    await context.store.prisma.webhookEndpoint.updateMany({ where: { id }, data });
    return (await context.load.webhookEndpoint(id)) ?? noSuchEndpoint();
  },
);

const named = z.object({ endpointId: reference });

export const rotateSecret = action(
  "rotateWebhookSecret",
  "operate",
  named,
  async (context, { endpointId: id }) => {
    const { secret } = (await context.load.webhookEndpoint(id)) ?? noSuchEndpoint();
    const oldSecretUntil = new Date(context.clock.now() + OLD_SECRET_MS);
    const [rotated] = await context.store.prisma.webhookEndpoint.updateManyAndReturn({
      where: { id },
      data: { secret: newSecret(), oldSecret: secret, oldSecretUntil },
    });
    return rotated ?? noSuchEndpoint();
  },
);

const deliveriesTo = (endpointId: string | null | undefined) => ({
  kind: WEBHOOK,
  payload: endpointId == null ? undefined : { path: ["endpointId"], equals: endpointId },
});

export const deleteEndpoint = action(
  "deleteWebhookEndpoint",
  "operate",
  named,
  ({ store }, { endpointId: id }) =>
    store.transaction(async ({ prisma }) => {
      const { count } = await prisma.webhookEndpoint.deleteMany({ where: { id } });
      if (count === 0) noSuchEndpoint();
      await prisma.task.deleteMany({ where: deliveriesTo(id) });
      return id;
    }),
);

export const listEndpoints = useCase("operate", pageInput, ({ store }, input) =>
  pageOfRows(input, {}, (slice) => store.prisma.webhookEndpoint.findMany(slice)),
);

export type DeliveryView = Delivery &
  Pick<Task, "attempts" | "lastError" | "runAt"> & { id: string };

export const listDeliveries = useCase(
  "operate",
  pageInput.extend({ endpointId: reference.nullish(), failed: z.boolean().nullish() }),
  ({ store }, { endpointId, failed, ...page }) =>
    pageOfRows(page, {}, async ({ take }, before): Promise<DeliveryView[]> => {
      const runAt = failed == null ? undefined : failed ? null : { not: null };
      const tasks = await store.prisma.task.findMany({
        where: { ...deliveriesTo(endpointId), key: { lt: before }, runAt },
        orderBy: { key: "desc" },
        take,
      });
      return tasks.map((task) => ({
        ...task,
        ...(task.payload as unknown as Delivery),
        id: task.key,
      }));
    }),
);

/** Returns how many there were. Each gets a full set of attempts again. */
export const resendDeliveries = action(
  "resendWebhookDeliveries",
  "operate",
  named.extend({ deliveryIds: z.array(reference).max(1000).nullish() }),
  async (context, { endpointId, deliveryIds }) => {
    if (!(await context.load.webhookEndpoint(endpointId))) noSuchEndpoint();
    return context.store.transaction(async ({ prisma, emit }) => {
      const key = deliveryIds ? { in: deliveryIds } : undefined;
      const { count } = await prisma.task.updateMany({
        where: { ...deliveriesTo(endpointId), key, runAt: null },
        data: { runAt: currentTime(context), attempts: 0 },
      });
      if (count > 0) emit({ type: "task", kind: WEBHOOK });
      return count;
    });
  },
);
