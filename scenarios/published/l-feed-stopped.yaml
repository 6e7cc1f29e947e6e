# gridcast-canary-7f3c9a1e-52d4-4b8e-a6f0-d91b2c47e835
id: L
title: The historian stops exporting, just after an unrelated release
vary:
  gap: [2m, 1m, 4m]
steps:
  - decoy: true
    release:
      service: planning-api
      version: 2.0.5
      message: "chore(planning-api): log how many points a plan has"
      reword: true
      edits:
        - file: services/planning_api.py
          find: '"plan published", plan=plan,'
          replace: '"plan published", plan=plan, points=len(forecast.points),'
  - after: $gap
    cause: true
    vendor: {name: grid-telemetry, stop: true}
truth:
  component: grid-telemetry
  mechanism: feed-stopped
  statement: The historian stopped exporting new demand readings, though it still answers every poll with a 200.
  evidence:
    - {logs: ingestion, match: 'demand.*records\W+0\b'}
    - {series: 'ingestion_records_total{dataset="demand"}'}
    - {table: raw.demand_readings, columns: [observed_at], shows: recent}
