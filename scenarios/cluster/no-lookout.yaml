# gridcast-canary-7f3c9a1e-52d4-4b8e-a6f0-d91b2c47e835
id: no-lookout
title: A background service is left with no pods
noise: always
vary:
  service: [forecast-pipeline, ingestion]
steps:
  - replicas: {service: $service, count: 0}
truth:
  component: $service
  mechanism: scaled-to-zero
  statement: $service was scaled to zero replicas and left there.
  evidence:
    - {commit: cause, match: 'replicas: 0'}
    - {series: 'kube_deployment_spec_replicas{deployment="$service"}'}
    - {object: deployment/$service, match: '0/0|replicas\W+0'}
