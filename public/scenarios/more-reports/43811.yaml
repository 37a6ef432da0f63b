format: 1
title: An exec liveness probe that outlasts its timeout never fails
about: >-
  [Report 43811](https://github.com/kubernetes/kubernetes/issues/43811). A liveness probe runs a command that always
  takes longer than `timeoutSeconds`.
claims:
  - text: The timeout of an exec probe is ignored, so a container that hangs is never restarted.
    holdsIf: no-restart
kubernetes: '1.18'
nodes: 1
steps:
  - at: 0s
    run: kubectl apply -f app.yaml
  - at: 31s
    run: kubectl get pod web -o jsonpath='restarts={.status.containerStatuses[0].restartCount}'
    expect: restarts=0
    name: no-restart
    symptom: true
    note: Two timeouts in a row should have restarted it by now.
    holdsIf: no-restart
duration: 35s
files:
  app.yaml: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
    spec:
      containers:
        - name: app
          image: web:1
          livenessProbe:
            exec:
              command: [sleep, "8"]
            initialDelaySeconds: 16
            timeoutSeconds: 1
            periodSeconds: 2
            failureThreshold: 2
