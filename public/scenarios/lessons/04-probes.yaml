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
    holdsIf: [probes, starting]
  - at: 10s
    run: kubectl get pod web-0 -o jsonpath='{..startupProbe.periodSeconds}s x {..startupProbe.failureThreshold}, {..readinessProbe.failureThreshold}, {..livenessProbe.failureThreshold}'
    expect: 2s x 30, 2, 3
    name: probes
  - at: 15s
    run: kubectl get pod web-0 -o jsonpath='{.status.containerStatuses[0].started}'
    expect: 'false'
    name: starting
    note: >-
      The pod is Running, but not Ready. Its **startup** probe is failing, and may do so for 60 s. Until it passes, the
      other two probes are not made. Click the pod to see this.
    holdsIf: [probes, starting]
  - at: 20s
    run: kubectl get pod web-0 -o jsonpath='{.status.containerStatuses[0].started}'
    expect: 'true'
    within: 5s
    name: starting
  - at: 30s
    run: kubectl get endpointslices -l kubernetes.io/service-name=web -o jsonpath='{.items[0].endpoints[*].conditions.ready}'
    expect: 'true'
    name: serving
  - at: 30s
    run: kubectl get pod web-0 -o jsonpath='{.status.containerStatuses[0].restartCount}'
    expect: '0'
    name: serving
    note: >-
      The startup probe has passed, and then the **readiness** probe. The Service now sends the pod traffic.
    hint: Open **Structure** below to see it.
    holdsIf: serving
  - at: 35s
    run: pod hang web-0
    note: >-
      Now the process hangs. It does not exit, so only a probe can tell.
    holdsIf: [serving, no-traffic]
  - at: 42s
    run: kubectl get endpointslices -l kubernetes.io/service-name=web -o jsonpath='{.items[0].endpoints[*].conditions.ready}'
    expect: 'false'
    name: no-traffic
  - at: 42s
    run: kubectl get pod web-0 -o jsonpath='{.status.containerStatuses[0].restartCount}'
    expect: '0'
    name: no-traffic
    note: >-
      Two readiness probes have failed, so the Service sends it no traffic. Readiness never restarts anything. But the
      **liveness** probe is failing too, and at its third failure the kubelet kills the container.
    holdsIf: [probes, no-traffic, restarted]
  - at: 1m25s
    run: kubectl get pod web-0 -o jsonpath='{.status.containerStatuses[0].restartCount}'
    expect: '1'
    name: restarted
  - at: 1m25s
    run: kubectl get endpointslices -l kubernetes.io/service-name=web -o jsonpath='{.items[0].endpoints[*].conditions.ready}'
    expect: 'true'
    name: restarted
    note: >-
      The container was restarted, took its 20 s, and gets traffic again.
    holdsIf: [starting, restarted]
  - at: 1m30s
    note: >-
      **Try it:** take the startup probe away. If liveness gives up before the program has started, will the pod ever be
      Ready?
    hint: Delete the `startupProbe` in the editor, and apply.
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
