# gridcast-canary-7f3c9a1e-52d4-4b8e-a6f0-d91b2c47e835
id: local-time
title: The main weather vendor stamps its readings in local time
noise: always
vary:
  hours: [1, 2, 3]
steps:
  - vendor: {name: weather-vendor-wx-primary, shift_hours: $hours}
truth:
  component: weather-vendor-wx-primary
  mechanism: time-shift
  statement: The primary weather vendor now writes its timestamps in the wrong time zone, $hours h ahead of UTC.
  evidence:
    - {table: raw.weather_observations, columns: [observed_at], shows: future}
    - {series: 'ingestion_data_age_seconds{dataset="weather_observations"}'}
