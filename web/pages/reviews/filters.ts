import { useLocation, useSearchParams } from "wouter";

/** The queue's filters live in the address, and follow the reviewer from one assignment to the next. */
export function useFilters() {
  const [search] = useSearchParams();
  const [, navigate] = useLocation();
  const suffix = search.size > 0 ? `?${search}` : "";
  const pathTo = (assignmentId?: string) =>
    `/reviews${assignmentId ? `/${assignmentId}` : ""}${suffix}`;
  return {
    filters: { campaign: search.get("campaign"), problem: search.get("problem") },
    setFilters: (next: Record<string, string | null>) => {
      const set = Object.entries(next).filter((entry): entry is [string, string] => !!entry[1]);
      navigate(set.length > 0 ? `/reviews?${new URLSearchParams(set)}` : "/reviews", {
        replace: true,
      });
    },
    /** An assignment or, without one, the queue. */
    pathTo,
    open: (assignmentId?: string) => navigate(pathTo(assignmentId)),
  };
}
