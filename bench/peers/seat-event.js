let cursor = 0;

/** The next event, as large as Empanel's. */
export function seatEvent() {
  const processId = `rpr_${String(++cursor).padStart(31, "0")}`;
  const seat = {
    id: `${processId}.review`,
    processId,
    nodeId: "review",
    openCount: 2,
    deadline: new Date().toISOString(),
    priority: 0,
    subjectTitle: "A submission",
  };
  return { cursor: String(cursor), kind: "OPENED", seat };
}
