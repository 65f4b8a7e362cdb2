/** Sample submissions and their reviews. A model wrote them all. */
import type { Role } from "./stage.js";

export interface Sample {
  protocol: "one-reviewer" | "escalation" | "scored-panel" | "consensus";
  hoursAgo: number;
  title: string;
  summary: string;
  file: [filename: string, mediaType: string, text: string];
  judgments?: [reviewer: Role, nodeId: string, answer: string | number, rationale: string][];
  ending?: "cancelled" | "declined" | "held";
}

export const SAMPLES: Sample[] = [
  {
    protocol: "one-reviewer",
    hoursAgo: 200,
    title: "Vectorised CSV parsing on ARM",
    summary: "NEON delimiter scanning parses the trips file 1.8 times as fast.",
    file: ["timings.csv", "text/csv", "build,seconds\nscalar,41.2\nneon,22.9\n"],
  },
  {
    protocol: "one-reviewer",
    hoursAgo: 150,
    title: "Batched inserts halve load time",
    summary: "Batches of 500 rows load the orders table in under half the time, over three runs.",
    file: ["runs.csv", "text/csv", "run,single_s,batched_s\n1,118,52\n2,121,54\n3,117,51\n"],
    judgments: [
      [
        "reviewer",
        "review",
        "accept",
        "All three runs are **under 45%** of the baseline, and the spread is small.",
      ],
    ],
  },
  {
    protocol: "one-reviewer",
    hoursAgo: 120,
    title: "A new hash map is 10 times faster",
    summary: "Lookups take 3 ns, against 31 ns for the standard map.",
    file: [
      "bench.rs",
      "text/plain",
      "b.iter(|| {\n    for key in &keys {\n        map.get(key);\n    }\n});\n",
    ],
    judgments: [
      [
        "second-reviewer",
        "review",
        "reject",
        "The result of `map.get` is unused, so the compiler may drop the lookup. Wrap it in `black_box` and measure again.",
      ],
    ],
  },
  {
    protocol: "escalation",
    hoursAgo: 96,
    title: "A cache cuts p99 latency by 40%",
    summary: "A read-through cache brings p99 from 210 ms to 126 ms under replayed traffic.",
    file: [
      "latency.csv",
      "text/csv",
      "setup,p50_ms,p99_ms\nno cache,38,210\ncold cache,36,204\nwarm cache,11,126\n",
    ],
    judgments: [
      ["reviewer", "tier_1", "accept", "The warm figures match the claim exactly."],
      [
        "second-reviewer",
        "tier_1",
        "reject",
        "A cold cache gains only 3%, and the summary does not say so.",
      ],
      [
        "senior-reviewer",
        "tier_2",
        "accept",
        "Steady state is what the problem asks about, and the cold run is disclosed in the file.",
      ],
    ],
  },
  {
    protocol: "scored-panel",
    hoursAgo: 80,
    title: "Fuzz the image decoders",
    summary: "Six weeks to add continuous fuzzing for the PNG, WebP and AVIF decoders.",
    file: [
      "proposal.md",
      "text/markdown",
      "# Plan\n\n1. Write a harness for each decoder.\n2. Seed it from the conformance suites.\n3. Run nightly, and triage weekly.\n",
    ],
    judgments: [
      ["reviewer", "panel", 5, "These decoders read untrusted input, and the plan is concrete."],
      ["second-reviewer", "panel", 4, "Sound, though nobody is named for triage after week six."],
      ["third-reviewer", "panel", 4, "Good value for the time."],
    ],
  },
  {
    protocol: "consensus",
    hoursAgo: 60,
    title: "Compression level 3 is the best trade",
    summary: "Level 3 gives nearly the ratio of level 9 in a fifth of the time.",
    file: ["levels.csv", "text/csv", "level,ratio,seconds\n1,2.9,4\n3,3.2,6\n9,3.6,31\n"],
    judgments: [
      [
        "reviewer",
        "panel",
        "accept",
        "An 11% loss of ratio for five times the speed is a fair reading.",
      ],
      ["third-reviewer", "panel", "reject", "For cold storage, 11% is not *nearly* the same."],
    ],
  },
  {
    protocol: "scored-panel",
    hoursAgo: 50,
    title: "Rewrite the build system",
    summary: "Replace the build scripts, over an open-ended period.",
    file: ["proposal.md", "text/markdown", "# Plan\n\nSurvey the tools, pick one and migrate.\n"],
    ending: "cancelled",
  },
  {
    protocol: "escalation",
    hoursAgo: 20,
    title: "A partial index removes the slow scan",
    summary: "An index on open orders takes the dashboard query from 1.9 s to 12 ms.",
    file: [
      "plans.txt",
      "text/plain",
      "-- before\nSeq Scan on orders (actual time=0.1..1904.3 rows=812)\n\n-- after\nIndex Scan using orders_open_idx (actual time=0.1..11.8 rows=812)\n",
    ],
    judgments: [
      [
        "second-reviewer",
        "tier_1",
        "accept",
        "The plans return the same 812 rows, and the times match.",
      ],
      [
        "third-reviewer",
        "tier_1",
        "unsure",
        "There are no buffer counts, so the second run may only have been warm.",
      ],
    ],
  },
  {
    protocol: "scored-panel",
    hoursAgo: 8,
    title: "Make the date picker work with a screen reader",
    summary: "Three weeks for keyboard navigation, live announcements and an outside audit.",
    file: [
      "proposal.md",
      "text/markdown",
      "# Plan\n\n- Arrow keys move by day and week.\n- The month is announced as it changes.\n- Test with NVDA and VoiceOver.\n",
    ],
    judgments: [["third-reviewer", "panel", 4, "Well scoped. It should cover touch as well."]],
  },
  {
    protocol: "one-reviewer",
    hoursAgo: 3,
    title: "Pooling connections doubles throughput",
    summary: "A pool of 20 serves twice the requests of one connection for each request.",
    file: [
      "throughput.csv",
      "text/csv",
      "pool,requests_per_s\nnone,1480\n10,2710\n20,3050\n40,2990\n",
    ],
    ending: "declined",
  },
  {
    protocol: "one-reviewer",
    hoursAgo: 0.2,
    title: "Streaming keeps the export under 100 MB",
    summary: "Peak memory no longer grows with the number of rows.",
    file: [
      "memory.csv",
      "text/csv",
      "rows,buffered_mb,streamed_mb\n100000,240,71\n1000000,2210,74\n",
    ],
    ending: "held",
  },
];
