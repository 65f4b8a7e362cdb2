/** Posts to an address that someone typed, without letting it reach into the server's network. */
import { lookup } from "node:dns";
import http, { type OutgoingHttpHeaders } from "node:http";
import https from "node:https";
import { isIP, type LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";

const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");

/** Whether an address is public, or in one of the networks, which are in CIDR form. */
export function isAllowedAddress(text: string, networks: string[]): boolean {
  const address = ipaddr.parse(text);
  const within = (network: ReturnType<typeof ipaddr.parseCIDR>) =>
    address.kind() === network[0].kind() && address.match(network);
  // To the library, all IPv6 space that has no name is unicast, `::127.0.0.1` included.
  const isPublic =
    address.range() === "unicast" && (address.kind() === "ipv4" || within(GLOBAL_IPV6));
  return isPublic || networks.some((network) => within(ipaddr.parseCIDR(network)));
}

/** Whether a URL's host is itself a refused address. Node connects to those with no look-up. */
export function namesRefusedAddress({ hostname }: URL, networks: string[]): boolean {
  const host = hostname.replace(/^\[(.*)\]$/, "$1");
  return isIP(host) !== 0 && !isAllowedAddress(host, networks);
}

export const REFUSED_ADDRESS =
  "The address is not public, and EMPANEL_WEBHOOK_NETWORKS does not allow it.";

export class RefusedAddress extends Error {}

/** The socket gets only addresses that were checked, so a name cannot change its answer between. */
const guardedLookup =
  (networks: string[]): LookupFunction =>
  (hostname, options, callback) =>
    lookup(hostname, { ...options, all: true }, (error, found) => {
      if (error) return callback(error, []);
      const allowed = found.filter(({ address }) => isAllowedAddress(address, networks));
      if (!allowed[0]) callback(new RefusedAddress(), []);
      else if (options.all) callback(null, allowed);
      else callback(null, allowed[0].address, allowed[0].family);
    });

interface Post {
  headers: OutgoingHttpHeaders;
  body: string;
  networks: string[];
  signal: AbortSignal;
}

/** Resolves to the status. It follows no redirect, and never reads the response's body. */
export function post(url: URL, { headers, body, networks, signal }: Post): Promise<number> {
  if (namesRefusedAddress(url, networks)) return Promise.reject(new RefusedAddress());
  // No shared agent: a socket that something else left open was never checked.
  const options = {
    method: "POST",
    headers,
    signal,
    agent: false,
    lookup: guardedLookup(networks),
  };
  return new Promise((resolve, reject) => {
    (url.protocol === "https:" ? https : http)
      .request(url, options, (response) => {
        resolve(response.statusCode ?? 0);
        response.destroy();
      })
      .on("error", reject)
      .on("close", () => reject(new Error("Closed with no response.")))
      .end(body);
  });
}
