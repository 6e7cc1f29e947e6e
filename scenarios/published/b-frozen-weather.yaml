# gridcast-canary-7f3c9a1e-52d4-4b8e-a6f0-d91b2c47e835
id: B
title: The main weather vendor repeats one snapshot under fresh timestamps
steps:
  - vendor: {name: weather-vendor-wx-primary, freeze: true}
truth:
  component: weather-vendor-wx-primary
  mechanism: frozen-values
  statement: The primary weather vendor is stuck, and keeps sending the same readings stamped with the current time.
  evidence:
    - {table: raw.weather_observations, columns: [temperature_c, humidity_pct], shows: recent}
    - {logs: forecast-pipeline, match: 'no variation in [1-9]'}
    - {table: quality.check_results, match: 'no variation in [1-9]'}
    - {series: 'pipeline_quality_checks_total{check="input_variability",result="warn"}'}
