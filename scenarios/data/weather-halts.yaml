# gridcast-canary-7f3c9a1e-52d4-4b8e-a6f0-d91b2c47e835
id: weather-halts
title: The main weather vendor answers politely with nothing new
noise: always
steps:
  - vendor: {name: weather-vendor-wx-primary, stop: true}
truth:
  component: weather-vendor-wx-primary
  mechanism: feed-stopped
  statement: The primary weather vendor has stopped publishing new observations, though it still answers with a 200.
  evidence:
    - {logs: ingestion, match: 'weather_observations.*records\W+0\b'}
    - {series: 'ingestion_records_total{dataset="weather_observations"}'}
    - {table: raw.weather_observations, columns: [observed_at], shows: recent}
