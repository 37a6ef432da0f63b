format: 1
title: The three probes
about: >-
  The kubelet asks a container three questions. Startup: have you finished starting? Readiness: can you take traffic?
  Liveness: are you stuck?
lesson: true
kubernetes: '1.34'
images:
  web: { healthyAfter: 20s }
steps:
  - at: 0s
    run: kubectl apply -f web.yaml
    note: >-
      This program needs 20 s to start. Its pod has all three probes.
  - at: 15s
    run: kubectl get pod web-0 -o jsonpath='{.status.containerStatuses[0].started}'
    expect: 'false'
    note: >-
      The pod is Running, but not Ready. Its **startup** probe is failing, and may do so for 60 s. Until it passes, the
      other two probes are not made. Click the pod to see this.
  - at: 30s
    run: kubectl get endpointslices -l kubernetes.io/service-name=web -o jsonpath='{.items[0].endpoints[*].conditions.ready}'
    expect: 'true'
  - at: 30s
    run: kubectl get pod web-0 -o jsonpath='{.status.containerStatuses[0].restartCount}'
    expect: '0'
    note: >-
      The startup probe has passed, and then the **readiness** probe. Open **Structure** below: the Service now sends
      the pod traffic.
  - at: 35s
    run: pod hang web-0
    note: >-
      Now the process hangs. It does not exit, so only a probe can tell.
  - at: 42s
    run: kubectl get endpointslices -l kubernetes.io/service-name=web -o jsonpath='{.items[0].endpoints[*].conditions.ready}'
    expect: 'false'
  - at: 42s
    run: kubectl get pod web-0 -o jsonpath='{.status.containerStatuses[0].restartCount}'
    expect: '0'
    note: >-
      Two readiness probes have failed, so the Service sends it no traffic. Readiness never restarts anything. But the
      **liveness** probe is failing too, and at its third failure the kubelet kills the container.
  - at: 1m25s
    run: kubectl get pod web-0 -o jsonpath='{.status.containerStatuses[0].restartCount}'
    expect: '1'
  - at: 1m25s
    run: kubectl get endpointslices -l kubernetes.io/service-name=web -o jsonpath='{.items[0].endpoints[*].conditions.ready}'
    expect: 'true'
    note: >-
      The container was restarted, took its 20 s, and gets traffic again. **Try it:** delete the `startupProbe` in the
      editor, and apply. Liveness allows 15 s and the program needs 20 s: will it ever be Ready?
duration: 1m30s
files:
  web.yaml: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: web
    spec:
      replicas: 1
      serviceName: web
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
              startupProbe:
                httpGet: { path: /, port: 8080 }
                periodSeconds: 2
                failureThreshold: 30
              readinessProbe:
                httpGet: { path: /, port: 8080 }
                periodSeconds: 2
                failureThreshold: 2
              livenessProbe:
                httpGet: { path: /, port: 8080 }
                periodSeconds: 5
                failureThreshold: 3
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
