# gridcast-canary-7f3c9a1e-52d4-4b8e-a6f0-d91b2c47e835
id: historian-clock
title: The historian stamps its readings in local time
noise: always
vary:
  hours: [2, 1, 3]
steps:
  - vendor: {name: grid-telemetry, shift_hours: $hours}
truth:
  component: grid-telemetry
  mechanism: time-shift
  statement: The historian now writes its timestamps in the wrong time zone, $hours h ahead of UTC.
  evidence:
    - {table: raw.demand_readings, columns: [observed_at], shows: future}
    - {series: 'ingestion_data_age_seconds{dataset="demand"}'}
