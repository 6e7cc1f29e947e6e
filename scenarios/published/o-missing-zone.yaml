# gridcast-canary-7f3c9a1e-52d4-4b8e-a6f0-d91b2c47e835
id: O
title: The historian stops exporting one zone
vary:
  zone: [tamale, kumasi, takoradi, accra]
steps:
  - vendor: {name: grid-telemetry, drop_zones: [$zone]}
truth:
  component: grid-telemetry
  mechanism: partial-data
  statement: The historian's export is missing the $zone zone, while the other three keep arriving.
  evidence:
    - {table: raw.demand_readings, columns: [zone], shows: recent}
    - {logs: ingestion, match: 'demand.*records\W+3\b'}
    - {series: 'ingestion_records_total{dataset="demand"}'}
