# gridcast-canary-7f3c9a1e-52d4-4b8e-a6f0-d91b2c47e835
id: stuck-meter
title: Some of the historian's meters stick at their last reading
noise: always
vary:
  zones: [[accra], [kumasi, tamale], [takoradi]]
steps:
  - vendor: {name: grid-telemetry, freeze: true, zones: $zones}
truth:
  component: grid-telemetry
  mechanism: frozen-values
  statement: Demand from the historian is frozen in some zones, which repeat the same value under fresh timestamps.
  evidence:
    - {table: raw.demand_readings, columns: [zone+load_mw], shows: recent}
    - {logs: forecast-pipeline, match: 'load_mw has no variation in [1-9]'}
    - {table: quality.check_results, match: 'load_mw has no variation in [1-9]'}
