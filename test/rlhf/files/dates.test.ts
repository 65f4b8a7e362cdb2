import { expect, test } from "vitest";
import { readTime } from "../../../src/rlhf/files/dates.js";

const paris = { timeZone: "Europe/Paris" };

test.each([
  "2027-01-14T15:05:00Z",
  "2027-01-14T20:35:00.000+05:30",
  "2027-01-14 10:05:00 -0500",
  "2027-01-14 15:05:00 UTC",
  "2027-01-14 16:05",
  "2027/1/14 16:05",
  "14/01/2027 16:05",
  "14.01.2027, 16:05:00",
  "1/14/2027 4:05\u202FPM",
  "14-Jan-2027 16:05",
  "January 14th, 2027 at 4:05 pm",
  "Thu, 14 Jan 2027 15:05:00 GMT",
  String(Date.parse("2027-01-14T15:05:00Z") / 1000),
])("%s is read", (cell) => {
  expect(readTime(cell, paris)).toBe("2027-01-14T15:05:00Z");
});

test("a day starts at midnight in the zone, and the order settles which day it is", () => {
  expect(readTime("01/02/2027", { ...paris, dateOrder: "dmy" })).toBe("2027-01-31T23:00:00Z");
  expect(readTime("1/2/27 12:30 AM", { ...paris, dateOrder: "mdy" })).toBe("2027-01-01T23:30:00Z");
  expect(() => readTime("14/01/2027", { ...paris, dateOrder: "mdy" })).toThrow("does not exist");
});

test.each([
  ["01/02/2027", "--date-order"],
  ["14/01/27", "--date-order"],
  ["46401.67", "day number"],
  ["2027-10-31 02:30", "pass twice"],
  ["2027-03-28 02:30", "skip"],
  ["2027-02-30", "does not exist"],
  ["2027-01-14 16:05 +99:00", "does not exist"],
  ["2027-01-14 16:05 CST", "not a date"],
  ["2027-01-14 16:05 pm", "not a date"],
  ["yesterday", "not a date"],
])("%s is refused", (cell, why) => {
  expect(() => readTime(cell, paris)).toThrow(why);
});
