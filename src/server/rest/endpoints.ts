import * as governing from "../operations/governing.js";
import type { Operation } from "../operations/operation.js";
import * as reviewing from "../operations/reviewing.js";
import type { Route } from "../route.js";

const operations = { ...governing, ...reviewing };

export interface Endpoint extends Pick<Route, "method" | "path"> {
  name: string;
  operation: Operation;
}

/** A path's parameters are fields of the input. The rest are in the query string or the body. */
const ADDRESSES: Record<keyof typeof operations, [Route["method"], string]> = {
  listSeats: ["GET", "/api/review-seats"],
  claimSeat: ["POST", "/api/review-seats/claim"],
  listMyAssignments: ["GET", "/api/me/review-assignments"],
  getAssignment: ["GET", "/api/review-assignments/:review_assignment_id"],
  respond: ["POST", "/api/review-assignments/:review_assignment_id/respond"],
  decline: ["POST", "/api/review-assignments/:review_assignment_id/decline"],
  release: ["POST", "/api/review-assignments/:review_assignment_id/release"],
  getProcess: ["GET", "/api/review-processes/:review_process_id"],
  listProtocols: ["GET", "/api/review-protocols"],
  getProtocol: ["GET", "/api/review-protocols/:review_protocol_id"],
  publishProtocol: ["POST", "/api/review-protocols"],
  yankProtocol: ["POST", "/api/review-protocols/:review_protocol_id/yank"],
  nameReviewer: ["POST", "/api/campaigns/:campaign/reviewers"],
};

export const endpoints: Endpoint[] = Object.entries(ADDRESSES).map(([name, [method, path]]) => ({
  name,
  method,
  path,
  operation: operations[name as keyof typeof operations],
}));
