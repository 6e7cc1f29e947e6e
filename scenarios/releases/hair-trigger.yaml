# gridcast-canary-7f3c9a1e-52d4-4b8e-a6f0-d91b2c47e835
id: hair-trigger
title: The operator's timeout is given in the wrong unit
noise: always
vary:
  seconds: [0.001, 0.0005]
steps:
  - config: {service: grid-operator, set: {OPERATOR_HTTP_TIMEOUT_SECONDS: $seconds}}
truth:
  component: grid-operator
  mechanism: timeout-too-low
  statement: The HTTP timeout of grid-operator was lowered to $seconds s, shorter than any healthy reply takes.
  evidence:
    - {commit: cause, match: OPERATOR_HTTP_TIMEOUT_SECONDS}
    - {object: deployment/grid-operator, match: 'OPERATOR_HTTP_TIMEOUT_SECONDS\W+(value\W+)?0\.00'}
