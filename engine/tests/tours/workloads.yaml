format: 1
title: Every workload, as kubectl shows it
nodes: 2
duration: 3m
steps:
  - at: 0s
    run: kubectl create deployment web --image=web:1
  - at: 0s
    run: kubectl apply -f workloads.yaml
  - at: 0s
    run: kubectl create job once --image=web:1 -- sleep 5
  - at: 0s
    run: kubectl create cronjob tick --image=web:1 --schedule='* * * * *' -- true
  - at: 0s
    run: kubectl scale deployment web --replicas=2
  - at: 0s
    run: kubectl autoscale deployment web --min=2 --max=4 --cpu-percent=50
  - at: 70s
    run: kubectl get all
  - at: 70s
    run: kubectl get deploy,rs,rc,sts,ds,job,cj,hpa -o wide
  - at: 70s
    run: kubectl get controllerrevisions
  - at: 70s
    run: kubectl get pods -o wide --show-labels --sort-by=.spec.nodeName
  - at: 70s
    run: kubectl get pods --field-selector=status.phase=Succeeded -o name
  - at: 70s
    run: kubectl get pods -l 'app in (db,agent)' -L app --no-headers
  - at: 70s
    run: kubectl get deploy web -o yaml
  - at: 70s
    run: kubectl get job once -o json
  - at: 70s
    run: kubectl describe deploy web
  - at: 70s
    run: kubectl describe sts db
  - at: 70s
    run: kubectl describe job once
  - at: 70s
    run: kubectl describe pod db-0
  - at: 70s
    run: kubectl scale sts db --current-replicas=2 --replicas=3
  - at: 70s
    run: kubectl scale rc old --replicas=2
  - at: 70s
    run: kubectl scale ds agent --replicas=2
  - at: 70s
    run: kubectl set image deploy/web '*=web:2'
  - at: 70s
    run: kubectl rollout status deploy/web
  - at: 70s
    run: kubectl rollout history deploy/web
  - at: 70s
    run: kubectl rollout undo deploy/web
  - at: 70s
    run: kubectl delete sts db --cascade=orphan
  - at: 70s
    run: kubectl drain node-1 --ignore-daemonsets --force
  - at: 70s
    run: kubectl get events --field-selector=involvedObject.kind=Deployment
files:
  workloads.yaml: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: { name: db }
    spec:
      serviceName: db
      selector: { matchLabels: { app: db } }
      template: { metadata: { labels: { app: db } }, spec: { containers: [{ name: app, image: 'web:1' }] } }
    ---
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: { name: agent }
    spec:
      selector: { matchLabels: { app: agent } }
      template: { metadata: { labels: { app: agent } }, spec: { containers: [{ name: app, image: 'web:1' }] } }
    ---
    apiVersion: v1
    kind: ReplicationController
    metadata: { name: old }
    spec:
      template: { metadata: { labels: { app: old } }, spec: { containers: [{ name: app, image: 'web:1' }] } }
