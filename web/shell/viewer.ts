import { createContext, use } from "react";
import type { ProgramRole } from "../generated/graphql";

export interface Viewer {
  id: string;
  handle: string;
  operator: boolean;
  /** The account that the first start made, which never takes a seat. */
  firstParty: boolean;
  programs: { slug: string; myRoles: ProgramRole[] }[];
}

export const ViewerContext = createContext<Viewer | null>(null);

/** Who is signed in. */
export const useViewer = (): Viewer => use(ViewerContext)!;
