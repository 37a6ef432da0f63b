format: 1
title: Shorter timers move the pods of a dead node sooner
kubernetes: '1.34'
nodes: 2
flags:
  kube-controller-manager:
    node-monitor-grace-period: 20s
  kube-apiserver:
    default-unreachable-toleration-seconds: 15
steps:
  - at: 0s
    run: kubectl cordon node-1
  - at: 1s
    run: kubectl apply -f app.yaml
  - at: 10s
    run: kubectl uncordon node-1
  - at: 14s
    run: node power-off node-2
duration: 80s
files:
  app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 2
      selector:
        matchLabels:
          app: web
      template:
        metadata:
          labels:
            app: web
        spec:
          containers:
            - name: app
              image: web:1
