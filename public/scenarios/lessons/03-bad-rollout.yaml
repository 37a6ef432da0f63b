format: 1
title: A bad rollout, and its undo
about: >-
  What does a rollout do when the new version starts, but never becomes ready?
claims:
  - text: It stops by itself, the old pods go on serving, and it is up to you to roll back.
    holdsIf: [stuck, three-serve, deadline]
lesson: true
kubernetes: '1.34'
images:
  web: { healthyAfter: 3s }
  web:2: { healthyAfter: never }
steps:
  - at: 0s
    run: kubectl apply -f web.yaml
    note: >-
      Four pods of version 1 start, and pass their readiness probes.
    holdsIf: started
  - at: 9s
    run: kubectl get deployment web -o jsonpath='{.status.availableReplicas}'
    expect: '4'
    name: started
  - at: 10s
    run: kubectl set image deployment/web app=web:2
    note: >-
      Now we roll out version 2, which is broken: it runs, but never answers its probe. By default a rollout of four
      pods may add one, and have one fewer available.
    holdsIf: [stuck, three-serve]
  - at: 10s
    run: kubectl get deployment web -o jsonpath='{.status.availableReplicas}'
    expect: '>= 3'
    throughout: 70s
    name: three-serve
  - at: 25s
    run: kubectl get deployment web -o jsonpath='{.status.updatedReplicas}'
    expect: '2'
    name: stuck
  - at: 25s
    run: why deployment/web
    expect: /readiness probe/
    name: stuck
    note: >-
      It is stuck, and safely so: two new pods are Running but not Ready, and three old ones still serve. Click a new
      pod, marked ○, to see what it waits for.
    holdsIf: stuck
  - at: 25s
    run: kubectl get deployment web -o jsonpath='{.status.availableReplicas}'
    expect: '3'
    name: stuck
  - at: 1m
    run: kubectl get deployment web -o jsonpath='{.spec.progressDeadlineSeconds} {.status.conditions[?(@.type=="Progressing")].reason}'
    expect: 45 ProgressDeadlineExceeded
    name: deadline
    note: >-
      The `progressDeadlineSeconds` of 45 s has passed, and the Deployment now reports that it has failed to progress.
      That is all it does: Kubernetes never rolls back by itself.
    holdsIf: deadline
  - at: 1m5s
    run: kubectl rollout undo deployment/web
    note: >-
      So we do it. `rollout undo` copies the old ReplicaSet's template back into the Deployment, and an ordinary rollout
      follows.
    holdsIf: rolled-back
  - at: 1m20s
    run: kubectl get pods -o jsonpath='{.items[*].spec.containers[0].image}'
    expect: web:1 web:1 web:1 web:1
    name: rolled-back
  - at: 1m20s
    run: kubectl get deployment web -o jsonpath='{.status.availableReplicas}'
    expect: '4'
    name: rolled-back
    note: >-
      Four pods of version 1 again, and the three that served were never touched.
    holdsIf: [rolled-back, three-serve]
  - at: 1m20s
    run: kubectl get events | grep -c SuccessfulCreate
    expect: '7'
    name: rolled-back
  - at: 1m25s
    note: >-
      **Try it:** without a readiness probe, what stops the broken version?
    hint: Delete the `readinessProbe` in the editor, set the image to `web:2`, and apply.
duration: 1m25s
files:
  web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 4
      progressDeadlineSeconds: 45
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
