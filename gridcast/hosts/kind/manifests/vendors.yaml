# The three outside companies. No incident holds anything from this namespace.
apiVersion: apps/v1
kind: Deployment
metadata: {name: vendors, namespace: vendors}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: vendors}
  template:
    metadata:
      labels: {app: vendors}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 1
      containers:
        - name: vendors
          image: gridcast/vendors:local
          imagePullPolicy: Never
          envFrom: [{secretRef: {name: vendors}}]
          resources:
            requests: {cpu: 50m, memory: 64Mi}
            limits: {memory: 256Mi}
          startupProbe:
            tcpSocket: {port: 8080}
            periodSeconds: 1
            failureThreshold: 300
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata: {name: grid-telemetry, namespace: vendors}
spec:
  selector: {app: vendors}
  ports: [{port: 8080}]
---
apiVersion: v1
kind: Service
metadata: {name: weather-vendor-wx-primary, namespace: vendors}
spec:
  selector: {app: vendors}
  ports: [{port: 8080}]
---
apiVersion: v1
kind: Service
metadata: {name: weather-vendor-wx-secondary, namespace: vendors}
spec:
  selector: {app: vendors}
  ports: [{port: 8080}]
