format: 1
title: Liveness probes of a pod that shuts down, and of one that never restarts
nodes: 1
images:
  slow: { stopsAfter: never }
  broken: { healthyAfter: never }
steps:
  - at: 0s
    run: kubectl apply -f pods.yaml
  - at: 6s
    run: kubectl delete pod stopping --wait=false
  - at: 10s
    run: pod hang stopping
  - at: 24s
    run: kubectl get events --field-selector reason=Unhealthy -o jsonpath='{range .items[*]}{.involvedObject.name}{"\n"}{end}' | sort -u
  - at: 24s
    run: kubectl get events --field-selector reason=Killing -o jsonpath='{range .items[*]}{.involvedObject.name} {.message}{"\n"}{end}' | sort -u
  - at: 24s
    run: kubectl get events --field-selector reason=Unhealthy,involvedObject.name=alone -o jsonpath='{.items[0].message}'
  - at: 24s
    run: kubectl get pod lost -o jsonpath='{.status.conditions[0].message}'
duration: 30s
files:
  pods.yaml: |
    apiVersion: v1
    kind: Pod
    metadata: { name: stopping }
    spec:
      terminationGracePeriodSeconds: 14
      containers:
        - { name: app, image: 'slow:1', livenessProbe: { httpGet: { port: 8080 }, periodSeconds: 1, initialDelaySeconds: 2 } }
    ---
    apiVersion: v1
    kind: Pod
    metadata: { name: alone }
    spec:
      restartPolicy: Never
      containers:
        - { name: app, image: 'broken:1', livenessProbe: { httpGet: { port: 8080 }, periodSeconds: 1 } }
    ---
    apiVersion: v1
    kind: Pod
    metadata: { name: pair }
    spec:
      restartPolicy: Never
      containers:
        - { name: app, image: 'broken:1', livenessProbe: { httpGet: { port: 8080 }, periodSeconds: 1 } }
        - { name: other, image: 'broken:1' }
    ---
    apiVersion: v1
    kind: Pod
    metadata: { name: lost }
    spec:
      nodeSelector: { none: fits }
      containers: [{ name: app, image: 'web:1' }]
