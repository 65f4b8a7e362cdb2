/** The kinds of value that use cases take, with their limits. */
import { z } from "zod";
import type { Json } from "../engine/json.js";

const KIB = 1024;

export const text = (max: number) => z.string().max(max, `use at most ${max} characters`);

export const line = (max: number) => text(max).regex(/\S/, "it cannot be blank");

export const title = line(500);
export const prose = text(256 * KIB);

/** An id or slug to look up. Whatever its shape, the answer is "not found". */
export const reference = text(500);

export const slug = z
  .string()
  .regex(
    /^[a-z0-9][\w.-]{0,99}$/i,
    "use 1 to 100 letters, digits, dots, dashes or underscores, starting with a letter or digit",
  );

export const priority = z.int().min(-1_000_000).max(1_000_000);

export const idempotencyKey = line(200).nullish();

export const json = (maxKib: number) =>
  z.custom<Json>(
    (value) => value !== undefined && Buffer.byteLength(JSON.stringify(value)) <= maxKib * KIB,
    `give a JSON value of at most ${maxKib} KiB`,
  );

/** For an update: left out or null, it stays as it is. */
export const unchangedIfNull = <T extends z.ZodType>(type: T) =>
  type.nullish().transform((value) => value ?? undefined);

/** The filter for a column that holds when a row was retired, disabled or withdrawn. */
export const whenSet = (wanted: boolean | null | undefined) =>
  wanted == null ? undefined : wanted ? { not: null } : null;

/** The filter for a search box. LIKE's wildcards are escaped, since Prisma passes them through. */
export const containing = (search: string | null | undefined) =>
  search
    ? { contains: search.replaceAll(/[\\%_]/g, "\\$&"), mode: "insensitive" as const }
    : undefined;
