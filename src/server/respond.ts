import { type ServerResponse, STATUS_CODES } from "node:http";
import { type Fault, statusOf } from "./faults.js";

export function sendJson(
  response: ServerResponse,
  status: number,
  body: unknown,
  type = "application/json",
): void {
  response
    .writeHead(status, { "content-type": type, "cache-control": "no-store" })
    .end(JSON.stringify(body));
}

/** RFC 9457 problem details. */
export function sendFault(response: ServerResponse, fault: Fault): void {
  const status = statusOf(fault);
  if (status === 401) response.setHeader("www-authenticate", "Bearer");
  const { code, message: detail, errors } = fault;
  sendJson(
    response,
    status,
    { title: STATUS_CODES[status], status, code, detail, errors },
    "application/problem+json",
  );
}
