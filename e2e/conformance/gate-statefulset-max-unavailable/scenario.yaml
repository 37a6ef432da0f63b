format: 1
title: With its gate on, a StatefulSet rolls two pods at a time
kubernetes: '1.34'
nodes: 1
featureGates:
  MaxUnavailableStatefulSet: true
images:
  db:
    healthyAfter: 5s
steps:
  - at: 0s
    run: kubectl apply -f app.yaml
  - at: 18s
    run: kubectl set image statefulset/db app=db:2
duration: 60s
files:
  app.yaml: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: db
    spec:
      replicas: 4
      podManagementPolicy: Parallel
      updateStrategy:
        rollingUpdate:
          maxUnavailable: 2
      serviceName: db
      selector:
        matchLabels:
          app: db
      template:
        metadata:
          labels:
            app: db
        spec:
          containers:
            - name: app
              image: db:1
              readinessProbe:
                httpGet:
                  path: /
                  port: 8080
                periodSeconds: 2
                failureThreshold: 2
