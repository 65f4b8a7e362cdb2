/** Each page is a default export, loaded when it is first opened. It reads `useParams()`. */
import { type ComponentType, lazy } from "react";

export const ROUTES: Record<string, ComponentType> = {
  // Reviewers
  "/reviews": lazy(() => import("./pages/reviews/queue")),
  "/reviews/:id": lazy(() => import("./pages/reviews/assignment")),
  "/review-processes/:id": lazy(() => import("./pages/reviews/process")),

  // RLHF programs

  // Operators
};
