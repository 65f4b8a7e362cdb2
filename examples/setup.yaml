# empanel apply examples/setup.yaml
# Every section is optional. Fields have the names and defaults of the GraphQL API.

users:
  - handle: first-reviewer
    email: first-reviewer@example.com
  - handle: second-reviewer
  - handle: senior-reviewer
  - handle: support-engineer
  - handle: support-lead
  - handle: data-team

organizations:
  - slug: support
    name: Support engineering
    members: [support-engineer, support-lead]

campaigns:
  - slug: benchmarks
    title: Performance claims
    reviewers: [first-reviewer, second-reviewer]

problems:
  - slug: reproducible-speedups
    campaign: benchmarks
    title: Speed-ups that reproduce
    statementMd: |
      Show a gain at steady state, with the measurements that support it.
    # referenceInputs:
    #   - { key: baseline, file: baseline.csv }

protocols:
  # Each has a template, a "file" beside this one, or an inline "document".
  - slug: escalation
    title: Two reviewers, then a senior
    template: sequential_escalation
    parameters:
      tiers: [2, 1]
      senior_user_ids: [senior-reviewer]

programs:
  - slug: support-tickets
    secondAnnotatorRate: 0.25
    timeZone: Europe/Berlin
    holidays: [2030-12-25]
    authors: [support-engineer]
    annotators: [first-reviewer, senior-reviewer]
    managers: [support-lead]
    readers: [data-team]

contracts:
  - slug: tested-then-reviewed
    stages:
      - { key: tests, kind: external, timeoutHours: 2 }
      - { key: review, kind: review, protocol: escalation }
