format: 1
title: A rollout sits out a back-off long after its quota is free
about: >-
  [Report 98656](https://github.com/kubernetes/kubernetes/issues/98656). Old pods that are slow to stop can fill a
  ResourceQuota during a rolling update.
claims:
  - text: >-
      The last new pod is refused with "exceeded quota". When the old pods have gone, the rollout is still stuck: the
      ReplicaSet sits out a retry delay that doubled at every refusal.
    holdsIf: [full, free, still-missing]
kubernetes: '1.34'
nodes: 1
images:
  web:1:
    stopsAfter: never
steps:
  - at: 0s
    run: kubectl create quota three --hard=pods=3
  - at: 4s
    run: kubectl apply -f app.yaml
  - at: 14s
    run: kubectl set image deployment/web app=web:2
  - at: 45s
    run: kubectl get quota three -o jsonpath='{.status.used.pods}'
    expect: '3'
    name: full
    note: Two Terminating pods and one new pod fill the quota.
    holdsIf: full
  - at: 85s
    run: kubectl get quota three -o jsonpath='{.status.used.pods}'
    expect: '1'
    name: free
    symptom: true
  - at: 85s
    run: kubectl get pods -l app=web -o name | wc -l
    expect: '1'
    name: still-missing
    symptom: true
    note: There has been room for about 20 s, and the second replica is still missing.
    holdsIf: [free, still-missing]
  - at: 108s
    run: kubectl get pods -l app=web -o name | wc -l
    expect: '2'
duration: 112s
files:
  app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 2
      strategy:
        rollingUpdate:
          maxSurge: 0
          maxUnavailable: 1
      selector:
        matchLabels:
          app: web
      template:
        metadata:
          labels:
            app: web
        spec:
          terminationGracePeriodSeconds: 50
          containers:
            - name: app
              image: web:1
