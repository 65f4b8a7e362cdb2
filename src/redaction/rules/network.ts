import { allOf, isAt, matching, type Range, regex } from "../finding.js";

const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
const IPV4 = regex("g")`(?<![A-Za-z\d]|\d\.)${OCTET}(?:\.${OCTET}){3}(?![A-Za-z\d]|\.\d)`;
const IPV6 = /(?<![\w:])[\da-f]{1,4}(?::{1,2}[\da-f]{1,4}){2,7}(?!\w|:[\da-f])/gi;
const MAC =
  /(?<![\w-]|[\da-f]{2}(?<!mac):)(?:[\da-f]{2}([:-])(?:[\da-f]{2}\1){4}[\da-f]{2}|[\da-f]{4}\.[\da-f]{4}\.[\da-f]{4})(?![\w-]|:[\da-f])/gi;

/** Loopback, netmasks, link-local, public resolvers and whole networks point at nobody. */
const IMPERSONAL =
  /^(?:(?:127|0|255|169\.254)\.|1\.1\.1\.1$|1\.0\.0\.1$|8\.8\.[48]\.[48]$|9\.9\.9\.9$)|\.0\.0$/;
const AFTER_VERSION_CUE =
  /(?<=(?:\b(?:version|ver|build|release|section|chrome|firmware|(?:up|down)graded? (?:to|from(?: [\d.]{7,15} to)?)|oracle|sdk|oid)[ :="-]{1,3}|[A-Za-z][/@](?=\d+\.\d\.)))/iy;

const isIpv4 = (value: string, text: string, { start }: Range) =>
  !IMPERSONAL.test(value) && !isAt(text, start, AFTER_VERSION_CUE);

const isIpv6 = (value: string) =>
  value.includes("::")
    ? /\d/.test(value) && value.length > 8
    : value.split(":").length === 8 && value.length > 23;

export const networkAddresses = allOf(
  matching("IP", IPV4, isIpv4),
  matching("IP", IPV6, isIpv6),
  matching("MAC", MAC),
);
