import { setServerTime } from "../api/clock";
import { currentToken, finishSignOn, forgetToken, rememberToken } from "../api/session";
import { ApiError, request } from "../api/transport";
import { PublicProcessDocument, ViewerDocument } from "../generated/graphql";
import type { Viewer } from "./viewer";

interface Session {
  viewer?: Viewer;
  cursor?: string;
  /** Someone who is not signed in, on the one page that is open to them. */
  guestAt?: string;
  refusal?: string;
}

const GUEST: Viewer = { id: "", handle: "", operator: false, firstParty: false, programs: [] };

// It stands until the next sign-in, which loads the page afresh.
let refusal: string | undefined;

function refuse({ message }: Error): void {
  forgetToken();
  refusal = message;
}

export async function readSession(): Promise<Session> {
  await finishSignOn().catch(refuse);
  if (refusal) return { refusal };
  if (!(await currentToken())) return readAsGuest();
  try {
    const { now, eventCursor, me, rlhfPrograms } = await request(ViewerDocument, {});
    setServerTime(now);
    rememberToken();
    const operator = me!.scopes!.includes("OPERATE");
    return { cursor: eventCursor, viewer: { ...me!, operator, programs: rlhfPrograms.nodes } };
  } catch (error) {
    if (!(error instanceof ApiError && error.code === "UNAUTHENTICATED")) throw error;
    refuse(error);
    return { refusal };
  }
}

/** A public campaign's process records are open to everyone. */
async function readAsGuest(): Promise<Session> {
  const guestAt = location.pathname;
  const id = /^\/review-processes\/(\w+)$/.exec(guestAt)?.[1];
  if (!id) return {};
  const { now, reviewProcess } = await request(PublicProcessDocument, { id });
  setServerTime(now);
  return reviewProcess ? { viewer: GUEST, guestAt } : {};
}
