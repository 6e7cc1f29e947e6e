# gridcast-canary-7f3c9a1e-52d4-4b8e-a6f0-d91b2c47e835
id: E
title: A better calibrated but far heavier model is promoted
vary:
  note: [Better interval coverage on the holdout set, Monthly retrain, Approved at the model review]
steps:
  - promote_model: {profile: ensemble, message: $note}
truth:
  component: forecast-service
  mechanism: slow-model
  statement: The production alias was moved to a much heavier model, and inference now takes seconds.
  evidence:
    - {table: ml.models, match: ensemble}
    - {table: ml.alias_history, match: '(^|[^\w.:-])15($|[^\w.:-])'}
    - {table: ml.model_aliases, match: '(^|[^\w.:-])15($|[^\w.:-])'}
    - {logs: forecast-service, match: '(model loaded|loading model)\W+version\W+15\b'}
    - {series: forecast_model_reloads_total}
    - {series: 'forecast_model_info{version="15"}'}
