format: 1
title: A pod stays Terminating long past its grace period
about: |
  A node is switched off. The control plane evicts its pod, but an eviction is only a request: the kubelet has to confirm
  that the containers have stopped, and there is no kubelet. So the 30 s grace period never ends anything, and the
  StatefulSet, which must not run two pods of one name, makes no replacement. This is by design since 1.5. It ends when you
  force the deletion, delete the Node, mark it out of service (from 1.26), or power it on again.

  [Report 96090](https://github.com/kubernetes/kubernetes/issues/96090)
kubernetes: '1.16'
steps:
  - at: 0s
    run: kubectl apply -f set.yaml || kubectl apply -f pod.yaml
    note: Two pods start. They tolerate a lost node for 10 s, and get 30 s to stop.
  - at: 15s
    run: node power-off --hosting web-1
    note: The node under web-1 loses power. For a while the API still says that all is well.
  - at: 75s
    run: kubectl get nodes
    note: The node has been marked NotReady, and its pod is evicted 10 s later.
  - at: 3m30s
    run: kubectl describe pod web-1
    note: The grace period is long over, and web-1 is still Terminating. Click it to see the ways out.
  - at: 6m50s
    run: kubectl describe pod web-1 | grep Status
    expect: /Terminating/
    note: It is Terminating for good. Before 1.13 it takes this long to tell, as eviction waits 5 minutes.
duration: 7m
files:
  set.yaml: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: web
    spec:
      serviceName: web
      replicas: 2
      selector:
        matchLabels:
          app: web
      template:
        metadata:
          labels:
            app: web
        spec:
          terminationGracePeriodSeconds: 30
          tolerations:
            - key: node.kubernetes.io/not-ready
              operator: Exists
              effect: NoExecute
              tolerationSeconds: 10
            - key: node.kubernetes.io/unreachable
              operator: Exists
              effect: NoExecute
              tolerationSeconds: 10
          containers:
            - name: app
              image: nginx:1.19
              livenessProbe:
                tcpSocket:
                  port: 80
                initialDelaySeconds: 2
                periodSeconds: 3
  pod.yaml: |
    # Stands in on the releases before 1.9, which do not serve the set.
    apiVersion: v1
    kind: Pod
    metadata:
      name: web-1
    spec:
      containers:
        - name: app
          image: nginx:1.19
