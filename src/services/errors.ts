export type RequestErrorCode =
  | "UNAUTHENTICATED"
  | "FORBIDDEN"
  | "CURSOR_EXPIRED"
  | "LIMIT_EXCEEDED"
  | "TOO_MANY_REQUESTS"
  | "UNAVAILABLE";

/** The request as a whole cannot be served. Its message is safe to show. */
export class RequestError extends Error {
  constructor(
    readonly code: RequestErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export const isSignInFailure = (error: unknown): error is RequestError =>
  error instanceof RequestError && error.code === "UNAUTHENTICATED";
