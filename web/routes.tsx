/** Each page is a default export, loaded when it is first opened. It reads `useParams()`. */
import { type ComponentType, lazy } from "react";

export const ROUTES: Record<string, ComponentType> = {
  // Reviewers
  "/reviews": lazy(() => import("./pages/reviews/queue")),
  "/reviews/:id": lazy(() => import("./pages/reviews/assignment")),
  "/review-processes/:id": lazy(() => import("./pages/reviews/process")),

  // RLHF programs
  "/programs": lazy(() => import("./pages/programs/list")),
  "/programs/:slug": lazy(() => import("./pages/programs/overview/page")),
  "/programs/:slug/records": lazy(() => import("./pages/programs/records/list")),
  "/programs/:slug/records/:id": lazy(() => import("./pages/programs/records/record")),
  "/programs/:slug/records/:id/revise": lazy(() => import("./pages/programs/drafts/revise")),
  "/programs/:slug/gold": lazy(() => import("./pages/programs/records/gold")),
  "/programs/:slug/submit": lazy(() => import("./pages/programs/drafts/submit")),
  "/programs/:slug/rework": lazy(() => import("./pages/programs/drafts/rework")),

  // Operators
  "/processes": lazy(() => import("./pages/operators/processes/list")),
  "/start": lazy(() => import("./pages/operators/start/start")),
  "/protocols": lazy(() => import("./pages/operators/protocols/list")),
  "/protocols/new": lazy(() => import("./pages/operators/protocols/template")),
  "/protocols/drafts/:id": lazy(() => import("./pages/operators/protocols/editor")),
  "/protocols/:id": lazy(() => import("./pages/operators/protocols/version")),
  "/people": lazy(() => import("./pages/operators/people/users")),
  "/people/users/:id": lazy(() => import("./pages/operators/people/user")),
  "/people/tokens": lazy(() => import("./pages/operators/people/tokens")),
  "/people/campaigns": lazy(() => import("./pages/operators/people/campaigns")),
  "/people/campaigns/:slug": lazy(() => import("./pages/operators/people/campaign")),
  "/people/organizations": lazy(() => import("./pages/operators/people/organizations")),
  "/people/organizations/:slug": lazy(() => import("./pages/operators/people/organization")),
  "/people/programs": lazy(() => import("./pages/operators/people/programs")),
  "/people/programs/:slug": lazy(() => import("./pages/operators/people/program")),
};
