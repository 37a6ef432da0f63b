format: 1
title: Self-healing
about: >-
  You say how many pods you want, and Kubernetes keeps it so. Delete a pod, crash another, and see who mends what.
lesson: true
kubernetes: '1.34'
steps:
  - at: 0s
    run: kubectl apply -f web.yaml
    note: >-
      This Deployment asks for three pods. Watch them appear on the nodes, and as three lanes in **Pod lifecycles**.
    holdsIf: three-pods
  - at: 10s
    run: kubectl get deployment web -o jsonpath='{.status.availableReplicas}'
    expect: '3'
    name: three-pods
  - at: 10s
    run: kubectl delete $(kubectl get pods -o name | head -1)
    note: >-
      All three are running. Now we delete one. Its ReplicaSet will count two where it wants three, and make another.
    holdsIf: [three-pods, replaced]
  - at: 20s
    run: kubectl get deployment web -o jsonpath='{.status.availableReplicas}'
    expect: '3'
    name: replaced
  - at: 20s
    run: kubectl get events | grep -c SuccessfulCreate
    expect: '4'
    name: replaced
    note: >-
      Three again. The deleted pod did not come back: the fourth lane is a new pod with a new name.
    hint: To see who made it, open **Events** below and click **Why?** beside the newest SuccessfulCreate.
    holdsIf: [three-pods, replaced]
  - at: 25s
    run: pod crash $(kubectl get pods -o name | head -1)
    note: >-
      Now the process inside a pod crashes. The pod still exists, so the ReplicaSet has nothing to do. This is a job for
      the kubelet, the agent on the pod's node.
    holdsIf: restarted
  - at: 35s
    run: kubectl get pods -o jsonpath='{.items[*].status.containerStatuses[0].restartCount}'
    expect: 1 0 0
    name: restarted
  - at: 35s
    run: kubectl get events | grep -c SuccessfulCreate
    expect: '4'
    name: restarted
    note: >-
      The kubelet restarted the container in the same pod: the lane goes on, with a restart marked on it. Kubelets mend
      containers, and controllers replace pods.
    holdsIf: restarted
  - at: 40s
    note: >-
      **Try it:** delete the ReplicaSet itself. Who makes a new one, and what becomes of its pods?
    hint: To find it, open **Structure** below.
duration: 40s
files:
  web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 3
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
