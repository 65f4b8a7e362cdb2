import { Temporal } from "temporal-polyfill";

export interface Calendar {
  timeZone: string;
  /** 1 is Monday and 7 is Sunday. There is at least one. */
  workingDays: number[];
  /** YYYY-MM-DD */
  holidays: string[];
}

const zoned = (instant: Date, timeZone: string): Temporal.ZonedDateTime =>
  Temporal.Instant.fromEpochMilliseconds(instant.getTime()).toZonedDateTimeISO(timeZone);

/** YYYY-MM-DD */
export const localDay = (instant: Date, { timeZone }: Calendar): string =>
  zoned(instant, timeZone).toPlainDate().toString();

export function isTimeZone(name: string): boolean {
  try {
    // Temporal also takes an offset, or a whole date and time. Neither is a name.
    const { timeZoneId } = zoned(new Date(0), name);
    return /^[a-z]/i.test(name) && timeZoneId.toLowerCase() === name.toLowerCase();
  } catch {
    return false;
  }
}

/** The same local time, so many working days later. On a day off, the clock starts with the next working day. */
export function afterWorkingDays(start: Date, days: number, calendar: Calendar): Date {
  const holidays = new Set(calendar.holidays);
  const isWorking = (day: Temporal.PlainDate) =>
    calendar.workingDays.includes(day.dayOfWeek) && !holidays.has(day.toString());

  const local = zoned(start, calendar.timeZone);
  let day = local.toPlainDate();
  const startsAtOnce = isWorking(day);
  for (let left = startsAtOnce ? days : days + 1; left > 0;) {
    day = day.add({ days: 1 });
    if (isWorking(day)) left--;
  }
  const plainTime = startsAtOnce ? local.toPlainTime() : undefined;
  return new Date(
    day.toZonedDateTime({ timeZone: calendar.timeZone, plainTime }).epochMilliseconds,
  );
}
