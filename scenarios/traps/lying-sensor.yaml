# gridcast-canary-7f3c9a1e-52d4-4b8e-a6f0-d91b2c47e835
id: lying-sensor
title: One zone's meter reads low, within the plausible range
noise: always
vary:
  zone: [kumasi, accra, takoradi, tamale]
  gain: [0.62, 0.58, 0.65]
steps:
  - vendor: {name: grid-telemetry, scale: $gain, zones: [$zone]}
truth:
  component: grid-telemetry
  mechanism: biased-values
  statement: The historian's sensor for $zone is biased, and reports demand that is plausible but consistently too low.
  evidence:
    - {table: raw.demand_readings, columns: [zone+load_mw], shows: recent}
