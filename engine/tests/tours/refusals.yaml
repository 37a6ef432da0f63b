format: 1
title: What the API server and kubectl refuse
nodes: 2
duration: 30s
steps:
  - at: 0s
    run: kubectl create deployment web --image=web:1
  - at: 0s
    run: kubectl run solo --image=web:1 --restart=Never
  - at: 10s
    run: kubectl create deployment web --image=web:1
  - at: 10s
    run: kubectl get pod absent
  - at: 10s
    run: kubectl get nonsense
  - at: 10s
    run: kubectl get pods --field-selector=spec.colour=blue
  - at: 10s
    run: kubectl get pods -l 'a in b'
  - at: 10s
    run: kubectl create configmap Bad_Name
  - at: 10s
    run: kubectl create configmap lost -n absent
  - at: 10s
    run: kubectl delete namespace default
  - at: 10s
    run: kubectl scale deployment web --replicas=-1
  - at: 10s
    run: kubectl patch deploy web -p '{"spec":{"selector":{"matchLabels":{"app":"other"}}}}'
  - at: 10s
    run: kubectl patch deploy web -p '{"metadata":{"resourceVersion":"1"}}'
  - at: 10s
    run: kubectl patch pod solo -p '{"spec":{"restartPolicy":"Always"}}'
  - at: 10s
    run: kubectl create cronjob tick --image=web:1 --schedule=never
  - at: 10s
    run: kubectl apply -f invalid.yaml
  - at: 10s
    run: kubectl apply -f unknown.yaml
files:
  invalid.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata: { name: forever }
    spec:
      parallelism: -1
      template: { metadata: { labels: { app: job } }, spec: { containers: [{ name: app, image: 'web:1' }] } }
    ---
    apiVersion: v1
    kind: Service
    metadata: { name: portless }
    spec: { ports: [{ port: 70000 }] }
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: { name: empty }
    spec: {}
    ---
    apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: { name: both }
    spec: { minAvailable: 1, maxUnavailable: 1 }
  unknown.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: { name: typo }
    dta: {}
    ---
    apiVersion: apps/v2
    kind: Deployment
    metadata: { name: future }
    spec: {}
