import { expect, test } from "vitest";
import { afterWorkingDays, isTimeZone, localDay } from "../../src/rlhf/calendar.js";

const UTC = { timeZone: "UTC", workingDays: [1, 2, 3, 4, 5], holidays: [] };
const NEW_YORK = { timeZone: "America/New_York" };
const EVERY_DAY = { workingDays: [1, 2, 3, 4, 5, 6, 7] };

// 7 January 2030 is a Monday. New York's clocks change on 10 March and 3 November.
test.each([
  ["midweek", "2030-01-07T15:30Z", 2, {}, "2030-01-09T15:30Z"],
  ["over a weekend", "2030-01-11T15:30Z", 2, {}, "2030-01-15T15:30Z"],
  ["from a Saturday", "2030-01-12T15:30Z", 2, {}, "2030-01-16T00:00Z"],
  ["over a holiday", "2030-01-07T15:30Z", 2, { holidays: ["2030-01-08"] }, "2030-01-10T15:30Z"],
  ["from a holiday", "2030-01-11T15:30Z", 3, { holidays: ["2030-01-11"] }, "2030-01-17T00:00Z"],
  [
    "with Friday and Saturday off",
    "2030-01-10T12:00Z",
    2,
    { workingDays: [7, 1, 2, 3, 4] },
    "2030-01-14T12:00Z",
  ],
  ["when it is still Friday there", "2030-01-12T02:00Z", 2, NEW_YORK, "2030-01-15T21:00-05:00"],
  [
    "when it is already Saturday there",
    "2030-01-11T20:00Z",
    2,
    { timeZone: "Asia/Kolkata" },
    "2030-01-16T00:00+05:30",
  ],
  ["into summer time", "2030-03-08T10:00-05:00", 2, NEW_YORK, "2030-03-12T10:00-04:00"],
  ["out of summer time", "2030-11-01T10:00-04:00", 2, NEW_YORK, "2030-11-05T10:00-05:00"],
  [
    "to an hour that is skipped",
    "2030-03-09T02:30-05:00",
    1,
    { ...NEW_YORK, ...EVERY_DAY },
    "2030-03-10T03:30-04:00",
  ],
  [
    "to an hour that comes twice",
    "2030-11-02T01:30-04:00",
    1,
    { ...NEW_YORK, ...EVERY_DAY },
    "2030-11-03T01:30-04:00",
  ],
])("a deadline %s", (_, start, days, calendar, due) => {
  expect(afterWorkingDays(new Date(start), days, { ...UTC, ...calendar })).toEqual(new Date(due));
});

test("a day is the program's own", () => {
  expect(localDay(new Date("2030-01-12T02:00Z"), { ...UTC, ...NEW_YORK })).toBe("2030-01-11");
});

test("a zone is an IANA name", () => {
  const names = ["UTC", "Europe/Berlin", "Europe/Nowhere", "+02:00", "2030-01-07T09:00Z", ""];
  expect(names.filter(isTimeZone)).toEqual(["UTC", "Europe/Berlin"]);
});
