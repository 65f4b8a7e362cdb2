/** One process to a folder. PGlite lets a second one in, and each then overwrites the other's work. */
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { open, realpath, rm, stat } from "node:fs/promises";
import { connect, createServer } from "node:net";
import path from "node:path";
import { codeOf } from "../start-error.js";

export type Unlock = () => Promise<void>;

export class FolderInUse extends Error {
  override message =
    "another process is using it; stop that one, or set EMPANEL_DATA_DIR or DATABASE_URL";
}

/** The kernel holds each of these locks, so they go when the process does, however it ends. */
export async function lockFolder(folder: string): Promise<Unlock> {
  if (process.platform === "win32") return holdAddress(`\\\\.\\pipe\\${await lockName(folder)}`);
  if (process.platform !== "linux") return holdFileLock(folder);
  const unlock = await holdAddress(`\0${await lockName(folder)}`);
  try {
    const unlockFile = await holdSocketFile(folder);
    return () => unlockFile().finally(unlock);
  } catch (error) {
    // Some file systems cannot hold a socket. The first lock still keeps out this machine.
    if (!(error instanceof FolderInUse)) return unlock;
    await unlock();
    throw error;
  }
}

async function lockName(folder: string): Promise<string> {
  const { dev, ino } = await stat(folder, { bigint: true });
  const identity = `${dev}:${ino}:${await realpath(folder)}`;
  return `empanel-${createHash("sha256").update(identity).digest("hex")}`;
}

/** Only one process can listen at an address. */
async function holdAddress(address: string): Promise<Unlock> {
  const server = createServer((socket) => socket.destroy()).unref();
  await once(server.listen({ path: address, exclusive: true }), "listening").catch((error) => {
    throw codeOf(error) === "EADDRINUSE" ? new FolderInUse() : error;
  });
  return async () => {
    await once(server.close(), "close");
  };
}

/** Containers that share a folder cannot see each other's addresses, but they can see this one. */
async function holdSocketFile(folder: string): Promise<Unlock> {
  const directory = await open(folder, "r");
  // A socket's path holds 107 bytes, and the folder's may be longer.
  const address = `/proc/self/fd/${directory.fd}/lock`;
  try {
    const probe = connect(address);
    const failure = await once(probe, "connect").then(() => void probe.destroy(), codeOf);
    if (failure === "ECONNREFUSED") await rm(address);
    const unlock = await holdAddress(address);
    return () => unlock().finally(() => directory.close());
  } catch (error) {
    await directory.close();
    throw error;
  }
}

/** macOS and the BSDs lock a file as they open it, by a flag for which Node has no name. */
async function holdFileLock(folder: string): Promise<Unlock> {
  const O_EXLOCK = 0x20;
  const { O_CREAT, O_NONBLOCK, O_RDWR } = fs.constants;
  const flags = O_CREAT | O_RDWR | O_NONBLOCK | O_EXLOCK;
  const file = await open(path.join(folder, "lock"), flags, 0o600).catch((error) => {
    throw codeOf(error) === "EAGAIN" ? new FolderInUse() : error;
  });
  return () => file.close();
}
