import { rssOf } from "./processes.js";

/** The most resident memory, in MB, that a process has beyond its present while some work is done. */
export async function peakAddedMb(pid, work) {
  const before = rssOf(pid);
  let peak = before;
  const watch = setInterval(() => (peak = Math.max(peak, rssOf(pid))), 20);
  await work().finally(() => clearInterval(watch));
  return (peak - before) / 1e6;
}
