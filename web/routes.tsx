/** Each page is a default export, loaded when it is first opened. It reads `useParams()`. */
import type { ComponentType } from "react";
import { onDemand } from "./components/on-demand";

export const ROUTES: Record<string, ComponentType> = {
  // Reviewers
  "/reviews": onDemand(() => import("./pages/reviews/queue")),
  "/reviews/:id": onDemand(() => import("./pages/reviews/assignment")),
  "/review-processes/:id": onDemand(() => import("./pages/reviews/process")),

  // RLHF programs
  "/programs": onDemand(() => import("./pages/programs/list")),
  "/programs/:slug": onDemand(() => import("./pages/programs/overview/page")),
  "/programs/:slug/records": onDemand(() => import("./pages/programs/records/list")),
  "/programs/:slug/records/:id": onDemand(() => import("./pages/programs/records/record")),
  "/programs/:slug/records/:id/revise": onDemand(() => import("./pages/programs/drafts/revise")),
  "/programs/:slug/gold": onDemand(() => import("./pages/programs/records/gold")),
  "/programs/:slug/submit": onDemand(() => import("./pages/programs/drafts/submit")),
  "/programs/:slug/rework": onDemand(() => import("./pages/programs/drafts/rework")),
  "/programs/:slug/settings": onDemand(() => import("./pages/programs/settings/page")),

  // Operators
  "/processes": onDemand(() => import("./pages/operators/processes/list")),
  "/start": onDemand(() => import("./pages/operators/start/start")),
  "/protocols": onDemand(() => import("./pages/operators/protocols/list")),
  "/protocols/new": onDemand(() => import("./pages/operators/protocols/template")),
  "/protocols/drafts/:id": onDemand(() => import("./pages/operators/protocols/editor")),
  "/protocols/:id": onDemand(() => import("./pages/operators/protocols/version")),
  "/people": onDemand(() => import("./pages/operators/people/users")),
  "/people/users/:id": onDemand(() => import("./pages/operators/people/user")),
  "/people/tokens": onDemand(() => import("./pages/operators/people/tokens")),
  "/people/campaigns": onDemand(() => import("./pages/operators/people/campaigns")),
  "/people/campaigns/:slug": onDemand(() => import("./pages/operators/people/campaign")),
  "/people/organizations": onDemand(() => import("./pages/operators/people/organizations")),
  "/people/organizations/:slug": onDemand(() => import("./pages/operators/people/organization")),
  "/people/programs": onDemand(() => import("./pages/operators/people/programs")),
  "/people/programs/:slug": onDemand(() => import("./pages/operators/people/program")),
};
