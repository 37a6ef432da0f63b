format: 1
title: Every other kind, as kubectl shows it
nodes: 2
duration: 1m
steps:
  - at: 0s
    run: kubectl create namespace team
  - at: 0s
    run: kubectl create quota small -n team --hard=pods=2,requests.cpu=1
  - at: 0s
    run: kubectl create configmap settings --from-literal=colour=blue
  - at: 0s
    run: kubectl create secret generic token --from-literal=key=value
  - at: 0s
    run: kubectl create serviceaccount robot
  - at: 0s
    run: kubectl create priorityclass high --value=1000
  - at: 0s
    run: kubectl create deployment web --image=web:1
  - at: 0s
    run: kubectl expose deployment web --port=80 --type=NodePort
  - at: 0s
    run: kubectl create pdb web --selector=app=web --min-available=1
  - at: 0s
    run: kubectl apply -f others.yaml
  - at: 0s
    run: kubectl apply -f custom.yaml
  - at: 30s
    run: kubectl api-resources
  - at: 30s
    run: kubectl api-versions
  - at: 30s
    run: kubectl get nodes,ns,svc,ep,cm,secret,sa,pv,pvc,sc,limits -o wide
  - at: 30s
    run: kubectl get endpointslices,pdb,pc,ing,netpol,role
  - at: 30s
    run: kubectl get quota -A
  - at: 30s
    run: kubectl get widgets
  - at: 30s
    run: kubectl get widget first -o yaml
  - at: 30s
    run: kubectl get svc web -o yaml
  - at: 30s
    run: kubectl describe svc web
  - at: 30s
    run: kubectl describe pvc data
  - at: 30s
    run: kubectl describe node node-1
  - at: 30s
    run: kubectl get nodes --field-selector=spec.unschedulable=false -o custom-columns=NAME:.metadata.name,CPU:.status.capacity.cpu
  - at: 30s
    run: kubectl label cm settings tier=front
  - at: 30s
    run: kubectl patch cm settings --type=json -p '[{"op":"remove","path":"/data/colour"}]' -o yaml
  - at: 30s
    run: kubectl delete namespace team
  - at: 30s
    run: kubectl get ns
files:
  others.yaml: |
    apiVersion: v1
    kind: PersistentVolume
    metadata: { name: disk }
    spec: { capacity: { storage: 1Gi }, accessModes: [ReadWriteOnce], storageClassName: manual, hostPath: { path: /data } }
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: { name: data }
    spec: { accessModes: [ReadWriteOnce], storageClassName: manual, resources: { requests: { storage: 1Gi } } }
    ---
    apiVersion: v1
    kind: LimitRange
    metadata: { name: defaults }
    spec: { limits: [{ type: Container, default: { cpu: 100m } }] }
    ---
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: { name: closed }
    spec: { podSelector: {} }
    ---
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: { name: front }
    spec: { defaultBackend: { service: { name: web, port: { number: 80 } } } }
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: { name: reader }
    rules: [{ apiGroups: [''], resources: [pods], verbs: [get] }]
  custom.yaml: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: { name: first }
    spec: { size: 3 }
