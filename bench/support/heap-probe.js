// Loaded into a server under test. On SIGUSR2 it collects garbage and prints what is still held.
process.on("SIGUSR2", () => {
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  console.log(`holds ${heapUsed + external}`);
});
