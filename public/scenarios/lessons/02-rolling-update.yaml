format: 1
title: A rolling update
about: >-
  A rolling update replaces the old version pod by pod. Two numbers set the pace: `maxSurge` and `maxUnavailable`.
claims:
  - text: All four pods are replaced, and the Service never runs short.
    holdsIf: [never-short, done]
lesson: true
kubernetes: '1.34'
images:
  web: { healthyAfter: 5s }
steps:
  - at: 0s
    run: kubectl apply -f web.yaml
    note: >-
      Four pods of version 1 start. Each takes 5 s to pass its readiness probe, and only then gets traffic.
    holdsIf: started
  - at: 5s
    run: kubectl get deployment web -o jsonpath='{.status.availableReplicas}'
    expect: == 0
    name: started
  - at: 9s
    run: kubectl get deployment web -o jsonpath='{.status.availableReplicas}'
    expect: '4'
    name: started
  - at: 15s
    run: kubectl set image deployment/web app=web:2
    note: >-
      Now we ask for version 2. A pod's image is not swapped: the Deployment makes a second ReplicaSet, and moves pods
      over.
    hint: Open **Structure** below to watch.
    holdsIf: done
  - at: 15s
    run: kubectl get deployment web -o jsonpath='{.status.availableReplicas}'
    expect: '>= 4'
    throughout: 40s
    name: never-short
  - at: 18s
    run: kubectl get deployment web -o jsonpath='{.status.replicas}'
    expect: '5'
    name: one-extra
  - at: 18s
    run: why deployment/web
    expect: /at its limits/
    name: one-extra
    note: >-
      There are five pods: `maxSurge: 1` allows one extra. No old pod has gone, because `maxUnavailable: 0` demands four
      available at all times.
    hint: Click the Deployment in **Structure** to see it wait.
    holdsIf: [one-extra, never-short]
  - at: 31s
    run: kubectl get deployment web -o jsonpath='{.status.updatedReplicas}'
    expect: '3'
    name: staircase
    note: >-
      Each time a new pod becomes available, an old one goes, which makes room for the next. That is the staircase in
      **Pod lifecycles**.
    holdsIf: [staircase, never-short]
  - at: 55s
    run: kubectl get replicasets --sort-by=.spec.replicas -o jsonpath='{.items[*].spec.replicas}'
    expect: 0 4
    name: done
    note: >-
      Done, with never fewer than four available. The old ReplicaSet stays, empty, so that you can roll back to it.
    holdsIf: [done, never-short]
  - at: 1m
    note: >-
      **Try it:** with the strategy Recreate, for how long is no pod available?
    hint: In the workload panel set the strategy to Recreate, and then the image to `web:3`.
duration: 1m
files:
  web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 4
      strategy:
        rollingUpdate:
          maxSurge: 1
          maxUnavailable: 0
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
              readinessProbe:
                httpGet: { path: /, port: 8080 }
                periodSeconds: 1
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: web
    spec:
      selector:
        app: web
      ports:
        - port: 8080
