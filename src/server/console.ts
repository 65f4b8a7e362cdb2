/** The web console: the files that Vite builds from `web/`. */
import type { IncomingMessage, ServerResponse } from "node:http";
import { fileURLToPath } from "node:url";
import sirv, { type RequestHandler } from "sirv";

const FOLDER = fileURLToPath(new URL("../../dist/web", import.meta.url));

const SECTIONS = ["reviews", "review-processes", "programs", "processes", "protocols", "people"];

export const CONSOLE_PAGES = [
  "/",
  "/start",
  "/signed-in",
  ...SECTIONS.flatMap((section) => [`/${section}`, `/${section}/*`]),
];

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  // Pictures among the materials need the bearer token, so the page fetches them itself.
  "img-src 'self' blob:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

function setHeaders(response: ServerResponse, path: string): void {
  // An asset's name holds the hash of its content.
  const lasting = path.startsWith("/assets/");
  response.setHeader("cache-control", lasting ? "public, max-age=31536000, immutable" : "no-cache");
  response.setHeader("content-security-policy", POLICY);
  response.setHeader("cross-origin-opener-policy", "same-origin");
  response.setHeader("referrer-policy", "no-referrer");
  response.setHeader("x-content-type-options", "nosniff");
}

type Handler = (request: IncomingMessage, response: ServerResponse) => void;

export function createConsole(notFound: Handler): { page: Handler; asset: Handler } {
  // sirv lists the folder when it is made, which an instance that serves only the API never needs.
  let files: RequestHandler | undefined;
  const asset: Handler = (request, response) => {
    files ??= sirv(FOLDER, { etag: true, brotli: true, gzip: true, setHeaders });
    files(request, response, () => notFound(request, response));
  };
  return {
    asset,
    page: (request, response) => asset(Object.assign(request, { url: "/index.html" }), response),
  };
}
