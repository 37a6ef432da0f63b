format: 1
title: Restarting the kubelet makes a healthy pod unready
about: >-
  [Report 113646](https://github.com/kubernetes/kubernetes/issues/113646). The kubelet is restarted under a Ready pod
  that has a readiness probe.
claims:
  - text: >-
      It has forgotten the probe's last result, so the pod turns NotReady until the probe next passes. Its container
      never stops.
    holdsIf: [ready, unready, ready-again]
kubernetes: '1.34'
nodes: 1
steps:
  - at: 0s
    run: kubectl apply -f app.yaml
    note: The probe always passes, but takes 16 s, which makes the gap easy to see.
    holdsIf: [ready, unready, ready-again]
  - at: 27s
    run: kubectl get pod web -o jsonpath='ready={.status.containerStatuses[0].ready}'
    expect: ready=true
    name: ready
    symptom: true
  - at: 27s
    run: node stop-kubelet node-1
  - at: 29s
    run: node start-kubelet node-1
  - at: 40s
    run: kubectl get pod web -o jsonpath='ready={.status.containerStatuses[0].ready} restarts={.status.containerStatuses[0].restartCount}'
    expect: ready=false restarts=0
    name: unready
    symptom: true
  - at: 58s
    run: kubectl get pod web -o jsonpath='ready={.status.containerStatuses[0].ready}'
    expect: ready=true
    name: ready-again
duration: 62s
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
          readinessProbe:
            exec:
              command: [sleep, "16"]
            timeoutSeconds: 25
            periodSeconds: 2
