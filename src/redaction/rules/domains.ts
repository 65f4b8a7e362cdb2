// Hosts and links that point at a customer. Links to public documentation stay.
import {
  type Finding,
  isAt,
  matchesOf,
  type Range,
  rangeOf,
  regex,
  type Rule,
  setOf,
} from "../finding.js";
import { isEveryday, isMadeOfWords, isTechnical } from "../words/lexicon.js";
import { parse } from "../words/packaged.js";
import { isPublicHost } from "../words/public-hosts.js";
import { URL_REST } from "./secrets.js";

const LABEL = String.raw`[a-z\d\u00e0-\u024f_][\w\u00e0-\u024f-]{0,62}`;
const LINK = regex("gi")`
  (?:(?<scheme>\b(?:https?|wss?)://)|(?<![\w\u00e0-\u024f@$-]|\w[./\\]))
  (?<host>(?:${LABEL}\.){1,8}(?:xn--[a-z\d]{2,24}|[a-z]{2,24}))(?![\w-]|\.\w)
  (?<rest>(?::\d{1,5})?(?:/${URL_REST})?)`;

/** Endings that are seldom a file's extension or a property's name. */
const PLAIN_SUFFIXES = setOf(`
  com net org edu gov io co biz xyz eu uk de fr es nl dk se fi ch cz sk hu ro ru ua gr pt br mx ar ca
  au nz jp kr cn tw hk sg za ie tv tr il ae ng ke vn ph lt lv ee si hr bg
`);
/** Endings that are both. A host with one must not read as code. */
const SHARED_SUFFIXES = setOf(`
  ai app dev shop store tech cloud online site studio agency blog us me in it at be no pl info health
  design digital academy club finance pro fm gg ly internal corp lan
`);
const RECEIVERS = setOf(`
  this self window document console process req res ctx config options opts props state user data env
  app module exports logger log system java android com org import meta settings item event err error
`);
const AFTER_DOMAIN_CUE =
  /(?<=\b(?:domain|subdomain|site|website|host|hostname|cname|dns|apex|url)\b[^\n.]{0,16})/iy;
const AFTER_DOMAIN = /(?<=domain(?: is|:)? )/iy;
const DOCUMENTATION =
  /^(?:docs?|developers?|learn|wiki)\.[^/]+\/.|\/(?:docs?|documentation|manual|reference|guides?|rfc\d*)(?:[/#]|$)/i;

const AFTER_DOCUMENTATION_CUE =
  /(?<=(?<!\b(?:our|my) )\b(?:docs|documentation|guide|spec|specification|tutorial|manual|changelog)(?: at| here)?[:\] (]{1,3})/iy;

const isUnder = (host: string, domains: string[]) =>
  domains.some((domain) => host === domain || host.endsWith(`.${domain}`));

/** Whether a dotted name with no scheme is a host, and not `main.py` or `user.name`. */
function isBareHost(name: string, text: string, start: number): boolean {
  const host = name.toLowerCase();
  const labels = host.split(".");
  const [first = "", last = ""] = [labels[0], labels.at(-1)];
  if (isAt(text, start + name.length, /\(|\s?=[^=]/y)) return false;
  // "It failed.It did" and `System.Net` are not hosts.
  if (/\.[A-Z][a-z]+$/.test(name)) return false;
  if (/^(?:this|self|config|process|options)$/.test(first) && last.length === 2) return false;
  if (PLAIN_SUFFIXES.has(last))
    return labels.length > 2 || last === "com" || (first.length > 1 && !RECEIVERS.has(first));

  const { isIcann, isPrivate } = parse(host, { allowPrivateDomains: true });
  if (
    isPrivate ||
    (first === "www" && isIcann) ||
    /\.(?:com?|org|net|ac|gov)\.[a-z]{2}$/.test(host)
  )
    return true;
  if (/^(?:py|md|rs|sh|zip|mov|ps|so|cc|tf|id|name|map|java)$/.test(last)) return false;
  if (RECEIVERS.has(first) && (first !== "app" || labels.length === 2)) return false;
  const isShared = SHARED_SUFFIXES.has(last);
  if (isAt(text, start, AFTER_DOMAIN_CUE))
    return (
      isShared || (isIcann === true && (!isMadeOfWords(host) || isAt(text, start, AFTER_DOMAIN)))
    );
  return (
    isShared &&
    !/[a-z][A-Z]|_|^docker/.test(name) &&
    (host.includes("-") ||
      (/^(?:ai|app|dev|shop)$/.test(last) &&
        labels.length === 2 &&
        !isEveryday(first) &&
        !isTechnical(first)) ||
      !isMadeOfWords(labels.slice(0, -1).join(".")))
  );
}

function findingFor(text: string, link: RegExpExecArray, keepDomains: string[]): Finding[] {
  const { scheme = "", host: name = "", rest = "" } = link.groups ?? {};
  const host = name.toLowerCase();
  const start = link.index + scheme.length;
  if (!scheme && !isBareHost(name, text, start)) return [];
  if (/\.(?:example|test|invalid|localhost)$/.test(host) && !scheme) return [];
  if (host.endsWith(".localhost") || isPublicHost(host) || isUnder(host, keepDomains)) return [];
  if (scheme && DOCUMENTATION.test(host + rest)) return [];
  if (scheme && rest.length > 1 && isAt(text, link.index, AFTER_DOCUMENTATION_CUE)) return [];

  // A route such as /api/v1/health is worth learning from. Any other path may name the customer.
  const isRoute = rest.length > 1 && isMadeOfWords(rest.replace(/^:\d+/, ""));
  return isRoute || scheme + rest === ""
    ? [{ start, end: start + name.length, label: "DOMAIN" }]
    : [{ ...rangeOf(link), label: "URL" }];
}

export function domains(keepDomains: string[]): Rule {
  return (text) => matchesOf(text, LINK).flatMap((link) => findingFor(text, link, keepDomains));
}

/** Where the hosts that a program keeps stand in a text. */
export function keptHosts(text: string, keepDomains: string[]): Range[] {
  if (keepDomains.length === 0) return [];
  return matchesOf(text, LINK).flatMap(({ index, groups: { scheme = "", host = "" } = {} }) =>
    isUnder(host.toLowerCase(), keepDomains)
      ? [{ start: index, end: index + scheme.length + host.length }]
      : [],
  );
}
