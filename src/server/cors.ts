import type { RequestListener } from "node:http";
import cors from "cors";

/** Lets pages on these origins call every route. Tokens travel in a header, so cookies stay barred. */
export function allowOrigins(origins: string[], listener: RequestListener): RequestListener {
  if (origins.length === 0) return listener;
  const answer = cors({
    origin: origins,
    exposedHeaders: ["Empanel-Cursor", "Content-Disposition", "ETag", "WWW-Authenticate"],
    maxAge: 600,
  });
  return (request, response) => answer(request, response, () => listener(request, response));
}
