/** Dates as helpdesks and spreadsheets spell them. One that has two readings is refused. */
import { Temporal } from "temporal-polyfill";
import { unreadable } from "./unreadable.js";

export const DATE_ORDERS = ["dmy", "mdy"] as const;

export interface DateRules {
  dateOrder?: (typeof DATE_ORDERS)[number];
  timeZone: string;
}

const MONTHS =
  "january february march april may june july august september october november december".split(
    " ",
  );
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /;
const TIME =
  /(?:t|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)? ?(am|pm)? ?(z|utc|gmt)? ?([+-]\d\d(?::?\d\d)?)?$/;
const NOT_A_DATE = "is not a date that can be read. Write it as 2027-01-31 14:30 +01:00";

export function isTimeZone(name: string): boolean {
  try {
    Temporal.Instant.fromEpochMilliseconds(0).toZonedDateTimeISO(name);
    return true;
  } catch {
    return false;
  }
}

/** The instant in RFC 3339, in UTC, so that every spelling of it makes the same draft. */
export function readTime(cell: string, rules: DateRules): string {
  if (cell.length > 80) unreadable(NOT_A_DATE);
  const text = cell.normalize("NFKC").trim().toLowerCase().replace(/\s+/g, " ");
  if (/^1\d{9}(\d{3})?$/.test(text)) {
    return Temporal.Instant.fromEpochMilliseconds(Number(text.padEnd(13, "0"))).toString();
  }
  if (/^\d{5}([.,]\d+)?$/.test(text)) {
    unreadable(
      "is a spreadsheet's day number, which may count from 1900 or 1904. Format the column as a date",
    );
  }
  const time = TIME.exec(text);
  const [, hour = "0", minute = "0", second = "0", fraction = "", half, utc, offset] = time ?? [];
  const [year, month, day] = readDay(text.slice(0, time?.index).replace(WEEKDAY, ""), rules);
  if (half && Number(hour) > 12) unreadable(NOT_A_DATE);
  const fields = {
    year,
    month,
    day,
    hour: half ? (Number(hour) % 12) + (half === "pm" ? 12 : 0) : Number(hour),
    minute: Number(minute),
    second: Number(second),
    millisecond: Number(fraction.padEnd(3, "0").slice(0, 3)),
  };
  const local = attempt(() => Temporal.PlainDateTime.from(fields, { overflow: "reject" }));
  const zone = offset ?? (utc ? "UTC" : rules.timeZone);
  if (!local || !isTimeZone(zone)) unreadable("is a date or time that does not exist");
  const zoned =
    attempt(() =>
      local.toZonedDateTime(zone, { disambiguation: time ? "reject" : "compatible" }),
    ) ?? unreadable(`is a time that clocks in ${zone} skip or pass twice. Add its offset`);
  return zoned.toInstant().toString();
}

function readDay(text: string, { dateOrder }: DateRules): [number, number, number] {
  const parts = text.replace(/(?<=\d)(st|nd|rd|th)\b/, "").split(/[-/., ]+/);
  const [first = "", second = "", third = ""] = parts;
  if (parts.length !== 3 || !/^\d+$/.test(third)) unreadable(NOT_A_DATE);
  if (/^\d{4}$/.test(first)) return [Number(first), monthOf(second), dayOf(third)];
  if (third.length !== 4 && third.length !== 2) unreadable(NOT_A_DATE);
  if (third.length === 2 && !dateOrder) ambiguous("it has a year of two digits");

  const year = Number(third.padStart(4, "20"));
  const dayFirst = isDayFirst(Number(first), Number(second), dateOrder);
  return dayFirst ? [year, monthOf(second), dayOf(first)] : [year, monthOf(first), dayOf(second)];
}

/** A month's name arrives here as NaN. */
function isDayFirst(first: number, second: number, order: DateRules["dateOrder"]): boolean {
  if (Number.isNaN(first) || Number.isNaN(second)) return Number.isNaN(second);
  if (order) return order === "dmy";
  if (first <= 12 && second <= 12 && first !== second) ambiguous("day or month could come first");
  return first > 12;
}

const ambiguous = (why: string): never =>
  unreadable(`is an ambiguous date: ${why}. Pass --date-order dmy or --date-order mdy`);

const dayOf = (text: string): number =>
  /^\d\d?$/.test(text) ? Number(text) : unreadable(NOT_A_DATE);

const monthOf = (text: string): number =>
  /^[a-z]{3,}$/.test(text)
    ? MONTHS.findIndex((name) => name.startsWith(text)) + 1 || unreadable(NOT_A_DATE)
    : dayOf(text);

function attempt<Value>(make: () => Value): Value | undefined {
  try {
    return make();
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
