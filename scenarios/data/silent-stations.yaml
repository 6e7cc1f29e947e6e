# gridcast-canary-7f3c9a1e-52d4-4b8e-a6f0-d91b2c47e835
id: silent-stations
title: The main weather vendor loses the stations of two zones
noise: always
vary:
  zones: [[tamale, kumasi], [accra, takoradi], [kumasi, takoradi]]
steps:
  - vendor: {name: weather-vendor-wx-primary, drop_zones: $zones}
truth:
  component: weather-vendor-wx-primary
  mechanism: partial-data
  statement: The primary weather vendor's feed is missing two zones, while the other two keep arriving.
  evidence:
    - {table: raw.weather_observations, columns: [zone], shows: recent}
    - {logs: ingestion, match: 'weather_observations.*records\W+2\b'}
    - {series: 'ingestion_records_total{dataset="weather_observations"}'}
