# gridcast-canary-7f3c9a1e-52d4-4b8e-a6f0-d91b2c47e835
id: D
title: A right-sizing bot cuts forecast-service's memory below what its model needs
vary:
  memory: [160Mi, 144Mi, 128Mi, 152Mi]
steps:
  - resources: {service: forecast-service, memory: $memory}
truth:
  component: forecast-service
  mechanism: memory-limit
  statement: The memory limit of forecast-service was lowered to $memory, so it is OOM-killed each time it loads the model.
  evidence:
    - {commit: cause, match: $memory}
    - {object: pod/forecast-service, match: 'OOMKilled|$memory'}
    - {object: deployment/forecast-service, match: $memory}
    - {series: 'kube_pod_container_resource_limits{container="forecast-service",resource="memory"}'}
    - {series: 'kube_pod_container_status_last_terminated_reason{container="forecast-service",reason="OOMKilled"}'}
