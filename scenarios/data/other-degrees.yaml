# gridcast-canary-7f3c9a1e-52d4-4b8e-a6f0-d91b2c47e835
id: other-degrees
title: The main weather vendor leaves Celsius without a word
noise: always
vary:
  unit:
    - {name: Fahrenheit, scale: 1.8, offset: 32}
    - {name: Kelvin, scale: 1, offset: 273.15}
steps:
  - vendor: {name: weather-vendor-wx-primary, scale: $unit.scale, offset: $unit.offset}
truth:
  component: weather-vendor-wx-primary
  mechanism: unit-change
  statement: The primary weather vendor changed the unit of its temperatures from Celsius to $unit.name.
  evidence:
    - {table: raw.weather_observations, columns: [temperature_c], match: '(^|[^\d.:-])([5-9]\d|[1-3]\d\d)\.\d\d'}
    - {logs: forecast-pipeline, match: 'temperature_c values out of range, \d'}
    - {table: quality.check_results, match: 'temperature_c values out of range, \d'}
