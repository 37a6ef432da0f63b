format: 1
title: Restarting the kubelet makes a healthy pod unready
about: |
  The kubelet is restarted under a Ready pod that has a readiness probe. It has forgotten the probe's last result, so the
  pod turns NotReady, and leaves its Service's endpoints, until the probe next passes. Its container never stops, and no
  probe fails.

  [Report 113646](https://github.com/kubernetes/kubernetes/issues/113646)
kubernetes: '1.34'
nodes: 1
steps:
  - at: 0s
    run: kubectl apply -f app.yaml
    note: The probe always passes, but takes 16 s, which makes the gap easy to see.
  - at: 27s
    run: kubectl get pod web -o jsonpath='ready={.status.containerStatuses[0].ready}'
    expect: ready=true
  - at: 27s
    run: node stop-kubelet node-1
  - at: 29s
    run: node start-kubelet node-1
  - at: 40s
    run: kubectl get pod web -o jsonpath='ready={.status.containerStatuses[0].ready} restarts={.status.containerStatuses[0].restartCount}'
    expect: ready=false restarts=0
  - at: 58s
    run: kubectl get pod web -o jsonpath='ready={.status.containerStatuses[0].ready}'
    expect: ready=true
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
