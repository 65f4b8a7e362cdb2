/** The web console: the files that Vite builds from `web/`. */
import type { IncomingMessage, ServerResponse } from "node:http";
import { fileURLToPath } from "node:url";
import sirv from "sirv";
import type { SignInOptions } from "../services/issuer.js";

const FOLDER = fileURLToPath(new URL("../../dist/web", import.meta.url));
const ASSETS = "/assets/";
const SECTIONS = ["reviews", "review-processes", "programs", "processes", "protocols", "people"];

export const CONSOLE_PATHS = [
  "/",
  "/start",
  "/signed-in",
  ...SECTIONS.flatMap((section) => [`/${section}`, `/${section}/*`]),
  `${ASSETS}*`,
];

const policyOf = (signOn: SignInOptions | undefined): string =>
  [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "font-src 'self'",
    // Pictures among the materials need the bearer token, so the page fetches them itself.
    "img-src 'self' blob:",
    signOn?.clientId ? `connect-src 'self' ${new URL(signOn.issuer).origin}` : "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join("; ");

export function createConsole(signOn: SignInOptions | undefined) {
  const policy = policyOf(signOn);

  function setHeaders(response: ServerResponse, path: string): void {
    // An asset's name holds the hash of its content.
    const caching = path.startsWith(ASSETS) ? "public, max-age=31536000, immutable" : "no-cache";
    response.setHeader("cache-control", caching);
    response.setHeader("content-security-policy", policy);
    response.setHeader("cross-origin-opener-policy", "same-origin");
    response.setHeader("referrer-policy", "no-referrer");
    response.setHeader("x-content-type-options", "nosniff");
  }

  // `dev` looks each file up when it is asked for. Without it, a file that an upgrade has removed
  // under a running server is an uncaught error.
  const files = sirv(FOLDER, { dev: true, etag: true, brotli: true, gzip: true, setHeaders });
  return (request: IncomingMessage, response: ServerResponse, notFound: () => void): void => {
    if (!request.url?.startsWith(ASSETS)) request.url = "/index.html";
    // sirv throws on a range that runs backwards, and no file here is large enough to need one.
    delete request.headers.range;
    files(request, response, notFound);
  };
}
