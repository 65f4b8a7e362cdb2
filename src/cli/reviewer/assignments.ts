import type {
  AssignmentFragment,
  AssignmentStatus,
  BundleFragment,
} from "../../client/generated/graphql.js";
import { accepted, found } from "../answers.js";
import { connect, type Connection } from "../connection.js";
import { Failure, UsageError } from "../errors.js";
import { type ListOptions, printList, words } from "../lists.js";
import { note, type OutputOptions, printResult } from "../output.js";
import { describeAssignment } from "./describe.js";
import { saveMaterials } from "./materials.js";

interface ShowOptions extends OutputOptions {
  save?: string;
}

export async function claim(
  processId: string | undefined,
  nodeId: string | undefined,
  options: ShowOptions & { campaign?: string; problem?: string },
): Promise<void> {
  const { campaign, problem } = options;
  if (processId !== undefined && (!nodeId || campaign || problem)) {
    throw new UsageError(
      "Name a seat by its process and node alone, as `empanel seats` lists them, or give neither for the next seat.",
    );
  }
  const connection = connect();
  const { client } = connection;
  const { assignment } = await accepted(
    processId !== undefined && nodeId
      ? client.claimSeat({ processId, nodeId })
      : client.claimNextSeat({ campaign, problem }),
  );
  await print(connection, assignment, options).catch((error: unknown) => {
    note(`You hold ${assignment.id}. \`empanel assignment ${assignment.id}\` prints it.`);
    throw error;
  });
}

export async function show(id: string, options: ShowOptions): Promise<void> {
  const connection = connect();
  const assignment = await found(connection.client.reviewAssignment({ id }), "assignment", id);
  await print(connection, assignment, options);
}

async function print(
  connection: Connection,
  assignment: AssignmentFragment & { bundle?: BundleFragment | null },
  options: ShowOptions,
): Promise<void> {
  const { id, bundle } = assignment;
  if (options.save && !bundle) {
    throw new Failure(`You can no longer read the materials of ${id}.`, "NOT_FOUND");
  }
  const saved =
    options.save && bundle
      ? await saveMaterials(connection, bundle.materials, options.save, id)
      : {};
  printResult(options, { assignment, saved }, describeAssignment(assignment, saved));
}

export async function decline(
  assignmentId: string,
  options: OutputOptions & { reason?: string },
): Promise<void> {
  const { reason } = options;
  const result = await accepted(connect().client.declineAssignment({ assignmentId, reason }));
  printResult(options, result, `Declined ${assignmentId}.`);
}

export async function release(assignmentId: string, options: OutputOptions): Promise<void> {
  const result = await accepted(connect().client.releaseAssignment({ assignmentId }));
  printResult(options, result, `Released ${assignmentId}.`);
}

export async function list(
  options: ListOptions & { status?: AssignmentStatus; campaign?: string },
): Promise<void> {
  const { client } = connect();
  const { status, campaign } = options;
  await printList(
    options,
    "assignments",
    (page) => client.myAssignments({ status, campaign, ...page }),
    {
      id: (one) => one.id,
      status: (one) => words(one.status),
      "held until": (one) => (one.status === "ACCEPTED" ? one.holdUntil : null),
      node: (one) => one.nodeId,
      subject: (one) => one.subjectTitle,
    },
  );
}
