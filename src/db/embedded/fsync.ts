/** Durability. Emscripten's file system for Node has no fsync, and reports success without one. */
import fs from "node:fs";
import type { Extension } from "@electric-sql/pglite";

interface NodeFs {
  stream_ops: { fsync?: (stream: { nfd: number }) => number };
  tryFSOperation(operation: () => void): void;
}

export const realFsync: Extension = {
  name: "real-fsync",
  setup: async (_db, options: { preRun?: unknown[] }) => ({
    emscriptenOpts: { ...options, preRun: [...(options.preRun ?? []), addFsync] },
  }),
};

function addFsync({ NODEFS }: { NODEFS: NodeFs }): void {
  NODEFS.stream_ops.fsync = ({ nfd }) => {
    NODEFS.tryFSOperation(() => syncDescriptor(nfd));
    return 0;
  };
}

function syncDescriptor(fd: number): void {
  // Windows cannot sync a folder.
  if (process.platform !== "win32" || fs.fstatSync(fd).isFile()) fs.fsyncSync(fd);
}

export function syncPath(target: string): void {
  // Windows syncs only what is open for writing.
  const fd = fs.openSync(target, fs.statSync(target).isFile() ? "r+" : "r");
  try {
    syncDescriptor(fd);
  } finally {
    fs.closeSync(fd);
  }
}
