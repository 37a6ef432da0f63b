format: 1
title: Replicas wait for minReadySeconds twice
about: >-
  [Report 101319](https://github.com/kubernetes/kubernetes/issues/101319). Each pod should count as available 60 s after
  it is Ready. Fixed in 1.34. From 1.21 pods that start together rarely show it, since the kubelet no longer scatters
  the first probes.
claims:
  - text: >-
      The ReplicaSet controller sets a timer for each pod, but its queue keeps only the earliest. That timer finds one
      pod due, and then waits a whole further 60 s for the rest.
    holdsIf: waits-twice
kubernetes: '1.19'
seed: 2
steps:
  - at: 0s
    run: kubectl apply -f deployment.yaml
    note: Four pods start, and are Ready after their first readiness probe.
    holdsIf: four-ready
  - at: 0s
    run: kubectl rollout status deployment echoserver
  - at: 15s
    run: kubectl get deployment echoserver -o jsonpath='{.status.readyReplicas} ready, minReadySeconds {.spec.minReadySeconds}'
    expect: 4 ready, minReadySeconds 60
    name: four-ready
  - at: 80s
    run: kubectl get deployment echoserver -o jsonpath='{.status.availableReplicas}'
    expect: < 4
    name: counted-late
    note: All four have been Ready for over 60 s, but they are not all counted as available.
    holdsIf: [four-ready, counted-late]
  - at: 1m55s
    run: kubectl get deployment echoserver -o jsonpath='{.status.availableReplicas}'
    expect: < 4
    name: counted-late
  - at: 2m15s
    run: kubectl get deployment echoserver
    note: The rest were counted about a minute late.
    holdsIf: [four-ready, counted-late]
  - at: 2m15s
    run: kubectl get deployment echoserver -o jsonpath='{.status.availableReplicas}'
    expect: '4'
    name: counted-late
  - at: 2m35s
    run: kubectl scale deployment echoserver --replicas=5
    note: Now two more pods start 20 s apart, which shows the bug whatever the probes do.
    holdsIf: waits-twice
  - at: 2m55s
    run: kubectl scale deployment echoserver --replicas=6
  - at: 4m12s
    run: kubectl get deployment echoserver -o jsonpath='{.status.readyReplicas} ready, {.status.availableReplicas} available'
    expect: 6 ready, 5 available
    name: waits-twice
    symptom: true
    note: The sixth pod has been Ready for over 60 s, and waits for the fifth one's second timer.
    holdsIf: waits-twice
duration: 5m
files:
  deployment.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: echoserver
    spec:
      replicas: 4
      minReadySeconds: 60
      selector:
        matchLabels:
          app: echoserver
      template:
        metadata:
          labels:
            app: echoserver
        spec:
          containers:
            - name: echoserver
              image: gcr.io/google_containers/echoserver:1.10
              ports:
                - containerPort: 8080
              readinessProbe:
                failureThreshold: 3
                httpGet:
                  path: /
                  port: 8080
                  scheme: HTTP
                periodSeconds: 10
                successThreshold: 1
                timeoutSeconds: 1
                initialDelaySeconds: 0
