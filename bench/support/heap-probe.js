// Loaded into a server under test. On SIGUSR2 it collects garbage and prints what is still held.
import { setTimeout as pause } from "node:timers/promises";

async function report() {
  // Buffers are freed in the background, and some objects only by a later collection.
  for (let pass = 0; pass < 5; pass++) {
    globalThis.gc();
    await pause(100);
  }
  const { heapUsed, external } = process.memoryUsage();
  console.log(`holds ${heapUsed + external}`);
}

process.on("SIGUSR2", () => void report());
