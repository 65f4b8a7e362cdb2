export function percentile(values, share) {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(share * sorted.length))];
}

export const median = (values) => percentile(values, 0.5);

/** Runs each contender once a round, starting with the next one each time. Returns each one's results. */
export async function inRounds(rounds, contenders) {
  const names = Object.keys(contenders);
  const results = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const turn of names.keys()) {
      const name = names[(round + turn) % names.length];
      results[name].push(await contenders[name]());
    }
  }
  return results;
}

/** The median of the ratios within each round, so that a slow minute counts against both sides. */
export const pairedRatio = (these, those, figure = (result) => result) =>
  median(these.map((result, round) => figure(result) / figure(those[round])));

export async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

export const show = (value) => value.toLocaleString("en", { maximumSignificantDigits: 3 });

export function printTable(title, header, rows) {
  const lines = [header, header.map(() => "---"), ...rows];
  const cell = (value) => (typeof value === "number" ? show(value) : value);
  console.log(
    `\n${title}\n\n${lines.map((line) => `| ${line.map(cell).join(" | ")} |`).join("\n")}`,
  );
}
