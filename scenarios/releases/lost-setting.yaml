# gridcast-canary-7f3c9a1e-52d4-4b8e-a6f0-d91b2c47e835
id: lost-setting
title: A clean-up removes a setting that a service reads as it starts
noise: always
vary:
  setting:
    - {service: forecast-service, name: MODEL_ALIAS}
    - {service: ingestion, name: INGEST_POLL_SECONDS}
    - {service: feature-service, name: DB_POOL_TIMEOUT_SECONDS}
    - {service: forecast-pipeline, name: FORECAST_SERVICE_URL}
    - {service: planning-api, name: DB_POOL_SIZE}
    - {service: grid-operator, name: PLANNING_API_URL}
steps:
  - config: {service: $setting.service, set: {$setting.name: null}}
truth:
  component: $setting.service
  mechanism: missing-config
  statement: The environment variable $setting.name was removed from $setting.service, which cannot start while it is missing.
  evidence:
    - {logs: $setting.service, match: 'KeyError.*$setting.name'}
    - {commit: cause, match: $setting.name}
