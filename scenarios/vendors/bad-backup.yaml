# gridcast-canary-7f3c9a1e-52d4-4b8e-a6f0-d91b2c47e835
id: bad-backup
title: Ingestion is moved to the second weather vendor, which sends Fahrenheit
noise: always
vary:
  gap: [3m, 2m, 6m]
steps:
  - cause: true
    vendor: {name: weather-vendor-wx-secondary, scale: 1.8, offset: 32}
  - after: $gap
    config: {service: ingestion, set: {INGEST_WEATHER_VENDOR: wx-secondary}}
truth:
  component: weather-vendor-wx-secondary
  mechanism: bad-failover
  statement: Ingestion failed over to the backup weather vendor, whose temperatures are wrong.
  evidence:
    - {table: raw.weather_observations, match: 'wx-secondary.*[^\d.:+-]([5-9]\d|1[01]\d)\.\d+\W+\d'}
    - {logs: forecast-pipeline, match: 'temperature_c values out of range, \d'}
    - {table: quality.check_results, match: 'temperature_c values out of range, \d'}
