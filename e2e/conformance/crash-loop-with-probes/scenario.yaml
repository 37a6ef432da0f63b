format: 1
title: A probe that finds its container down asks for a sync, which shows the back-off
nodes: 1
images:
  web: { exitsAfter: 8s, exitCode: 1 }
steps:
  - at: 0s
    run: kubectl apply -f pods.yaml
  - at: 26s
    run: kubectl get pods
duration: 60s
files:
  pods.yaml: |
    apiVersion: v1
    kind: Pod
    metadata: { name: liveness }
    spec:
      containers: [{ name: app, image: 'web:1', livenessProbe: { httpGet: { port: 8080 }, periodSeconds: 3 } }]
    ---
    apiVersion: v1
    kind: Pod
    metadata: { name: readiness }
    spec:
      containers: [{ name: app, image: 'web:1', readinessProbe: { httpGet: { port: 8080 }, periodSeconds: 3 } }]
    ---
    apiVersion: v1
    kind: Pod
    metadata: { name: startup }
    spec:
      containers: [{ name: app, image: 'web:1', startupProbe: { httpGet: { port: 8080 }, periodSeconds: 3 } }]
    ---
    apiVersion: v1
    kind: Pod
    metadata: { name: plain }
    spec:
      containers: [{ name: app, image: 'web:1' }]
