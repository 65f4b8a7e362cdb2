import * as formats from "@hyperjump/json-schema-formats";
import idn from "idn-hostname";

interface Format {
  test: (text: string) => boolean;
  example: string;
  /** Steps for each character, where that is more than one pass of a pattern. */
  cost?: number;
}

// The library's own IDN checks log the text they refuse, and its idn-email pattern backtracks
// without bound, so those are put together here from its other parts.
function isIdnHostname(text: string): boolean {
  if (text.length > 1024 || /[.\uFF0E\u3002\uFF61]$/.test(text)) return false;
  try {
    return idn.isIdnHostname(text);
  } catch {
    return false;
  }
}

function isIdnEmail(text: string): boolean {
  const domain = text.slice(text.lastIndexOf("@") + 1);
  return (
    formats.isEmail(text.replace(/\P{ASCII}/gu, "a")) &&
    (domain.endsWith("]") || isIdnHostname(domain))
  );
}

/** RFC 3339 allows a 60th second in the last minute of a UTC day. */
function isTime(text: string): boolean {
  if (text.slice(5, 8) !== ":60") return formats.isTime(text);
  const earlier = `${text.slice(0, 5)}:59${text.slice(8)}`;
  if (!formats.isTime(earlier)) return false;
  return new Date(`2000-01-01T${earlier.toUpperCase()}`).toISOString().includes("T23:59:");
}

const isDateTime = (text: string): boolean =>
  formats.isDate(text.slice(0, 10)) && /^t$/i.test(text.charAt(10)) && isTime(text.slice(11));

const isHostname = (text: string): boolean => formats.isHostname(text) && isIdnHostname(text);

/** Every format that draft 2020-12 defines. */
export const FORMATS: Readonly<Record<string, Format>> = {
  "date-time": { test: isDateTime, example: "2030-01-31T09:30:00Z" },
  date: { test: formats.isDate, example: "2030-01-31" },
  time: { test: isTime, example: "09:30:00Z" },
  duration: { test: formats.isDuration, example: "P1DT12H" },
  email: { test: formats.isEmail, example: "ada@example.com" },
  "idn-email": { test: isIdnEmail, example: "zoë@example.com", cost: 8 },
  hostname: { test: isHostname, example: "example.com", cost: 8 },
  "idn-hostname": { test: isIdnHostname, example: "bücher.example", cost: 8 },
  ipv4: { test: formats.isIPv4, example: "192.0.2.1" },
  ipv6: { test: formats.isIPv6, example: "2001:db8::1" },
  uri: { test: formats.isUri, example: "https://example.com/page" },
  "uri-reference": { test: formats.isUriReference, example: "../page" },
  iri: { test: formats.isIri, example: "https://example.com/café" },
  "iri-reference": { test: formats.isIriReference, example: "../café" },
  uuid: { test: formats.isUuid, example: "3f2b8c1e-5a4d-4e6f-9b7a-0c1d2e3f4a5b" },
  "uri-template": { test: formats.isUriTemplate, example: "/users/{id}" },
  "json-pointer": { test: formats.isJsonPointer, example: "/items/0" },
  "relative-json-pointer": { test: formats.isRelativeJsonPointer, example: "1/name" },
  regex: { test: formats.isRegex, example: "^[a-z]+$", cost: 100 },
};
