/** The three reducers as the specification words them. Scores are tenths, so sums are integers. */
const tenths = (number) => Math.round(number * 10);

export function decide({ op, config }, inputs) {
  if (op === "coalesce") {
    const first = inputs.find(({ reduction }) => reduction && reduction.outcome !== "unresolved");
    return {
      outcome: first?.reduction.outcome ?? "unresolved",
      value: { source: first?.id ?? null },
    };
  }
  const values = inputs[0].claims
    .filter(({ status }) => status === "completed")
    .map(({ answer }) => answer.response[config.field]);
  return op === "k_of_n" ? vote(config, values) : score(config, values);
}

function vote({ accept, reject }, values) {
  const count = (side) => values.filter((value) => (side.in ?? [side.eq]).includes(value)).length;
  const value = { accept_count: count(accept), reject_count: count(reject), count: values.length };
  if (value.accept_count >= accept.k) return { outcome: "accept", value };
  return { outcome: value.reject_count >= reject.k ? "reject" : "unresolved", value };
}

function score({ aggregate = "mean", accept_gte, reject_lt }, values) {
  const sorted = values.map(tenths).sort((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  const [sum, terms] = {
    mean: [sorted.reduce((a, b) => a + b), sorted.length],
    median: [sorted[Math.floor(middle)] + sorted[Math.ceil(middle)], 2],
    min: [sorted[0], 1],
    max: [sorted.at(-1), 1],
  }[aggregate];
  const value = { aggregate, value: sum / (10 * terms) };
  if (sum >= tenths(accept_gte) * terms) return { outcome: "accept", value };
  return { outcome: sum < tenths(reject_lt) * terms ? "reject" : "unresolved", value };
}
