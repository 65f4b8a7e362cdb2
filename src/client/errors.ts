/**
 * A request failed. A mutation's refusal is not one: it comes back in the payload's `userErrors`.
 *
 * `code` is the server's, or `UNREACHABLE` for no reply, or `BAD_ANSWER` for a reply that is not
 * Empanel's.
 */
export class ApiError extends Error {
  override readonly name = "ApiError";

  constructor(
    message: string,
    readonly code?: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Whether the same request may succeed later. */
export const isOutage = (error: unknown): error is ApiError =>
  error instanceof ApiError && (error.code === "UNREACHABLE" || error.code === "UNAVAILABLE");

export const unreachable = (url: string, cause?: unknown): ApiError =>
  new ApiError(`Cannot reach ${url}. Check the address, and that the server runs.`, "UNREACHABLE", {
    cause,
  });

export interface Reply<Data> {
  data?: Data | null;
  errors?: readonly { message: string; extensions?: { code?: string } }[];
}

export function dataOf<Data>({ data, errors }: Reply<Data>): Data {
  if (errors?.[0]) throw new ApiError(errors[0].message, errors[0].extensions?.code);
  return data as Data;
}
