format: 1
title: One restart inside minReadySeconds stalls a rollout
about: >-
  [Report 108266](https://github.com/kubernetes/kubernetes/issues/108266). A new pod restarts once before
  `minReadySeconds` has passed, while anti-affinity keeps the other new pods Pending.
claims:
  - text: >-
      The ReplicaSet's only timer fires too early and no other is set, so the pod is Ready but never counted as
      available.
    holdsIf: not-counted
  - text: The rollout is stuck, and ends in `ProgressDeadlineExceeded`.
    holdsIf: deadline
kubernetes: '1.33'
nodes: 2
images:
  web:1:
    healthyAfter: 2s
  web:2:
    healthyAfter: 2s
    exitsAfter:
      - 8s
      - never
    exitCode: 1
steps:
  - at: 0s
    run: kubectl apply -f app.yaml
  - at: 42s
    run: kubectl set image deployment/web app=web:2
    note: One old pod makes room. The new pod that takes its node will crash once.
    holdsIf: not-counted
  - at: 104s
    run: kubectl get deployment web -o jsonpath='ready={.status.readyReplicas} available={.status.availableReplicas}'
    expect: ready=2 available=1
    name: not-counted
    symptom: true
    note: The new pod has been Ready for far longer than 15 s, but is not counted.
    holdsIf: not-counted
  - at: 104s
    run: kubectl get deployment web -o jsonpath='{.status.conditions[?(@.type=="Progressing")].reason}'
    expect: ProgressDeadlineExceeded
    name: deadline
duration: 108s
files:
  app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 2
      minReadySeconds: 15
      progressDeadlineSeconds: 35
      strategy:
        rollingUpdate:
          maxSurge: 2
          maxUnavailable: 1
      selector:
        matchLabels:
          app: web
      template:
        metadata:
          labels:
            app: web
        spec:
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - labelSelector:
                    matchLabels:
                      app: web
                  topologyKey: kubernetes.io/hostname
          containers:
            - name: app
              image: web:1
              readinessProbe:
                httpGet:
                  path: /
                  port: 8080
                periodSeconds: 1
