# gridcast-canary-7f3c9a1e-52d4-4b8e-a6f0-d91b2c47e835
id: echoing-vendor
title: A vendor sends each record more than once
noise: always
vary:
  feed:
    - {vendor: grid-telemetry, table: raw.demand_readings, dataset: demand}
    - {vendor: weather-vendor-wx-primary, table: raw.weather_observations, dataset: weather_observations}
  copies: [2, 3]
steps:
  - vendor: {name: $feed.vendor, copies: $copies}
truth:
  component: $feed.vendor
  mechanism: duplicate-rows
  statement: $feed.vendor sends duplicate records, so each reading is stored $copies times.
  evidence:
    - {table: $feed.table, columns: [zone+observed_at], shows: repeats}
    - {series: 'ingestion_records_total{dataset="$feed.dataset"}'}
